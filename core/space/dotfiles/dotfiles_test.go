package dotfiles

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/spacetest"
	"example.com/quarters/core/text/syntax"
	"example.com/quarters/platform/disk"
)

func TestTheHostsHomeBecomesAVariableUnderAnyQuoting(t *testing.T) {
	for text, want := range map[string]string{
		`. /home/me/.exports`:                     `. "$HOME"/.exports`,
		`export PATH="/home/me/bin:/home/me"`:     `export PATH="$HOME/bin:$HOME"`,
		`alias s='ssh -i /home/me/.ssh/id'`:       `alias s='ssh -i '"$HOME"'/.ssh/id'`,
		`cd /home/mel /home/me-2 /mnt/home/me/x`:  `cd /home/mel /home/me-2 /mnt/home/me/x`,
		"cat <<'E'\n/home/me/x\nE\n. /home/me/.a": "cat <<'E'\n/home/me/x\nE\n. \"$HOME\"/.a",
	} {
		if got := withHomeVariable(text, syntax.Shell, "/home/me"); got != want {
			t.Errorf("%s became %s, want %s", text, got, want)
		}
	}
}

// Whatever the two sides do, in any order, the space ends with its own edit or else with the host's file.
func TestSyncFollowsTheHostAndKeepsEdits(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	a := spacetest.New(t, spacetest.Files{".tool/": ""})
	sp, rules := a.Create(t, "work", space.Clean, nil), settings.Settings{Dotfiles: []string{"~/.tool"}}
	host, edits := spacetest.Files{}, spacetest.Files{}
	names := []string{".tool/a", ".tool/é b", ".tool/sub/c"}
	for step := range 60 {
		name, text := names[random.IntN(len(names))], fmt.Sprint("text ", step)
		switch random.IntN(5) {
		case 0, 1:
			host[name] = text
			spacetest.Write(t, a.Home, spacetest.Files{name: text})
		case 2:
			delete(host, name)
			spacetest.Must(t, disk.RemoveTree(a.Home+"/"+name))
		case 3:
			edits[name] = text
			spacetest.Write(t, sp.Home(), spacetest.Files{name: text})
		case 4:
			delete(edits, name)
			spacetest.Must(t, disk.RemoveTree(sp.Home()+"/"+name))
		}
		_, err := Sync(a.Store, sp, rules)
		spacetest.Must(t, err)
		for _, name := range names {
			spacetest.WantFiles(t, sp.Home(), spacetest.Files{name: cmp.Or(edits[name], host[name], spacetest.Absent)})
			spacetest.WantFiles(t, a.Home, spacetest.Files{name: cmp.Or(host[name], spacetest.Absent)})
		}
	}
}

func TestAnUnchangedHostIsNotReadAgainUntilItChanges(t *testing.T) {
	a := spacetest.New(t, spacetest.Files{".tool/sub/a": "one", ".toolrc": ". ~/.later"})
	sp, rules := a.Create(t, "work", space.Clean, nil), settings.Settings{Dotfiles: []string{"~/.tool", "~/.toolrc"}}
	for _, change := range []func(){
		func() { spacetest.Write(t, a.Home, spacetest.Files{".tool/sub/a": "two"}) },
		func() { spacetest.Write(t, a.Home, spacetest.Files{".tool/sub/b": "new"}) },
		func() { spacetest.Write(t, a.Home, spacetest.Files{".later": "new"}) },
		func() { spacetest.Must(t, os.Remove(sp.Home()+"/.tool/sub/a")) },
		func() { rules.Hide = []string{"~/.tool/sub/b"} },
	} {
		// Files that are only moments old are read again.
		for tries := 0; !newWatch(a.Home, sp, rules).unchanged(); tries++ {
			if _, err := Sync(a.Store, sp, rules); err != nil || tries == 1000 {
				t.Fatalf("the watch never settles: %v", err)
			}
			time.Sleep(10 * time.Millisecond)
		}
		change()
		if newWatch(a.Home, sp, rules).unchanged() {
			t.Error("a change went unseen")
		}
	}
}
