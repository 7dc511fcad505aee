// Package layertest gives a test a layer over a throwaway home. It starts no program and mounts
// nothing: the test writes into the layer's directory what a run would have left there.
package layertest

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/spacetest"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/overlayfs"
)

// Fixture is an account with one layered space.
type Fixture struct {
	spacetest.Account
	Space   space.Space
	Backend settings.Backend
	t       testing.TB
}

// New makes a layer that has taken a home with those files. The variables are as for spacetest.New.
func New(t testing.TB, backend settings.Backend, home spacetest.Files, variables ...string) Fixture {
	t.Helper()
	if backend == settings.Overlay && runtime.GOOS != "linux" {
		t.Skip("only Linux has the overlay")
	}
	a := spacetest.New(t, home, variables...)
	f := Fixture{a, a.Create(t, "agent", space.Layered, nil), backend, t}
	spacetest.Must(t, f.Refresh())
	return f
}

// OnEachBackend runs a test on a new layer of each backend.
func OnEachBackend(t *testing.T, home spacetest.Files, test func(*testing.T, Fixture)) {
	for _, backend := range []settings.Backend{settings.Links, settings.Overlay} {
		t.Run(string(backend), func(t *testing.T) { test(t, New(t, backend, home)) })
	}
}

// With holds the layer while use runs, as one command does.
func (f Fixture) With(use func(*layer.Layer)) {
	f.t.Helper()
	l, err := layer.Open(f.Store, f.Space)
	spacetest.Must(f.t, err)
	defer l.Close()
	use(l)
}

// Refresh takes the home again, as a launch into an idle space does.
func (f Fixture) Refresh() (err error) {
	f.With(func(l *layer.Layer) { err = l.Refresh(layer.Choice{Backend: f.Backend}, settings.Settings{}, nil, nil) })
	return err
}

// Change replaces paths below a directory, and deletes those that are to be spacetest.Absent.
func Change(t testing.TB, dir string, files spacetest.Files) {
	t.Helper()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		spacetest.Must(t, disk.RemoveTree(filepath.Join(dir, name)))
		if files[name] != spacetest.Absent {
			spacetest.Write(t, dir, spacetest.Files{name: files[name]})
		}
	}
}

// Write leaves in the layer what a run that made those changes would, and records their bases as its end does.
func (f Fixture) Write(files spacetest.Files) {
	f.t.Helper()
	Change(f.t, f.Space.Home(), files)
	for name, text := range files {
		if path := f.Space.Home() + "/" + name; text == spacetest.Absent && f.Backend == settings.Overlay {
			spacetest.Must(f.t, os.MkdirAll(filepath.Dir(path), 0o700))
			spacetest.Must(f.t, overlayfs.MakeWhiteout(path))
		}
	}
	f.With(func(l *layer.Layer) {
		found, err := l.Scan()
		spacetest.Must(f.t, err)
		spacetest.Must(f.t, found.RecordBases())
		spacetest.Must(f.t, l.Ledger.Save())
	})
}

// WantWaiting checks what is offered for review: each path after +, ~ or -, with a ! after it if it is a conflict.
func (f Fixture) WantWaiting(want string) {
	f.t.Helper()
	var got []string
	f.With(func(l *layer.Layer) {
		found, err := l.Scan()
		spacetest.Must(f.t, err)
		for _, e := range found.Entries {
			if e.Offered() {
				got = append(got, inShort(e))
			}
		}
	})
	slices.Sort(got)
	if !slices.Equal(got, slices.Sorted(strings.FieldsSeq(want))) {
		f.t.Errorf("%q wait, want %s", got, want)
	}
}

func inShort(e *scan.Entry) string {
	text := "~" + e.Rel
	if e.Stored == nil {
		text = "-" + e.Rel
	} else if e.Real == nil {
		text = "+" + e.Rel
	}
	if e.Conflict {
		text += "!"
	}
	return text
}
