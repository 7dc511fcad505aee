package planted

import (
	"cmp"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/codekeys"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/space/statefile"
	"example.com/quarters/core/text/jsonmerge"
	"example.com/quarters/platform/disk"
)

// partialKeys are the members that a partial version holds.
var partialKeys = []string{"mcpServers", "hooks", "apiKeyHelper", "statusLine"}

var partialMarks = jsonmerge.Marks{Marked: func(path []string, _ []byte) bool {
	return slices.ContainsFunc(path, func(name string) bool { return slices.Contains(partialKeys, name) })
}}

// migrate brings a list from before there were checkpoints to today's form, in memory.
func (w *list) migrate(l *layer.Layer) error {
	if len(w.Seen) > 0 && l.Unsettled() {
		if err := w.addUnsettled(l); err != nil {
			return err
		}
	}
	w.Seen = nil
	for i, v := range w.Before {
		if !v.Partial {
			continue
		}
		// A whole file that differs from today's in those members alone says the same.
		now, err := read(string(v.Path))
		if err != nil {
			return err
		}
		if whole, err := codekeys.JSONBy(partialMarks)(now.Text, v.Text, now.Text, codekeys.Code); err == nil {
			w.Before[i] = version{Path: v.Path, Mode: cmp.Or(now.Mode, v.Mode), Text: whole, Absent: now.Absent && len(whole) == 0}
		}
	}
	return nil
}

// addUnsettled takes what has changed since the last launch for the doing of a run that has no checkpoint.
func (w *list) addUnsettled(l *layer.Layer) error {
	home, err := l.Home()
	if err != nil {
		return err
	}
	all := map[statefile.Name]version{}
	for _, rel := range home.Known {
		if traits := home.Of(rel); !traits.Has(assets.AgentCode) || traits.Has(assets.Remade) {
			continue
		}
		_ = disk.Walk(home.Real(rel), disk.Unbounded, func(below string, entry fs.DirEntry, err error) error {
			path := statefile.Name(filepath.Join(home.Real(rel), below))
			if info, _ := disk.Lookup(string(path)); err == nil && info != nil && !entry.IsDir() && disk.StampOf(info).CTime > l.Since().UnixNano() {
				all[path] = version{Path: path, Absent: true}
			}
			return nil // what cannot be read cannot be run either
		})
	}
	for _, v := range w.Seen {
		delete(all, v.Path)
		if info, _ := disk.Lookup(string(v.Path)); info == nil || disk.StampOf(info) != v.Stamp {
			all[v.Path] = v
		}
	}
	for _, v := range w.Before {
		all[v.Path] = v
	}
	w.Before = slices.SortedFunc(maps.Values(all), func(a, b version) int { return cmp.Compare(a.Path, b.Path) })
	return nil
}
