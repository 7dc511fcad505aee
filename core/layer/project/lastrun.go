package project

import (
	"cmp"
	"math"
	"slices"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/home/passthrough"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

// Listed gives the checkpoints of the project around a directory or, if there are none, all.
func Listed(sp space.Space, dir string) ([]checkpoint.Checkpoint, error) {
	each, err := checkpoint.All(sp)
	all := slices.DeleteFunc(slices.Collect(each), func(c checkpoint.Checkpoint) bool { return c.Off && c.Idle })
	around := ""
	for _, c := range all {
		if root := c.Project(); root != "" && dir != "" && disk.Within(dir, root) && len(root) > len(around) {
			around = root
		}
	}
	isOfAnother := func(c checkpoint.Checkpoint) bool {
		return c.Project() != around && c.Damage == nil && c.Kind != checkpoint.Upgrade
	}
	if around != "" {
		all = slices.DeleteFunc(all, isOfAnother)
	}
	return all, err
}

// RunsToTakeBack counts the runs that changed a project or a share, and whose checkpoints the space still has.
func RunsToTakeBack(sp space.Space) (count int) {
	all, _ := Listed(sp, "") // what cannot be read cannot be taken back
	for _, c := range all {
		if c.Kind == checkpoint.Launch && !c.Idle && !c.Off {
			count++
		}
	}
	return count
}

// lastRuns lists the checkpoints that may be the start of the last run, the likeliest first: of
// those that go on, the earliest, and then the one that ended last.
func lastRuns(l *layer.Layer, choice Choice) ([]checkpoint.Checkpoint, error) {
	if number := cmp.Or(choice.From, choice.Run); number != 0 {
		c := checkpoint.Load(l.Space, number)
		return []checkpoint.Checkpoint{c}, c.Damage
	}
	all, err := Listed(l.Space, choice.Dir)
	all = slices.DeleteFunc(all, func(c checkpoint.Checkpoint) bool { return c.Damage == nil && (c.Kind != checkpoint.Launch || c.Idle) })
	if len(all) > 0 && all[0].Damage != nil {
		return nil, all[0].Damage
	}
	all = slices.DeleteFunc(all, func(c checkpoint.Checkpoint) bool { return c.Damage != nil })
	lastHeard := func(c checkpoint.Checkpoint) int64 {
		if runs.StartsOpenRun(l, c) {
			return math.MaxInt64 - int64(c.Number)
		}
		return max(c.CreatedUnixNS, c.EndedUnixNS)
	}
	slices.SortStableFunc(all, func(a, b checkpoint.Checkpoint) int { return cmp.Compare(lastHeard(b), lastHeard(a)) })
	return all, err
}

// WorkingDir is the caller's, by the home's own path if it is in the home. It may have been deleted.
func WorkingDir(host hostenv.Host) string {
	dir, err := passthrough.WorkingDir()
	if err != nil {
		dir, _ = disk.Resolve(host.Env["PWD"])
	}
	home, _ := host.RealHome()
	dir, _ = passthrough.InHome(dir, home)
	return dir
}
