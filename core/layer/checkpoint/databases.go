package checkpoint

import (
	"maps"
	"slices"
	"strings"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/sqlite"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
)

// leaveOutTornDatabases is called once the look's files have been read. It adds notes for all the files of each database that
// is not whole: one of them was left out, or has changed since the scan. Whatever the index holds of those is never used.
func (l *look) leaveOutTornDatabases(notes []Note) []Note {
	leftOut, databases := map[string]Reason{}, map[string]bool{}
	for _, note := range notes {
		leftOut[string(note.Path)] = note.Reason
		if database, isLog := sqlite.DatabaseOf(string(note.Path)); isLog {
			databases[database] = true
		}
	}
	for _, e := range l.Entries {
		if database, isLog := sqlite.DatabaseOf(e.Path); isLog {
			databases[database] = true
		} else if e.Is(disk.Regular) && sqlite.NamedAsDatabase(e.Path) {
			databases[e.Path] = true
		}
	}
	for _, database := range slices.Sorted(maps.Keys(databases)) {
		files := sqlite.Files(database)
		reason := l.whyTorn(files, leftOut)
		if reason == "" || !sqlite.Is(l.root.Abs(database)) {
			continue
		}
		for _, file := range files {
			if leftOut[file] == "" && (file == database || l.Entries.Has(file)) {
				notes = append(notes, Note{statefile.Name(file), reason})
			}
		}
	}
	slices.SortStableFunc(notes, func(a, b Note) int { return tree.Compare(string(a.Path), string(b.Path)) })
	return notes
}

func (l *look) whyTorn(files []string, leftOut map[string]Reason) Reason {
	for _, file := range files {
		if strings.HasSuffix(file, sqlite.SharedMemory) {
			continue
		}
		if leftOut[file] != "" {
			return leftOut[file]
		}
		scanned := l.Entries.Find(file)
		now, err := l.dir.Lstat(file)
		if (scanned == nil) != disk.Missing(err) || (scanned != nil && !scanned.SameVersion(now)) {
			return restless
		}
	}
	return ""
}
