// Package remotes remembers which of a project's git remotes came from a run, so that no later launch
// lends the user's keys for them. The marks are the whole store's, as all its spaces can reach the project.
package remotes

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/hostgit"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

const (
	watchesDir = "/remotes/runs"
	marksDir   = "/remotes/marks"
	version    = 1
)

// Watch is what the work trees of a run claimed when it began. It is on the disk, since the run may outlive its launch.
type Watch struct {
	statefile.Header
	Tops   []statefile.Name `json:"tops"`
	Layer  statefile.Name   `json:"layer"`
	Note   statefile.Name   `json:"note"` // a file that is there for as long as the run lasts
	Claims []hostgit.Claim  `json:"claims"`
	// Home is only in a watch of a layer that kept a project's waiting config at its path below the home.
	Home statefile.Name `json:"home,omitempty"`

	store, path string
}

// Begin watches the directories that a run is about to write. The watch ends at the first CatchUp after its note has gone.
func Begin(store space.Store, sp space.Space, note string, tops []string) (*Watch, error) {
	w := &Watch{
		Tops: statefile.Names(tops), Layer: statefile.Name(sp.Home()), Note: statefile.Name(note),
		store: store.Root, path: fmt.Sprintf("%s%s/%s-%s.json", store.Root, watchesDir, filepath.Base(note), sp.MountSource()),
	}
	// An earlier run with the same id may have left a watch.
	if err := errors.Join(os.MkdirAll(w.store+watchesDir, 0o700), withStored(w.store, w.path, (*Watch).end)); err != nil {
		return nil, err
	}
	w.Claims = w.claimsNow()
	return w, statefile.SaveUnsynced(w.path, version, w)
}

// UsersClaims are those that no run made, not even one that is still going on.
func (w *Watch) UsersClaims() ([]hostgit.Claim, error) {
	if err := eachWatch(w.store, (*Watch).mark); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(w.Claims), func(claim hostgit.Claim) bool {
		_, err := os.Lstat(w.markPath(claim))
		return !disk.Missing(err)
	}), nil
}

// CatchUp ends the watches of the runs that have ended. One that fails stays, and nothing is lent until it works.
func CatchUp(store space.Store) error {
	return eachWatch(store.Root, func(w *Watch) error {
		if disk.Exists(string(w.Note)) {
			return nil
		}
		return w.end()
	})
}

func (w *Watch) end() error {
	if err := w.mark(); err != nil {
		return err
	}
	return errors.Join(statefile.Tidy(w.path), disk.RemoveTree(w.path))
}

func eachWatch(store string, act func(*Watch) error) error {
	entries, err := os.ReadDir(store + watchesDir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".json") {
			err = errors.Join(err, withStored(store, store+watchesDir+"/"+entry.Name(), act))
		}
	}
	return err
}

// withStored acts on a stored watch. One that is not there watches nothing.
func withStored(store, path string, act func(*Watch) error) error {
	w := &Watch{store: store, path: path}
	if _, err := statefile.Load(path, version, w); err != nil {
		return fault.New(fault.CorruptState, "cannot tell which remotes a run has added: %w", err).
			WithHint("check git remote -v and .gitmodules, then delete that file")
	}
	return act(w)
}

func (w *Watch) markPath(claim hostgit.Claim) string { return w.store + marksDir + "/" + string(claim) }

func (w *Watch) claimsNow() (claims []hostgit.Claim) {
	for _, top := range w.Tops {
		claims = append(claims, hostgit.Claims(string(top), w.inLayer)...)
	}
	return claims
}

// inLayer is where a run's version of a git config waits.
func (w *Watch) inLayer(path string) string {
	if rel, inHome := disk.Below(path, string(w.Home)); inHome && w.Home != "" && disk.Exists(string(w.Layer)+"/"+rel) {
		return string(w.Layer) + "/" + rel
	}
	return string(w.Layer) + "/" + inventory.HeldPlace(path)
}

// mark notes what is new since the watch began.
func (w *Watch) mark() error {
	for _, claim := range w.claimsNow() {
		if !slices.Contains(w.Claims, claim) {
			if err := errors.Join(os.MkdirAll(w.store+marksDir, 0o700), os.WriteFile(w.markPath(claim), nil, 0o600)); err != nil {
				return err
			}
		}
	}
	return nil
}
