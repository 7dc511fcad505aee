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
func (r refresher) adopt(choice Choice, rules settings.Settings) error {
	if !r.layer.Ledger.Used() {
		if err := r.layer.Ledger.Begin(); err != nil {
			return err
		}
	} else if r.layer.Ledger.Setup().Backend != choice.Backend || string(r.layer.Ledger.Setup().Home) != r.layer.Store.Host.Home() {
		if err := r.empty(choice); err != nil {
			return err
		}
	}
	r.layer.Ledger.Launches().Adopt(choice.Backend, choice.Fallback, !choice.CoversHome(), rules)
	return nil
}

// empty clears all but the noise out of a layer, for another backend or another home.
func (r refresher) empty(choice Choice) error {
	found, err := r.layer.Scan()
	if err != nil {
		return err
	}
	if found.Waits() {
		why := "is layered over " + string(r.layer.Ledger.Setup().Home)
		if r.layer.Ledger.Setup().Backend != choice.Backend {
			why = "keeps its " + string(r.layer.Ledger.Setup().Backend) + " backend"
		}
		return fault.New(fault.Conflict, "%q %s while changes wait%s", r.layer.Space.Name, why, suffix(choice.Fallback)).
			WithHint("apply or discard them first; see them with: quarters home %s", r.layer.Space.Name)
	}
	rels := slices.Concat(found.Redundant, slices.Collect(maps.Keys(found.Dirs)), slices.Collect(maps.Keys(r.layer.Ledger.Records())))
	stays := map[string]bool{}
	for _, e := range found.Entries {
		// Agent state that could not go home yet must not reach another home.
		stays[e.Rel] = e.Stored != nil && (e.Ignored() || r.layer.Store.Host.Home() == string(r.layer.Ledger.Setup().Home))
		rels = append(rels, e.Rel)
	}
	rels = slices.DeleteFunc(rels, func(rel string) bool { return stays[rel] })
	// Whiteouts in the noise mean nothing to another backend.
	_ = disk.Walk(r.layer.Space.Home(), disk.Unbounded, func(rel string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type()&fs.ModeCharDevice != 0 {
			if info, err := entry.Info(); err == nil && overlayfs.IsWhiteout(info) {
				rels = append(rels, rel)
			}
		}
		return nil
	})
	if err := r.layer.Idle().drop(rels); err != nil {
		return err
	}
	for rel := range r.layer.Ledger.Records() {
		r.layer.Ledger.Unrecord(rel)
	}
	return nil
}

func suffix(fallback string) string {
	if fallback == "" {
		return ""
	}
	return ", and now " + fallback
}
