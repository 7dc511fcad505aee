package agentstate

import (
	"bytes"
	"cmp"
	"slices"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/codekeys"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/layer/live"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/platform/disk"
)

// divide plans the delivery of an entry, and reports whether there is anything to do. Of a settings file only the harmless part is sent.
func divide(e scan.Entry, due bool) (d delivery, needed bool, err error) {
	format := e.Format()
	if format == nil {
		// An agent that saves its login in place leaves it empty for a moment.
		if halfSaved := e.Traits.Has(assets.Rotated) && e.Stored.Size() == 0; !due || halfSaved {
			return d, false, nil
		}
		d, err = deliver(e)
		return d, true, err
	}
	v, whole, err := e.SettingsVersions()
	if err != nil || !whole {
		return d, false, err
	}
	home, rest, err := parts(e, format, v, due)
	if err != nil {
		return d, false, nil // it cannot be read, so all of it waits
	}
	d = delivery{entry: e, stays: bytes.Equal(home, v.Theirs), merged: !bytes.Equal(home, v.Ours)}
	if !bytes.Equal(rest, home) {
		d.rest = rest
		if d.base, err = baseOfRest(format, v, home, rest); err != nil {
			return d, false, nil
		}
	}
	if d.stays {
		isKnownClash := e.Conflict && bytes.Equal(d.base, v.Base) && bytes.Equal(d.rest, v.Ours) && !bytes.Equal(d.base, home)
		return d, !isKnownClash && needsRecord(d, due), nil
	}
	if d.text, err = e.Unmask(home); err == nil {
		d.step, err = e.Step()
	}
	return d, true, err
}

// parts returns the user's file as it is to be, and that with the run's keys that run code, which is what waits.
func parts(e scan.Entry, format codekeys.Format, v scan.AgentVersions, due bool) (home, rest []byte, err error) {
	home, err = format(v.Base, v.Ours, v.Theirs, codekeys.Harmless)
	if err == nil && e.Real != nil && usersIsLater(e) {
		home, err = format(v.Base, v.Theirs, home, codekeys.Harmless)
	}
	if err != nil {
		return nil, nil, err
	}
	rest, err = format(v.Base, v.Ours, home, codekeys.Code)
	if !due {
		home = v.Theirs
	}
	return home, rest, err
}

// baseOfRest gives the text that what waits is a change to. That is the user's file, unless both sides have changed
// one of the waiting keys, each in its own way. Such a key keeps the value that both started from, and so is a conflict.
func baseOfRest(format codekeys.Format, v scan.AgentVersions, home, rest []byte) ([]byte, error) {
	withUsers, err := format(v.Base, v.Theirs, rest, codekeys.Code)
	if err != nil || bytes.Equal(withUsers, rest) {
		return home, err
	}
	return format(v.Ours, v.Base, home, codekeys.Code)
}

// needsRecord reports whether the layer has something to note of a file of which nothing goes home.
func needsRecord(d delivery, due bool) bool {
	e := d.entry
	if d.rest == nil {
		return e.Real != nil && (due || e.Conflict)
	}
	return e.Conflict || (e.Base != nil && !e.Base.Held)
}

// keepWaiting makes what is left of each settings file a change to the user's file as it now is.
func keepWaiting(l *layer.Layer, all []delivery) error {
	all = slices.DeleteFunc(slices.Clone(all), func(d delivery) bool { return d.rest == nil })
	if len(all) == 0 {
		return nil
	}
	left, err := l.Editing(func(editor *live.Editor) (err error) {
		for _, d := range all {
			if ours, _ := disk.Read(l.Ledger.Path(d.entry.Rel), ledger.MaxAgentBytes); !bytes.Equal(ours, d.rest) {
				err = cmp.Or(err, editor.Set(d.entry.Rel, &live.Version{Mode: d.entry.Stored.Mode(), Data: d.rest}, d.entry.Stored))
			}
		}
		return err
	})
	for _, d := range all {
		if err == nil && !left[d.entry.Rel] {
			err = l.Ledger.RebaseOn(d.entry.Rel, d.entry.Target(), d.base)
			l.Ledger.HeldBack().Mark(d.entry.Rel)
		}
	}
	return err
}

// Follow lets running programs see the user's new version of the files that are held back, where they have not changed them.
func Follow(l *layer.Layer, found *scan.Result) error {
	waiting := found.Waiting()
	var entries []scan.Entry
	for _, rel := range l.Ledger.HeldBack().Outdated() {
		if waiting[rel] || l.Ledger.Records()[rel].Through {
			continue
		}
		if stored, _ := disk.Lookup(l.Ledger.Path(rel)); stored == nil || found.Unchanged(rel, stored) {
			entries = append(entries, scan.Entry{Rel: rel, Stored: stored})
		}
	}
	if len(entries) == 0 {
		return nil
	}
	_, err := l.FollowHome(entries)
	return err
}
