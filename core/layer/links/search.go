package links

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.com/quarters/assets"
	"example.com/quarters/platform/disk"
)

// The search runs at every launch, so it is kept to the top of each tool's directory.
const (
	searchDepth  = 2
	mostSearched = 200 // entries of one directory
)

// searchToolDirs looks for what would not work behind a pointer: databases, and a dotfile manager's links.
func (p *planner) searchToolDirs() {
	var files []string
	searched := map[string]bool{}
	var search func(top, dir string, depth int)
	search = func(top, dir string, depth int) {
		if traits := p.Ledger.Survey().Of(dir); searched[dir] || traits.IsUncaught() || traits.Has(assets.Cloned) || dir == assets.StateDir {
			return
		}
		searched[dir] = true
		for _, entry := range firstEntries(p.Ledger.Survey().Real(dir), mostSearched) {
			switch rel := filepath.Join(dir, entry.Name()); {
			case entry.IsDir() && depth > 1:
				search(top, rel, depth-1)
			case entry.Type().IsRegular():
				files = append(files, rel)
			case entry.Type() == fs.ModeSymlink && p.leadsToSetting(rel, top):
				p.follow(rel)
			}
		}
	}
	// The deepest first, or the search of .local would pass over those below it.
	for _, dir := range slices.Backward(p.existing(assets.DataDirs)) {
		search(dir, dir, searchDepth)
	}
	search(".", ".", 1)
	p.copyDatabases(files)
}

// leadsToSetting tells a dotfile's link from a program's, and from those by which a tool arranges its own directory.
func (p *planner) leadsToSetting(link, top string) bool {
	info, err := os.Stat(p.Ledger.Survey().Real(link))
	if err != nil || !info.Mode().IsRegular() || info.Mode()&0o111 != 0 || p.Ledger.Survey().Of(link).IsUncaught() {
		return false
	}
	target, _ := filepath.EvalSymlinks(p.Ledger.Survey().Real(link))
	return !disk.Within(target, p.Ledger.Survey().Real(top))
}

// firstEntries lists what it can of a directory, without the cost of a stat for each entry.
func firstEntries(dir string, most int) []fs.DirEntry {
	file, err := os.Open(dir + "/.")
	if err != nil {
		return nil
	}
	defer file.Close()
	entries, _ := file.ReadDir(most)
	return entries
}
