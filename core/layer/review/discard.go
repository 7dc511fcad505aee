package review

import (
	"cmp"
	"slices"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/change"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/core/layer/worktrees"
	"example.com/quarters/core/space"
)

// Discard drops changes for good. Their paths follow the home again.
func Discard(store space.Store, sp space.Space, sel Selection) (result Result, err error) {
	err = edit(store, sp, func(e editing) (err error) {
		result, err = discarder{e}.discard(sel)
		return err
	})
	return result, err
}

// discarder is one discard.
type discarder struct{ editing }

func (d discarder) discard(sel Selection) (Result, error) {
	d.Search(nil)
	p, err := d.pick(sel)
	if err != nil {
		return Result{}, err
	}
	left, err := d.leaveInUse(p, sel)
	if err != nil {
		return Result{}, err
	}
	result := Result{Changes: d.summary(p.in), Left: d.leftRows(left)}
	replacing := slices.DeleteFunc(slices.Clone(result.Changes), func(c change.Row) bool { return !c.ReplacesSecret })
	if len(replacing) > 0 && sel.Confirm != nil && !sel.Confirm(replacing) {
		return Result{Left: result.Left}, nil
	}
	if err := d.joinDeletedDirs(p); err != nil {
		return result, err
	}
	d.keepFlagsOfMovedSecrets(p)
	switch {
	case !slices.Contains(p.in, true):
		return result, nil
	case d.live:
		err = d.forgetLive(p, left)
		return Result{Changes: d.summary(p.in), Left: d.leftRows(left)}, err
	}
	return result, d.forget(p)
}

// joinDeletedDirs adds to a selection the directories above each deleted path, which needs them to come back.
func (d discarder) joinDeletedDirs(p picked) error {
	for i, it := range slices.Backward(d.items) {
		if !p.in[i] || it.Stored != nil || it.tree < 0 || p.in[it.tree] {
			continue
		}
		if parent := d.items[it.tree]; parent.Stored != nil {
			return fault.New(fault.InvalidInput, "~/%s went when ~/%s was replaced", it.name, parent.name).WithHint("discard that as a whole")
		}
		p.in[it.tree] = true
	}
	return nil
}

// keepFlagsOfMovedSecrets is for a file whose secrets a run has moved to another. Its flag must outlast that other file.
func (d discarder) keepFlagsOfMovedSecrets(p picked) {
	losesBackup := map[string]bool{}
	for i, it := range d.items {
		if p.in[i] && it.backupOf != nil {
			losesBackup[it.backupOf.rel] = true
		}
	}
	for i, it := range d.items {
		if !p.in[i] && (it.dropsMovedSecret || (losesBackup[it.Taken()] && d.dropsSecret(it))) {
			it.NoteMoved()
		}
	}
}

// forget drops a selection from an idle layer.
func (d discarder) forget(p picked) error {
	rels, sealed := make([]string, 0, len(d.items)), []string{}
	for i, it := range slices.Backward(d.items) {
		if p.in[i] {
			rels = append(rels, it.Rel)
		}
		if p.in[i] && it.StoredDir() && it.blocked {
			sealed = append(sealed, it.Rel)
		}
	}
	d.items = nil // they make room for the ledger's list of what goes
	inside, err := d.unseal(sealed)
	if err != nil {
		return err
	}
	if err := d.layer.Idle().Forget(d.found, append(rels, inside...)); err != nil {
		return err
	}
	return worktrees.Unlock(d.Space, false)
}

// unseal opens the directories that could not be read, and returns all that turns out to be inside them.
func (d discarder) unseal(dirs []string) (inside []string, err error) {
	if len(dirs) == 0 {
		return nil, nil
	}
	for _, dir := range dirs {
		if err := d.layer.Idle().Unseal(dir); err != nil {
			return nil, err
		}
	}
	if d.found, err = d.layer.Scan(); err != nil {
		return nil, err
	}
	going := pathtable.SetOf(dirs)
	for _, e := range d.found.Entries {
		if going[pathtable.Parent(e.Rel)] {
			going[e.Rel] = true
			inside = append(inside, e.Rel)
		}
	}
	return inside, nil
}

// forgetLive shows running programs the user's own version of the chosen items, and flags those that one got to first.
func (d discarder) forgetLive(p picked, left []bool) error {
	var entries []scan.Entry
	for i, it := range d.items {
		if p.in[i] {
			entries = append(entries, *it.Entry)
		}
	}
	written, err := d.layer.FollowHome(entries)
	for i := range d.items {
		if it := &d.items[i]; p.in[i] && written[it.Rel] && !it.StoredDir() {
			it.setFlag(restless)
			p.in[i], left[i] = false, true
		}
	}
	d.Changes = d.rows()
	return cmp.Or(err, worktrees.Unlock(d.Space, false))
}
