package overlay_test

import (
	"testing"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/layer/layertest"
	"example.com/quarters/core/layer/review"
	"example.com/quarters/core/space/spacetest"
)

type files = spacetest.Files

func TestARefreshLeavesOnlyWhatWaitsInTheUpperDirectory(t *testing.T) {
	f := layertest.New(t, settings.Overlay, files{"a/touched": "same", "b/changed": "mine"})
	f.Write(files{"a/touched": "same", "b/changed": "run"})
	spacetest.Must(t, f.Refresh())
	spacetest.WantFiles(t, f.Space.Home(), files{"a": spacetest.Absent, "b/changed": "run"})
	f.WantWaiting("~b/changed")
}

func TestAWhiteoutSparesWhatTheRunCouldNotSee(t *testing.T) {
	f := layertest.New(t, settings.Overlay, files{".config/gcloud/credentials.db": "login", ".config/tool": "mine"})
	f.Write(files{".config": spacetest.Absent})
	_, err := review.Apply(t.Context(), f.Store, f.Space, review.Selection{All: true}, nil)
	spacetest.Must(t, err)
	spacetest.WantTree(t, f.Home+"/.config", files{"gcloud/credentials.db": "login"})
}
