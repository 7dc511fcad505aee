package layer

import (
	"io/fs"
	"maps"
	"slices"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/overlayfs"
)

// adopt takes on this launch's home, backend and rules.
func (l *Layer) adopt(choice Choice, rules settings.Settings) error {
	if !l.Used() {
		if err := l.Begin(); err != nil {
			return err
		}
	} else if l.Setup().Backend != choice.Backend || string(l.Setup().Home) != l.Store.Host.Home() {
		if err := l.empty(choice); err != nil {
			return err
		}
	}
	l.Adopt(choice.Backend, choice.Fallback, !choice.CoversHome(), rules)
	return nil
}

// empty clears all but the noise out of a layer, for another backend or another home.
func (l *Layer) empty(choice Choice) error {
	found, err := l.Scan()
	if err != nil {
		return err
	}
	if found.Waits() {
		why := "is layered over " + string(l.Setup().Home)
		if l.Setup().Backend != choice.Backend {
			why = "keeps its " + string(l.Setup().Backend) + " backend"
		}
		return fault.New(fault.Conflict, "%q %s while changes wait%s", l.Space.Name, why, suffix(choice.Fallback)).
			WithHint("apply or discard them first; see them with: quarters home %s", l.Space.Name)
	}
	rels := slices.Concat(found.Redundant, slices.Collect(maps.Keys(found.Dirs)), slices.Collect(maps.Keys(l.Records())))
	stays := map[string]bool{}
	for _, e := range found.Entries {
		// Agent state that could not go home yet must not reach another home.
		stays[e.Rel] = e.Stored != nil && (e.Ignored() || l.Store.Host.Home() == string(l.Setup().Home))
		rels = append(rels, e.Rel)
	}
	rels = slices.DeleteFunc(rels, func(rel string) bool { return stays[rel] })
	// Whiteouts in the noise mean nothing to another backend.
	_ = disk.Walk(l.Space.Home(), disk.Unbounded, func(rel string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type()&fs.ModeCharDevice != 0 {
			if info, err := entry.Info(); err == nil && overlayfs.IsWhiteout(info) {
				rels = append(rels, rel)
			}
		}
		return nil
	})
	if err := l.drop(rels); err != nil {
		return err
	}
	for rel := range l.Records() {
		l.Unrecord(rel)
	}
	return nil
}

func suffix(fallback string) string {
	if fallback == "" {
		return ""
	}
	return ", and now " + fallback
}
