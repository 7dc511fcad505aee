// Package lifecycle is the life of a space: create, inspect, rename, remove, recover.
// The command line and the manager both call it.
package lifecycle

import (
	"cmp"
	"path/filepath"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/identity"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/dotfiles"
	"example.com/quarters/core/space/skeleton"
	"example.com/quarters/platform/proc"
)

// Setup is what a new space gets, besides the store's defaults.
type Setup struct {
	// Suggested are settings that it gets unless the store's defaults set those keys.
	Suggested []settings.Suggestion

	// On is what a layered space stands on, as GroundFor takes it, and Project the real path of the project that it is for.
	On, Project string

	// The rest is for clean spaces.
	Identity identity.Request
	Dotfiles []string // as typed
	// Bring copies more into the home while it is being built. It may be nil.
	Bring func(home string) error
}

// Create makes a space. An empty shell means the user's own.
func Create(store space.Store, name string, kind space.Kind, shell string) (space.Space, error) {
	sp, _, err := CreateWith(store, name, kind, shell, Setup{})
	return sp, err
}

// CreateWith is Create with a setup. It says what became of the dotfiles.
func CreateWith(store space.Store, name string, kind space.Kind, shell string, setup Setup) (sp space.Space, copied dotfiles.Report, err error) {
	manifest, plan, err := setup.manifest(store, name, kind, shell)
	if err != nil {
		return sp, copied, err
	}
	sp, err = store.Create(manifest, func(staged, _ space.Space) (err error) {
		if kind == space.Clean {
			err = skeleton.Complete(staged.Home())
		}
		if err == nil {
			copied, err = plan.Apply(staged)
		}
		return err
	})
	return sp, copied, err
}

// manifest checks all that a new space is to be given, and describes it.
func (s Setup) manifest(store space.Store, name string, kind space.Kind, shell string) (manifest space.Manifest, plan Plan, err error) {
	if shell, err = FindShell(store.Host, shell); err != nil {
		return manifest, plan, err
	}
	if plan, err = s.Plan(store, kind); err != nil {
		return manifest, plan, err
	}
	manifest = space.NewManifest(name, kind, shell)
	if kind == space.Layered {
		manifest.Project = statefile.Name(s.Project)
		manifest.On, err = GroundFor(store, s.On)
	}
	return manifest, plan, err
}

// FindShell returns the absolute path of a shell. An empty name means $SHELL, else /bin/sh.
func FindShell(h hostenv.Host, name string) (string, error) {
	path, err := proc.Look(cmp.Or(name, h.Env["SHELL"]), h.Env["PATH"])
	switch {
	case err == nil:
		return filepath.Abs(path)
	case name == "":
		return proc.Shell, nil
	}
	return "", fault.New(fault.NotFound, "there is no shell to run at %w", err).
		WithHint("name one that is installed, such as /bin/sh")
}
