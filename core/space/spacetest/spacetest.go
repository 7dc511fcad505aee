// Package spacetest gives a test a throwaway account: a home, and a store in it.
package spacetest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

// Account is a user whose files are deleted when the test ends. Its paths hold no links.
type Account struct {
	Home    string
	Outside string // an empty directory beside the home
	Store   space.Store
}

// New makes an account with those files in its home. Each variable is NAME=value, and
// overrides the account's own. Its PATH leads to no program.
func New(t testing.TB, home Files, variables ...string) Account {
	t.Helper()
	// A runtime directory needs a shorter path than t.TempDir gives, for its sockets.
	short, err := os.MkdirTemp("/tmp", "q")
	Must(t, err)
	t.Cleanup(func() { Must(t, disk.RemoveTree(short)) })
	root, err := filepath.EvalSymlinks(short)
	Must(t, err)

	a := Account{Home: root + "/home", Outside: root + "/outside"}
	Write(t, root, Files{"home/": "", "outside/": "", "run/": ""})
	Write(t, a.Home, home)
	own := []string{"HOME=" + a.Home, "XDG_RUNTIME_DIR=" + short + "/run", "SHELL=/bin/sh", "PATH=/nowhere"}
	a.Store, err = space.Locate("", hostenv.From(append(variables, own...)))
	Must(t, err)
	return a
}

// Create makes a space that holds those files and no others. A layered one must start with none.
func (a Account) Create(t testing.TB, name string, kind space.Kind, home Files) space.Space {
	t.Helper()
	sp, err := a.Store.Create(space.NewManifest(name, kind, "/bin/sh"), func(staged, _ space.Space) error {
		Write(t, staged.Home(), home)
		return nil
	})
	Must(t, err)
	return sp
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// WantFault checks that something failed, with that kind and for that reason.
func WantFault(t testing.TB, err error, kind fault.Kind, reason string) {
	t.Helper()
	switch {
	case err == nil:
		t.Errorf("got no error, want %s: %s", kind, reason)
	case !fault.Is(err, kind) || !strings.Contains(err.Error(), reason):
		t.Errorf("got %s: %v\nwant %s: %s", fault.Of(err).Kind, err, kind, reason)
	}
}
