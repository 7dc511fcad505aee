// Package trust tells which of the user's real settings are surely their own.
// A run that could name a base URL or a registry could give itself a host that its network limit refuses.
//
// Most such files are out of a run's reach. Each limited launch notes those that are not, for the whole store,
// since the next launch may be in another space or a trial. A noted file is not believed if it last changed during a run.
package trust

import (
	"os"
	"slices"

	"example.com/quarters/core/home/hostgit"
	"example.com/quarters/core/layer/record"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

// Reach is where a run can write real files.
type Reach struct {
	Shared []string // the project and the writable shares, whose files are never believed
	Whole  []string // the agents' directories in which it can write any file
	Doors  []string // those in which it can only add one
}

// Judge answers for one launch.
type Judge struct {
	store  space.Store
	doubts *doubts
	run    record.Run
	reach  Reach
}

// Open is for a run that is on record, and has not started. Other launches wait until Close.
func Open(store space.Store, run record.Run, reach Reach) (*Judge, error) {
	doubts, err := openDoubts(store)
	return &Judge{store: store, doubts: doubts, run: run, reach: reach}, err
}

// Close must succeed before the run starts.
func (j *Judge) Close() error { return j.doubts.close() }

// Distrusts reports whether a run may have written a file or a directory, which need not exist.
func (j *Judge) Distrusts(path string) bool {
	noted := j.doubts.find(path)
	if noted == nil && !hostgit.LeadsInto(path, slices.Concat(j.reach.Shared, j.reach.Whole, j.reach.Doors)) {
		return false
	}
	changes := changeTimes(path)
	isMissing := len(changes) == 0
	isShared := hostgit.LeadsInto(path, j.reach.Shared)
	canRewrite := isShared || hostgit.LeadsInto(path, j.reach.Whole)
	canAdd := isMissing && hostgit.LeadsInto(path, j.reach.Doors)
	if noted == nil && (canRewrite || canAdd) {
		noted = j.doubts.add(path)
	}
	if noted == nil {
		return false
	}
	noted.Rewritable = noted.Rewritable || canRewrite
	if isMissing || isShared {
		return true
	}
	if latest := slices.Max(changes); latest != noted.ChangedUnixNS {
		noted.ChangedUnixNS, noted.DuringARun = latest, j.anySpace(func(sp space.Space) bool { return ranAtOneOf(sp, changes) })
	}
	if noted.DuringARun {
		return true
	}
	// A run that goes on may be the one that can rewrite it.
	mayYetBeWritten := canRewrite || (noted.Rewritable && j.anySpace(j.hasAnotherRun))
	if !mayYetBeWritten {
		j.doubts.drop(path)
	}
	return false
}

// anySpace is true too if the spaces cannot be listed.
func (j *Judge) anySpace(test func(space.Space) bool) bool {
	names, err := j.store.Names()
	return err != nil || slices.ContainsFunc(names, func(name string) bool { return test(j.store.At(name)) })
}

func (j *Judge) hasAnotherRun(sp space.Space) bool {
	return slices.ContainsFunc(runs.UnderWay(sp), func(run record.Run) bool { return !run.Same(j.run) })
}

// Remember is for a space that is about to be removed with its record. It notes which files changed during its runs.
func Remember(store space.Store, sp space.Space) error {
	if !disk.Exists(doubtsPath(store)) {
		return nil
	}
	doubts, err := openDoubts(store)
	if err != nil {
		return err
	}
	for i, noted := range doubts.Files {
		if changes := changeTimes(string(noted.Path)); len(changes) > 0 && ranAtOneOf(sp, changes) {
			doubts.Files[i].ChangedUnixNS, doubts.Files[i].DuringARun = slices.Max(changes), true
		}
	}
	return doubts.close()
}

// changeTimes lists when a file last changed, and when each link on the way to it did. A program cannot set those times.
// It is empty for a missing file.
func changeTimes(path string) (times []int64) {
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	for _, link := range disk.LinksTo(path) {
		if info, err := os.Lstat(link); err == nil {
			times = append(times, disk.StampOf(info).CTime)
		}
	}
	return append(times, disk.StampOf(info).CTime)
}

func ranAtOneOf(sp space.Space, times []int64) bool {
	includesOne := func(run record.Run) bool { return slices.ContainsFunc(times, run.WasUnderWay) }
	// The log is read second, so that a run which ends in between is not missed.
	if slices.ContainsFunc(runs.UnderWay(sp), includesOne) {
		return true
	}
	for run := range record.Ended(sp) {
		if run.EndedUnixNS < slices.Min(times) {
			break
		}
		if includesOne(run) {
			return true
		}
	}
	return false
}
