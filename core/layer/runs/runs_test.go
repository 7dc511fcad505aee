package runs_test

import (
	"testing"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/files/change"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/layertest"
	"example.com/quarters/core/layer/record"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/space/spacetest"
	"example.com/quarters/platform/work"
)

type files = spacetest.Files

func wantGoing(t *testing.T, f layertest.Fixture, watch *runs.Watch, want bool) {
	t.Helper()
	f.With(func(l *layer.Layer) {
		if going := runs.StartsOpenRun(l, checkpoint.Load(f.Space, watch.Checkpoint)); going != want || l.Ledger.Unsettled() != want {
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

	spacetest.Must(t, runs.CatchUpOn(f.Store, f.Space))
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
	spacetest.Must(t, runs.CatchUpOn(f.Store, f.Space))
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
	spacetest.Must(t, runs.CatchUpOn(f.Store, f.Space))
	wantGoing(t, f, watch, false)
}

func TestOnlyARunThatLeftChangesIsAnAuthor(t *testing.T) {
	f := layertest.New(t, settings.Links, files{"app/": ""})
	f.Run(nil)
	first := f.Begin()
	f.Write(files{"new": "run"})
	done := f.End(first)
	f.With(func(l *layer.Layer) {
		known := runs.Known(l, done.Scan.Entries)
		if len(known) != 1 || change.InWords(work.Map(known, runs.Author)) != "agent" || !runs.Wrote(&known[0], done.Scan.Entries[0]) {
			t.Fatalf("the runs are %+v", known)
		}
		for _, other := range []record.Run{{StartedUnixNS: 1, EndedUnixNS: 2}, {StartedUnixNS: known[0].EndedUnixNS + 1}} {
			if runs.Wrote(&other, done.Scan.Entries[0]) {
				t.Errorf("%+v is named too", other)
			}
		}
	})
}

func TestEveryRunIsOnRecordWithItsChanges(t *testing.T) {
	f := layertest.New(t, settings.Links, files{"app/a": "a", "app/b": "b"})
	killed := f.Begin()
	f.Kill(killed)
	spacetest.Must(t, runs.CatchUpOn(f.Store, f.Space))
	f.Run(nil)
	watch := f.Begin()
	watch.ExitStatus = 3
	f.Write(files{"new/one": "1", "new/two": "2"})
	layertest.Change(t, f.Home, files{"app/a": "changed", "app/b": spacetest.Absent, "app/dir/c": "new"})
	want := record.Changes{Project: 3, Home: 2}

	going, _ := runs.Last(f.Space)
	if soFar, err := runs.CountSoFar(t.Context(), f.Store, f.Space, going); err != nil || !going.GoesOn() || *soFar != want {
		t.Errorf("%+v has changed %+v so far, %v", going, soFar, err)
	}
	f.End(watch)
	log, err := runs.Log(t.Context(), f.Store, f.Space)
	spacetest.Must(t, err)
	if len(log) != 3 || *log[0].Changes != want || *log[0].ExitStatus != 3 || *log[1].Changes != (record.Changes{}) || log[2].ExitStatus != nil {
		t.Errorf("the log is %+v", log)
	}
	if last, _ := runs.Last(f.Space); !last.Same(going) || last.GoesOn() {
		t.Errorf("the last run is %+v", last)
	}
}
