package worktrees_test

import (
	"os"
	"testing"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/worktrees"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/spacetest"
)

const (
	entry  = "repo/.git/worktrees/fix"
	locked = "it waits for review in a Quarters space\n"
)

// added makes a layer in which a run has added the work tree ~/fix, and holds its entry.
// The entry gets those files besides git's usual ones.
func added(t *testing.T, files spacetest.Files) (home string, sp space.Space) {
	t.Helper()
	a := spacetest.New(t, spacetest.Files{"repo/.git/HEAD": ""})
	sp = a.Create(t, "agent", space.Layered, nil)
	l, err := layer.Open(a.Store, sp)
	spacetest.Must(t, err)
	defer l.Close()
	spacetest.Must(t, l.Refresh(layer.Choice{Backend: settings.Links}, settings.Settings{}, nil, nil))

	spacetest.Write(t, sp.Home(), spacetest.Files{"fix/.git": "gitdir: " + a.Home + "/" + entry + "\n"})
	spacetest.Write(t, a.Home+"/"+entry, spacetest.Files{"commondir": "../..\n", "gitdir": sp.Home() + "/fix/.git\n"})
	spacetest.Write(t, a.Home+"/"+entry, files)
	found, err := l.Scan()
	spacetest.Must(t, err)
	spacetest.Must(t, worktrees.Lock(l, found))
	return a.Home, sp
}

func TestAnEntryFollowsTheFateOfItsTree(t *testing.T) {
	for why, c := range map[string]struct {
		moveTo        string // where the tree goes, from the layer, relative to the home
		all           bool
		wantLock      string
		wantCommondir string
	}{
		"it still waits":       {"", false, locked, "../..\n"},
		"it is applied":        {"fix", false, spacetest.Absent, "../..\n"},
		"it is discarded":      {"../outside/discarded", false, spacetest.Absent, spacetest.Absent},
		"the space is removed": {"", true, spacetest.Absent, spacetest.Absent},
	} {
		t.Run(why, func(t *testing.T) {
			home, sp := added(t, nil)
			spacetest.WantFiles(t, home+"/"+entry, spacetest.Files{"locked": locked, "gitdir": home + "/fix/.git\n"})
			if c.moveTo != "" {
				spacetest.Must(t, os.Rename(sp.Home()+"/fix", home+"/"+c.moveTo))
			}
			spacetest.Must(t, worktrees.Unlock(sp, c.all))
			spacetest.WantFiles(t, home, spacetest.Files{entry + "/locked": c.wantLock, entry + "/commondir": c.wantCommondir, "repo/.git/HEAD": ""})
		})
	}
}

func TestAnEntryThatIsTheUsersStays(t *testing.T) {
	for why, files := range map[string]spacetest.Files{
		"the user locked it":         {"locked": "on a stick\n"},
		"it belongs to another tree": {"gitdir": "/elsewhere/fix/.git\n"},
	} {
		t.Run(why, func(t *testing.T) {
			home, sp := added(t, files)
			spacetest.Must(t, worktrees.Unlock(sp, true))
			spacetest.WantFiles(t, home+"/"+entry, files)
		})
	}
}
