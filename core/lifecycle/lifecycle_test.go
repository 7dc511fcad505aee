package lifecycle_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/spacetest"
)

func TestWhichShellASpaceGets(t *testing.T) {
	bin := spacetest.New(t, spacetest.Files{"fish": "", "zsh": "", "notes": ""}).Home
	spacetest.Must(t, errors.Join(os.Chmod(bin+"/fish", 0o700), os.Chmod(bin+"/zsh", 0o700)))
	for _, c := range []struct{ asked, own, want string }{
		{"", bin + "/zsh", bin + "/zsh"},
		{"fish", bin + "/zsh", bin + "/fish"},
		{"", "", "/bin/sh"},
		{"", "/uninstalled/zsh", "/bin/sh"},
		{"tcsh", bin + "/zsh", ""},
		{bin + "/notes", bin + "/zsh", ""},
	} {
		got, err := lifecycle.FindShell(hostenv.From([]string{"PATH=" + bin, "SHELL=" + c.own}), c.asked)
		if c.want == "" {
			spacetest.WantFault(t, err, fault.NotFound, "there is no shell to run")
		} else if got != c.want {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}

func TestANewSpaceTakesNothingFromTheHome(t *testing.T) {
	a := spacetest.New(t, spacetest.Files{".zshrc": "MINE", ".ssh/config": "MINE", ".gitconfig": "MINE"})
	clean, err := lifecycle.Create(a.Store, "clean", space.Clean, "")
	spacetest.Must(t, err)
	if files := spacetest.Read(t, clean.Home()); files[".zshrc"] == "" || strings.Contains(fmt.Sprint(files), "MINE") {
		t.Errorf("a clean home holds %q", files)
	}
	layered, err := lifecycle.Create(a.Store, "layered", space.Layered, "")
	spacetest.Must(t, err)
	spacetest.WantTree(t, layered.Home(), nil)
}

// mentions are files, below a space's directory, that hold its path.
func mentions(sp space.Space) spacetest.Files {
	return spacetest.Files{
		"home/.zshrc": "PATH=" + sp.Home() + "/bin\n", "home/link": "-> " + sp.Home() + "/bin",
		"settings.toml": `share = ["` + sp.Home() + `/code"]`, "home/.ssh/id_ed25519": "key",
	}
}

func TestARenamedHomeWorksAtItsNewPath(t *testing.T) {
	rename := func(store space.Store) error {
		_, _, err := lifecycle.Rename(store, "old", "new")
		return err
	}
	for why, c := range map[string]struct {
		interrupted bool
		command     func(space.Store) error
	}{
		"in one go":            {false, rename},
		"finished by a repeat": {true, rename},
		"finished by recover": {true, func(store space.Store) error {
			_, err := lifecycle.Recover(store)
			return err
		}},
		"finished before a copy": {true, func(store space.Store) error {
			_, held, err := lifecycle.OpenAlone(store, "new")
			held.Release()
			return err
		}},
	} {
		t.Run(why, func(t *testing.T) {
			a := spacetest.New(t, nil)
			old := a.Create(t, "old", space.Clean, nil)
			spacetest.Write(t, old.Root, mentions(old))
			if c.interrupted {
				spacetest.Write(t, old.Root, spacetest.Files{".moved-from": old.Root})
				_, err := a.Store.Rename(old, "new")
				spacetest.Must(t, err)
			}
			spacetest.Must(t, c.command(a.Store))
			renamed, err := a.Store.Open("new")
			spacetest.Must(t, err)
			spacetest.WantFiles(t, renamed.Root, mentions(renamed))
			spacetest.WantFiles(t, a.Store.SpacesDir(), spacetest.Files{"old": spacetest.Absent, "new/.moved-from": spacetest.Absent})
		})
	}
}

func TestARefusalChangesNothing(t *testing.T) {
	a := spacetest.New(t, nil)
	a.Create(t, "work", space.Clean, spacetest.Files{"notes": "mine"})
	pid := spacetest.Occupy(t, a.Create(t, "busy", space.Clean, nil))
	spacetest.Write(t, a.Create(t, "newer", space.Clean, nil).Root, spacetest.Files{".quarters.json": `{"schema_version":2}`})
	before := spacetest.Read(t, a.Store.Root)
	for _, c := range []struct {
		name   string
		kind   fault.Kind
		reason string
	}{
		{"none", fault.NotFound, `no space named "none"`},
		{"WORK", fault.NotFound, `no space named "WORK"`},
		{"..", fault.InvalidInput, "has a character other than"},
		{"busy", fault.SpaceActive, fmt.Sprintf("(pid %d)", pid)},
		{"newer", fault.Unsupported, "from a newer Quarters"},
	} {
		spacetest.WantFault(t, lifecycle.Remove(a.Store, c.name), c.kind, c.reason)
		_, _, err := lifecycle.Rename(a.Store, c.name, "other")
		spacetest.WantFault(t, err, c.kind, c.reason)
	}
	_, _, err := lifecycle.Rename(a.Store, "work", "Busy")
	spacetest.WantFault(t, err, fault.AlreadyExists, `"busy" already exists`)
	spacetest.WantTree(t, a.Store.Root, before)
}

func TestRemovalTakesAllOfASpaceAndFollowsNoLink(t *testing.T) {
	a := spacetest.New(t, nil)
	spacetest.Write(t, a.Outside, spacetest.Files{"letter": "mine"})
	sp := a.Create(t, "work", space.Clean, spacetest.Files{"out": "-> " + a.Outside, "go/pkg/mod/x": ""})
	spacetest.Must(t, os.Chmod(sp.Home()+"/go/pkg/mod", 0o500))
	runtimeDir := a.Store.RuntimeDir(sp)
	spacetest.Write(t, runtimeDir, spacetest.Files{"tmp/out": "-> " + a.Outside})
	spacetest.Write(t, a.Store.SpacesDir(), spacetest.Files{"damaged/home/file": "", "link": "-> " + a.Outside})

	for _, name := range []string{"work", "damaged", "link"} {
		spacetest.Must(t, lifecycle.Remove(a.Store, name))
	}
	spacetest.WantTree(t, a.Store.Root, spacetest.Files{"spaces/": "", "trash/": ""})
	spacetest.WantTree(t, filepath.Dir(runtimeDir), nil)
	spacetest.WantTree(t, a.Outside, spacetest.Files{"letter": "mine"})
}
