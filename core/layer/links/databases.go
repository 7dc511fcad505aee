package links

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"

	"example.com/quarters/core/home/sqlite"
)

// Even to read a SQLite database in WAL mode, a program makes files beside it, and it follows
// a link to find where. So such a database is copied, with the log that completes it.
var logEndings = []string{sqlite.WriteAheadLog, sqlite.SharedMemory}

// copyDatabases notes those among the files that fit, the smallest first.
func (p *planner) copyDatabases(files []string) {
	sizes := map[string]int64{}
	for _, rel := range files {
		if !sqlite.NamedAsDatabase(rel) || p.Ledger.Survey().Of(rel).IsUncaught() || !sqlite.InWALMode(p.Ledger.Survey().Real(rel)) {
			continue
		}
		for _, ending := range append([]string{""}, logEndings...) {
			if info, err := os.Lstat(p.Ledger.Survey().Real(rel + ending)); err == nil {
				sizes[rel] += info.Size()
			}
		}
	}
	var total int64
	for _, rel := range slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(cmp.Compare(sizes[a], sizes[b]), cmp.Compare(a, b)) }) {
		total += sizes[rel]
		if total > cloneBudget {
			return
		}
		p.found = append(p.found, rel)
		for _, ending := range logEndings {
			p.found = append(p.found, rel+ending)
		}
	}
}

// logsWaitingDatabase reports a log that must not follow the home's: it would not fit the layer's database.
func logsWaitingDatabase(rel string, waiting map[string]bool) bool {
	return slices.ContainsFunc(logEndings, func(ending string) bool {
		database, isLog := strings.CutSuffix(rel, ending)
		return isLog && waiting[database]
	})
}
