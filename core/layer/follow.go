package layer

import (
	"cmp"
	"maps"

	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/layer/live"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/platform/disk"
)

// usersVersion is what a run would see of the home at a path if the layer had no change there, and the record of that.
func (l *Layer) usersVersion(rel string) (version *live.Version, record ledger.Record, err error) {
	actual, err := l.Ledger.RealAt(rel)
	if actual == nil || !ledger.Ordinary(actual) || l.Ledger.Survey().Of(rel).IsAbsent() {
		return nil, record, err
	}
	version = &live.Version{Mode: actual.Mode(), ModTime: actual.ModTime()}
	record, shown, err := l.Ledger.TakeForRun(rel, actual)
	if shown == nil && ledger.IsFile(actual) {
		version.Source = l.Ledger.Survey().Real(rel)
	} else if err == nil && l.Ledger.Records()[rel].Held {
		_, err = l.Ledger.Originals().Keep(shown)
	}
	version.Data = l.backend().Shown(rel, actual, shown)
	return version, record, err
}

// FollowHome makes runs see the user's own version of some paths again, given the layer's entries
// there as they were last seen, parents first. It returns the paths that a program got to first.
func (l *Layer) FollowHome(entries []scan.Entry) (left map[string]bool, err error) {
	var added, rest []scan.Entry
	for _, e := range entries {
		if e.Stored != nil && e.Real == nil && e.Base == nil {
			added = append(added, e)
		} else {
			rest = append(rest, e)
		}
	}
	// On a full disk, what runs have added makes room for the rest.
	left = map[string]bool{}
	for _, some := range [][]scan.Entry{added, rest} {
		follow := func() error { return l.followLive(some, left) }
		if len(some) > 0 {
			if err = follow(); disk.Full(err) {
				err = l.Ledger.Reserve().Spend(follow)
			}
		}
		if err != nil {
			break
		}
	}
	return left, err
}

func (l *Layer) followLive(entries []scan.Entry, allLeft map[string]bool) error {
	taken := map[string]*ledger.Record{}
	left, err := l.Editing(func(editor *live.Editor) error {
		for _, e := range entries {
			version, record, err := l.usersVersion(e.Rel)
			if err == nil {
				err = editor.Set(e.Rel, version, e.Stored)
			}
			if err != nil {
				return err
			}
			taken[e.Rel] = nil
			if version != nil {
				// A directory that is made anew shows nothing of the real one by itself.
				record.Applied = version.Mode.IsDir() && (!e.StoredDir() || l.Ledger.Records()[e.Rel].Applied)
				taken[e.Rel] = &record
			}
		}
		return nil
	})
	for rel, record := range taken {
		switch {
		case left[rel]:
		case record == nil:
			l.Ledger.Unrecord(rel)
		default:
			l.Ledger.Put(rel, *record)
		}
	}
	if err == nil {
		maps.Copy(allLeft, left)
	}
	return cmp.Or(err, l.Ledger.Save())
}
