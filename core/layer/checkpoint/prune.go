package checkpoint

import (
	"slices"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/space"
)

const (
	// Most is how many checkpoints a space keeps.
	Most = 50
	// usualBudget is how much room they may take, unless twice the largest of them is more.
	usualBudget = 1 << 30
	// The newest interval checkpoints are worth more than old launches.
	keptIntervals = 10
)

// withSlack is what pruning goes down to. To free contents reads every index, so it should not be needed again at once.
func withSlack[N int | int64](most N) N { return most - most/5 }

// budget is a space's checkpoint_limit, or zero if it has none.
type budget int64

func budgetOf(sp space.Space) budget {
	rules, _ := settings.Load(sp.SettingsPath()) // a launch says what is wrong with them
	return budget(rules.CheckpointLimit.Bytes())
}

func (b budget) bytes(largest int64) int64 {
	if b != 0 {
		return int64(b)
	}
	return max(usualBudget, 2*largest)
}

// Prune keeps the history within its number and its budget. The newest checkpoint stays, and so do
// those that are needed, the last run that changed anything, and the last restore that can be undone.
func Prune(sp space.Space, needed func(Checkpoint) bool) error {
	all, err := numbers(sp)
	if err != nil {
		return err
	}
	limit := budgetOf(sp)
	t, known := loadTally(sp)
	if known && len(all) <= Most && t.Used <= max(limit.bytes(t.Largest), t.Least) {
		return nil
	}
	s, err := takeStock(sp)
	if err != nil {
		return err
	}
	tooMany, tooLarge := len(s.kept) > Most, s.bytes() > limit.bytes(s.largest())
	last := lastRuns(s.kept, func(Checkpoint) string { return "" })
	if newest := slices.IndexFunc(s.kept, Checkpoint.CanBeUndone); newest >= 0 {
		last[s.kept[newest].Number] = true
	}
	for _, c := range s.expendable(func(c Checkpoint) bool { return needed(c) || last[c.Number] || c.Kind == Upgrade }) {
		stillTooMany := tooMany && len(slices.DeleteFunc(slices.Clone(s.kept), c.includes)) >= withSlack(Most)
		if s.isUseless(c) || stillTooMany || (tooLarge && s.bytes() > withSlack(limit.bytes(s.largest()))) {
			s.drop(c)
		}
	}
	return s.carryOut(limit)
}

// Pruning is what Thin frees, or would.
type Pruning struct {
	Kept, Dropped int
	Bytes, Freed  int64 // before, and by how much that shrinks
	BudgetBytes   int64
}

// Thin drops all that is older than the last run that changed anything. What is needed stays,
// and so do the last such run in each project, and the restores that can be undone.
func Thin(sp space.Space, needed func(Checkpoint) bool, dryRun bool) (Pruning, error) {
	s, err := takeStock(sp)
	if err != nil {
		return Pruning{}, err
	}
	last := lastRuns(s.kept, Checkpoint.Project)
	newestRun := 0
	for number := range last {
		newestRun = max(newestRun, number)
	}
	stays := func(c Checkpoint) bool {
		isRecent := newestRun != 0 && c.Number > newestRun && !c.Idle
		return needed(c) || last[c.Number] || c.CanBeUndone() || isRecent
	}
	for _, c := range s.expendable(stays) {
		s.drop(c)
	}
	limit := budgetOf(sp)
	p := Pruning{Kept: len(s.kept), Dropped: len(s.dropped), Bytes: s.usage.Total(), BudgetBytes: limit.bytes(s.largest())}
	if s.isAllKnown() {
		p.Freed = p.Bytes - s.bytes()
	}
	if dryRun || len(s.kept) == 0 {
		return p, nil
	}
	return p, s.carryOut(limit)
}

// lastRuns finds, among the runs with each key, the one that ended last having changed anything.
// A run whose end was not seen may have changed nothing, so it does not stand for one before it.
func lastRuns(all []Checkpoint, keyOf func(Checkpoint) string) map[int]bool {
	type kind struct {
		key    string
		unseen bool
	}
	last := map[kind]Checkpoint{}
	for _, c := range all {
		k := kind{keyOf(c), c.EndUnknown}
		if c.Kind == Launch && !c.Idle && c.EndedUnixNS > last[k].EndedUnixNS {
			last[k] = c
		}
	}
	numbers := map[int]bool{}
	for k, c := range last {
		if c.EndedUnixNS >= last[kind{k.key, false}].EndedUnixNS {
			numbers[c.Number] = true
		}
	}
	return numbers
}

// expendable orders the checkpoints that may go by how little each is worth. A launch stands for its return and its end.
func (s *stock) expendable(needed func(Checkpoint) bool) []Checkpoint {
	var byWorth [3][]Checkpoint
	partOfRun, intervals := map[int]bool{}, 0
	for _, c := range s.kept {
		partOfRun[c.ReturnNumber], partOfRun[c.EndNumber] = true, true
	}
	mustStay := func(c Checkpoint) bool {
		return c.Number == s.kept[0].Number || needed(c) || fault.Is(c.Damage, fault.Unsupported)
	}
	for _, c := range s.kept {
		if c.Kind == Interval {
			intervals++
		}
		worth := 2
		switch {
		case partOfRun[c.Number] || slices.ContainsFunc(s.kept, func(part Checkpoint) bool { return c.includes(part) && mustStay(part) }):
			continue
		case c.Idle || c.Off || s.isUseless(c):
			worth = 0
		case c.Kind == Interval && intervals > keptIntervals:
			worth = 1
		}
		byWorth[worth] = slices.Insert(byWorth[worth], 0, c)
	}
	return slices.Concat(byWorth[:]...)
}

// includes reports whether another checkpoint is this one, or the return or end of its run.
func (c Checkpoint) includes(other Checkpoint) bool {
	return other.Number == c.Number || other.Number == c.ReturnNumber || other.Number == c.EndNumber
}
