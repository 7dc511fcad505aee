package upgrade

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/codekeys"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/text/jsonmerge"
	"example.com/quarters/platform/disk"
)

// list is home-kept/agent.json.
type list struct {
	statefile.Sealed
	Before []version `json:"before"`
	// Seen is only in the first form of the list: the files that run code, as they were at the last launch.
	Seen []version `json:"seen,omitempty"`
}

// version is one state of a file.
type version struct {
	Path   statefile.Name `json:"path"`
	Absent bool           `json:"absent,omitempty"`
	// Partial says that Text is only the members of a JSON file that name commands.
	Partial bool `json:"partial,omitempty"`
	// TooLarge says that Text was not kept. The run's own checkpoint has it.
	TooLarge bool        `json:"too_large,omitempty"`
	Mode     fs.FileMode `json:"mode,omitempty"`
	Stamp    disk.Stamp  `json:"stamp,omitzero"`
	Text     []byte      `json:"text,omitempty"`
}

// loadEarlier reads the versions to keep, in the order of their paths.
func loadEarlier(l *layer.Layer, home *inventory.Survey, path string) (earlier []version, err error) {
	const formatVersion = 1
	var stored list
	if _, err := statefile.Load(path, formatVersion, &stored); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(slices.Concat(stored.Seen, stored.Before), func(v version) bool { return !v.Path.IsAbs() }) {
		return nil, statefile.Damaged(path, errors.New("it names no real path"))
	}
	byPath := map[statefile.Name]version{}
	if len(stored.Seen) > 0 && l.Ledger.Unsettled() {
		byPath = changedSinceLaunch(home, stored.Seen, l.Ledger.Since())
	}
	for _, v := range stored.Before {
		byPath[v.Path] = v
	}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		if v := byPath[path]; !v.TooLarge {
			earlier = append(earlier, v.whole())
		}
	}
	return earlier, nil
}

// changedSinceLaunch gives the earlier versions for a run that ended unseen, and so never added to the list.
func changedSinceLaunch(home *inventory.Survey, seen []version, launch time.Time) map[statefile.Name]version {
	earlier := map[statefile.Name]version{}
	for _, rel := range home.Known {
		if traits := home.Of(rel); !traits.Has(assets.AgentCode) || traits.Has(assets.Remade) {
			continue
		}
		_ = disk.Walk(home.Real(rel), disk.Unbounded, func(below string, _ fs.DirEntry, _ error) error {
			path := filepath.Join(home.Real(rel), below)
			info, _ := disk.Lookup(path) // what cannot be read cannot be run either
			if info != nil && !info.IsDir() && disk.StampOf(info).CTime > launch.UnixNano() {
				earlier[statefile.Name(path)] = version{Path: statefile.Name(path), Absent: true}
			}
			return nil
		})
	}
	for _, v := range seen {
		delete(earlier, v.Path)
		if info, _ := disk.Lookup(string(v.Path)); info == nil || disk.StampOf(info) != v.Stamp {
			earlier[v.Path] = v
		}
	}
	return earlier
}

// whole completes a partial version with the other members of the file as it is now.
func (v version) whole() version {
	if !v.Partial {
		return v
	}
	held := []string{"mcpServers", "hooks", "apiKeyHelper", "statusLine"}
	format := codekeys.JSONBy(jsonmerge.Marks{Marked: func(path []string, _ []byte) bool {
		return slices.ContainsFunc(path, func(name string) bool { return slices.Contains(held, name) })
	}})
	now, _ := disk.Read(string(v.Path), ledger.MaxAgentBytes) // a file that has gone has no other members
	if text, err := format(now, v.Text, now, codekeys.Code); err == nil {
		v.Text, v.Absent, v.Mode = text, len(text) == 0, cmp.Or(v.Mode, 0o600)
	}
	return v
}
