package layertest

import (
	"slices"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/held"
	"example.com/quarters/core/layer/record"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/space/spacetest"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc"
)

// Project is the path, in the home, of the project that passes through.
const Project = "app"

// Saving asks for a checkpoint of the project, and of the agents' directories that the home has.
func (f Fixture) Saving(kind checkpoint.Kind) checkpoint.Saving {
	roots := slices.DeleteFunc([]checkpoint.Root{
		{Path: statefile.Name(f.Home + "/" + Project), Role: checkpoint.Project},
		{Path: statefile.Name(f.Home + "/.claude"), Role: checkpoint.Agent},
		{Path: statefile.Name(f.Home + "/.codex"), Role: checkpoint.Agent},
	}, func(root checkpoint.Root) bool { return !disk.IsDir(string(root.Path)) })
	return checkpoint.Saving{Checkpoint: checkpoint.Checkpoint{Kind: kind, Command: "agent"}, Roots: roots}
}

// Begin starts a run, which is watched until End or Kill.
func (f Fixture) Begin() (watch *runs.Watch) {
	f.t.Helper()
	f.With(func(l *layer.Layer) {
		var err error
		watch = &runs.Watch{ID: runs.NextID(l), Covers: &held.Covers{}}
		watch.Note, err = runs.Begin(l, watch.ID, record.Run{Command: "agent"})
		spacetest.Must(f.t, err)
		f.t.Cleanup(func() { f.Kill(watch) })
		saving := f.Saving(checkpoint.Launch)
		saving.Finish = func(c *checkpoint.Checkpoint) error {
			c.PID = int(watch.ID)
			return nil
		}
		first, err := runs.Save(f.t.Context(), l, saving)
		spacetest.Must(f.t, err)
		watch.Checkpoint = first.Number
	})
	return watch
}

// Kill leaves a run as it is when its supervisor has been killed.
func (f Fixture) Kill(watch *runs.Watch) { watch.Note.Close() }

// Return is the return of a launch whose run goes on.
func (f Fixture) Return(watch *runs.Watch) runs.Settled {
	f.t.Helper()
	return f.finish(watch, runs.Remaining{Programs: []proc.Process{{Command: "tmux"}}})
}

// End is the end of a run's last program.
func (f Fixture) End(watch *runs.Watch) runs.Settled {
	f.t.Helper()
	return f.finish(watch, runs.Remaining{})
}

func (f Fixture) finish(watch *runs.Watch, left runs.Remaining) (done runs.Settled) {
	f.t.Helper()
	f.With(func(l *layer.Layer) {
		var err error
		done, err = watch.Settle(l, left)
		spacetest.Must(f.t, err)
	})
	return done
}

// Run is a whole run that makes those changes to the real home, as one can in what passes through.
func (f Fixture) Run(files spacetest.Files) runs.Settled {
	f.t.Helper()
	watch := f.Begin()
	Change(f.t, f.Home, files)
	return f.End(watch)
}
