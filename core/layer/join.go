package layer

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/layer/live"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/platform/disk"
)

// Difference sets what a launch may see beside what the layer shows to the runs that were there first.
type Difference struct {
	Surplus []string // shown to them, and not to be seen by this one
	Lacking []string // not shown to them. This one gets it read-only
	secrets []string // the real paths that this one may not read
}

// Join readies a layer in which programs run for one more launch, whose settings may be others than theirs.
func (l *Layer) Join(rules settings.Settings, wanted inventory.Concealment) (d Difference, err error) {
	home, err := l.Ledger.Home()
	setup := l.Ledger.Setup()
	if err != nil || (slices.Equal(rules.Hide, setup.Hide) && slices.Equal(rules.Show, setup.Show) && wanted.Equal(home.Concealment)) {
		return d, err
	}
	theirs, ours := home.Options, home.Options
	theirs.Settings.Hide, theirs.Settings.Show = setup.Hide, setup.Show
	ours.Settings.Hide, ours.Settings.Show, ours.Concealment = rules.Hide, rules.Show, wanted
	shown, err := inventory.Take(theirs)
	if err != nil {
		return d, err
	}
	allowed, err := inventory.Take(ours)
	if err != nil {
		return d, err
	}
	d = Difference{Surplus: shown.Beyond(allowed), secrets: ledger.SecretsOf(allowed)}
	for _, rel := range allowed.Beyond(shown) {
		if len(d.Lacking) == 0 || !disk.Within(rel, d.Lacking[len(d.Lacking)-1]) {
			d.Lacking = append(d.Lacking, rel)
		}
	}
	d.Lacking = slices.DeleteFunc(d.Lacking, allowed.Passes)
	return d, l.makeWays(d.Lacking, allowed)
}

// makeWays gives the layer an entry at each of those paths where it has none, with the directories above it.
func (l *Layer) makeWays(rels []string, allowed *inventory.Survey) error {
	ways := map[string]bool{}
	for _, rel := range rels {
		if !filepath.IsAbs(rel) {
			pathtable.AddParents(ways, rel)
			ways[rel] = true
		}
	}
	if len(ways) == 0 {
		return nil
	}
	records := map[string]ledger.Record{}
	left, err := l.Editing(func(editor *live.Editor) error {
		for _, rel := range slices.Sorted(maps.Keys(ways)) {
			actual, err := os.Lstat(allowed.Real(rel))
			if err != nil {
				return err
			}
			version, record := l.backend().Way(rel, actual)
			if !slices.Contains(rels, rel) {
				version, record = &live.Version{Mode: actual.Mode()}, ledger.Record{Mode: actual.Mode(), Applied: true}
			}
			records[rel] = record
			if (record.Mode.IsDir() && !record.Pointer) || scan.Stored(l.Ledger, rel) == nil {
				err = editor.Add(rel, version)
			} else {
				delete(records, rel)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	for rel, record := range records {
		if stored := scan.Stored(l.Ledger, rel); stored != nil && !left[rel] {
			if !stored.IsDir() {
				record.Idle = disk.StampOf(stored)
			}
			l.Ledger.Put(rel, record)
		}
	}
	return cmp.Or(err, l.Ledger.Save())
}
