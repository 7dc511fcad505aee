package review

import (
	"slices"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
)

// leaveFlagged takes the flagged items out of a selection, and then makes it whole:
// a new path needs its directories, and a directory can go only with all that is in it.
func (a applier) leaveFlagged(p picked, left []bool) error {
	for i, it := range a.items {
		if p.in[i] && it.blocked && p.named[i] {
			return fault.New(fault.Conflict, "~/%s cannot be applied: it %s", it.flagRow, it.flag).
				WithHint("mend it inside the space, or discard it; nothing was changed")
		}
		if p.in[i] && it.flag != "" && !p.named[i] {
			p.in[i], left[i] = false, true
		}
	}
	for i, it := range slices.Backward(a.items) {
		switch {
		case it.tree < 0:
		case a.items[it.tree].StoredDir():
			p.in[it.tree] = p.in[it.tree] || p.in[i]
		case !p.in[i]:
			p.in[it.tree] = false
		}
	}
	return nil
}

// choose lists the items of a selection, unless something stands against applying them.
func (a applier) choose(p picked, merge bool) ([]*item, error) {
	var conflicts []string
	chosen := make([]*item, 0, len(a.items))
	for i, it := range a.items {
		if !p.in[i] {
			continue
		}
		chosen = append(chosen, &a.items[i])
		if it.Conflict && !merge {
			conflicts = append(conflicts, pathOf(it.name))
		}
	}
	if err := a.checkTargets(chosen); err != nil {
		return nil, err
	}
	if len(conflicts) > 0 {
		return nil, fault.New(fault.Conflict, "you have changed %s since the layer took it, so nothing was applied", human.List(conflicts, 5)).
			WithHint("keep both sets of edits with --merge, or drop the layer's with discard")
	}
	return chosen, nil
}

// checkTargets refuses two items with one target. At least one of them would have come there by a link.
func (a applier) checkTargets(chosen []*item) error {
	linked, names := map[string]bool{}, map[string]string{}
	for _, it := range chosen {
		if rel, _ := disk.Below(it.Target(), a.home.RealHome); rel != it.Rel {
			linked[it.Target()] = true
		}
	}
	for _, it := range chosen {
		if len(linked) == 0 || !linked[it.Target()] {
			continue
		}
		if other, twice := names[it.Target()]; twice {
			return fault.New(fault.Conflict, "~/%s and ~/%s are two versions of one file", other, it.name).WithHint("discard one of them")
		}
		names[it.Target()] = it.name
	}
	return nil
}

// joinBackups adds a backup to a selection that would take the secrets out of its original.
func (a applier) joinBackups(p picked) {
	backups := map[string][]int{}
	for i, it := range a.items {
		if it.backupOf != nil {
			backups[it.backupOf.rel] = append(backups[it.backupOf.rel], i)
		}
	}
	var join func(i int)
	join = func(i int) {
		it := a.items[i]
		if copies := backups[it.Taken()]; len(copies) > 0 && a.dropsSecret(it) {
			delete(backups, it.Taken())
			for _, backup := range copies {
				p.in[backup] = true
				join(backup) // it may replace an older backup, which was moved on
			}
		}
	}
	for i, in := range p.in {
		if in {
			join(i)
		}
	}
}

// joinCaches adds to a selection the caches that its links lead into.
func (a applier) joinCaches(p picked) {
	needed := map[string]bool{}
	for grew := true; grew; {
		grew = false
		for i, it := range a.items {
			p.in[i] = p.in[i] || needed[it.Cache]
			isApplied := p.in[i] && (it.flag == "" || p.named[i])
			if cache := a.found.LeadsTo[it.Rel]; cache != "" && isApplied && !needed[cache] {
				needed[cache], grew = true, true
			}
		}
	}
}
