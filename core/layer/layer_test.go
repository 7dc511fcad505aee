package layer_test

import (
	"testing"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/layertest"
	"example.com/quarters/core/space/spacetest"
)

type files = spacetest.Files

func TestALayerKeepsItsBackendWhileChangesWait(t *testing.T) {
	f := layertest.New(t, settings.Overlay, files{".toolrc": "mine"})
	f.Write(files{".toolrc": "run"})
	other := f
	other.Backend = settings.Links
	spacetest.WantFault(t, other.Refresh(), fault.Conflict, "keeps its overlay backend while changes wait")
	f.Write(files{".toolrc": "mine"})
	spacetest.Must(t, other.Refresh())
	other.WantWaiting("")
}

func TestAChangeCannotShowWhatHasSinceBeenHidden(t *testing.T) {
	layertest.OnEachBackend(t, files{"notes": "private"}, func(t *testing.T, f layertest.Fixture) {
		f.Write(files{"notes": "private, and the run's"})
		spacetest.Write(t, f.Space.Root, files{"settings.toml": `hide = ["~/notes"]`})
		spacetest.WantFault(t, f.Refresh(), fault.Conflict, "a change waits at ~/notes, and would show a run")
	})
}

func TestPartOfADeletedTreeGoesOnWaiting(t *testing.T) {
	layertest.OnEachBackend(t, files{".config/tool/a": "a", ".config/tool/b": "b"}, func(t *testing.T, f layertest.Fixture) {
		f.Write(files{".config/tool": spacetest.Absent})
		f.With(func(l *layer.Layer) {
			found, err := l.Scan()
			spacetest.Must(t, err)
			spacetest.Must(t, l.Idle().Forget(found, []string{".config/tool", ".config/tool/a"}))
		})
		f.WantWaiting("-.config/tool/b")
	})
}

func TestAnInterruptedRemovalIsFinishedAndReadsAsNoDeletion(t *testing.T) {
	layertest.OnEachBackend(t, files{".toolrc": "mine"}, func(t *testing.T, f layertest.Fixture) {
		f.Write(files{".toolrc": "run", "new": "run"})
		f.With(func(l *layer.Layer) { spacetest.Must(t, l.Ledger.Removal().Begin([]string{".toolrc"})) })
		f.WantWaiting("+new")
	})
}
