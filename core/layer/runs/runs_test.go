package runs_test

import (
	"testing"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/files/change"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/layertest"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/space/spacetest"
	"example.com/quarters/platform/work"
)

type files = spacetest.Files

func wantGoing(t *testing.T, f layertest.Fixture, watch *runs.Watch, want bool) {
	t.Helper()
	f.With(func(l *layer.Layer) {
		if going := runs.Going(l, checkpoint.Load(f.Space, watch.Checkpoint)); going != want || l.Ledger.Unsettled() != want {
			t.Errorf("going: %t, unsettled: %t; want %t", going, l.Ledger.Unsettled(), want)
		}
	})
}

func TestAfterACrashALoginGoesHomeAndNothingOnTheHostIsMoved(t *testing.T) {
	f := layertest.New(t, settings.Overlay, files{".claude/projects/": ""})
	watch := f.Begin()
	f.Write(files{".claude.json": `{"token":1}`})
	f.Kill(watch)
	layertest.Change(t, f.Home, files{".claude/CLAUDE.md": "the user's"})
	wantGoing(t, f, watch, true)

	spacetest.Must(t, runs.Finish(f.Store, f.Space))
	wantGoing(t, f, watch, false)
	spacetest.WantFiles(t, f.Home, files{".claude.json": `{"token":1}`, ".claude/CLAUDE.md": "the user's"})
	f.WantWaiting("")
	if first := checkpoint.Load(f.Space, watch.Checkpoint); !first.EndUnknown || first.EndNumber != 0 {
		t.Errorf("its end is on record: %+v", first)
	}
}

func TestARunIsNotSettledWhileItsProgramsGoOn(t *testing.T) {
	f := layertest.New(t, settings.Links, files{"app/": ""})
	watch := f.Begin()
	f.Kill(watch)
	spacetest.Occupy(t, f.Space)
	spacetest.Must(t, runs.Finish(f.Store, f.Space))
	wantGoing(t, f, watch, true)
}

func TestARunThatOutlivesItsLaunchEndsOnce(t *testing.T) {
	f := layertest.New(t, settings.Links, files{"app/a": "a"})
	watch := f.Begin()
	layertest.Change(t, f.Home, files{"app/a": "before the return"})
	f.Return(watch)
	wantGoing(t, f, watch, true)
	layertest.Change(t, f.Home, files{"app/a": "after it"})
	f.End(watch)
	wantGoing(t, f, watch, false)
	if first := checkpoint.Load(f.Space, watch.Checkpoint); first.EndUnknown || first.ReturnNumber == 0 || first.EndNumber <= first.ReturnNumber {
		t.Errorf("its return and its end are not on record: %+v", first)
	}
}

func TestARunNeverGetsTheIDOfOneThatGoesOn(t *testing.T) {
	f := layertest.New(t, settings.Links, files{"app/": ""})
	first, second := f.Begin(), f.Begin()
	f.End(second)
	if first.ID == second.ID || !first.ID.Watched(f.Space) || second.ID.Watched(f.Space) {
		t.Errorf("run %d was ended with run %d", first.ID, second.ID)
	}
}

func TestADamagedCheckpointDoesNotBlockTheSpace(t *testing.T) {
	f := layertest.New(t, settings.Links, files{"app/a": "a"})
	watch := f.Begin()
	f.Kill(watch)
	layertest.Change(t, f.Home, files{"app/a": "changed"})
	layertest.Change(t, checkpoint.Dir(f.Space), files{".objects": spacetest.Absent})
	spacetest.Must(t, runs.Finish(f.Store, f.Space))
	wantGoing(t, f, watch, false)
}

func TestOnlyARunThatLeftChangesIsRemembered(t *testing.T) {
	f := layertest.New(t, settings.Links, files{"app/": ""})
	f.Run(nil)
	first := f.Begin()
	f.Write(files{"new": "run"})
	done := f.End(first)
	f.With(func(l *layer.Layer) {
		known := runs.Known(l)
		if len(known) != 1 || change.InWords(work.Map(known, runs.Run.Author)) != "agent" || !known[0].Wrote(done.Scan.Entries[0]) {
			t.Fatalf("the runs are %+v", known)
		}
		for _, other := range []runs.Run{{StartedUnixNS: 1, EndedUnixNS: 2}, {StartedUnixNS: known[0].EndedUnixNS + 1}} {
			if other.Wrote(done.Scan.Entries[0]) {
				t.Errorf("%+v is named too", other)
			}
		}
	})
}
