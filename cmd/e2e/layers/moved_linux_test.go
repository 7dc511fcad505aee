package layers

import (
	"fmt"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// inodeOf gives the inode of a path, in the layer or in the real home.
func inodeOf(w *e2e.World, rel string, inLayer bool) string {
	if inLayer {
		rel = ".quarters/spaces/" + e2e.LayerSpace + "/home/" + rel
	}
	return w.Sh("stat -c %i ~/" + rel)
}

func TestANewTreeIsMovedOnlyWhereThatEqualsACopy(t *testing.T) {
	for name, c := range map[string]struct {
		before, run string
		moved       bool
	}{
		"plain":             {"", "", true},
		"inner hard link":   {"", "ln new/sub/f2 new/twin", true},
		"read-only inside":  {"", "chmod 555 new/sub", true},
		"beside a set-id":   {"", "echo x >new/tool; chmod 4755 new/tool", true},
		"beside a pipe":     {"", "mkfifo new/pipe", true},
		"set-id":            {"", "chmod 4755 new/sub/f2", false},
		"outer hard link":   {"", "ln new/sub/f2 twin", false},
		"pipe":              {"", "mkfifo new/sub/pipe", false},
		"renamed from home": {"echo mine >~/old", "mv old new/sub/old", false},
		"shared group":      {"chmod g+s ~", "", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := e2e.NewLayeredWorld(t, "overlay")
			w.Sh(c.before)
			before := realTree(w)
			w.In(e2e.LayerSpace, e2e.FillTree+"fill new\n"+c.run+"\n:"+e2e.AtRest)
			waiting, inode := layerTree(w), inodeOf(w, "new/sub/f1", true)
			w.Review("apply", "--all")
			if moved := inodeOf(w, "new/sub/f1", false) == inode; moved != c.moved {
				t.Errorf("moved: %v", moved)
			}
			w.WantWaiting()
			e2e.WantText(t, w.Sh(`cat ~/new/link ~/new/sub/f70; find ~/new -type p -o -type f -perm /6000; getfattr -Rhm overlay ~/new`), "1\n70")
			w.Review("undo")
			e2e.SameTree(t, "the real home after undo", before, realTree(w))
			if !strings.Contains(c.run, "4755") {
				e2e.SameTree(t, "the layer after undo", waiting, layerTree(w))
			}
			w.Sh("chmod -R u+rwX ~")
		})
	}
}

func TestUndoJudgesAMovedTreeFileByFile(t *testing.T) {
	t.Parallel()
	w := e2e.NewLayeredWorld(t, "overlay")
	before := realTree(w)
	w.In(e2e.LayerSpace, e2e.FillTree+"fill new"+e2e.AtRest)
	waiting := layerTree(w)
	w.Review("apply", "--all")
	for _, edit := range []struct{ do, back, named string }{
		{"cp -p sub/f7 ~/t; echo 8 >sub/f7; touch -r ~/t sub/f7; rm ~/t", "echo 7 >sub/f7", "~/new/sub/f7"},
		{"echo mine >mine", "rm mine", "~/new/mine"},
		{"mv sub/f9 ~/f9", "mv ~/f9 sub/f9", "~/new/sub/f9"},
		{"ln -sfn sub/f2 link", "ln -sfn sub/f1 link", "~/new/link"},
	} {
		w.Sh("cd ~/new; " + edit.do)
		edited := realTree(w)
		e2e.WantMentions(t, w.Exits(9, "home", e2e.LayerSpace, "undo").Stderr, "you have changed "+edit.named+" since")
		e2e.SameTree(t, "the real home", edited, realTree(w))
		w.Sh("cd ~/new; " + edit.back)
	}
	// No run may come to write to a name of the user's.
	w.Sh("ln ~/new/sub/f3 kept")
	w.Review("undo")
	e2e.SameTree(t, "the real home after undo", before, realTree(w))
	e2e.SameTree(t, "the layer after undo", waiting, layerTree(w))
	w.In(e2e.LayerSpace, "echo run >~/new/sub/f3")
	e2e.WantText(t, w.Sh("cat kept"), "3")
}

func TestUndoOfAMovedTreeKeepsALaterChange(t *testing.T) {
	t.Parallel()
	w := e2e.NewLayeredWorld(t, "overlay")
	w.In(e2e.LayerSpace, e2e.FillTree+"fill new"+e2e.AtRest)
	w.Review("apply", "--all")
	w.In(e2e.LayerSpace, "echo later >~/new/sub/f5")
	w.Review("undo")
	e2e.WantText(t, w.Sh("ls ~")+w.In(e2e.LayerSpace, "cat ~/new/sub/f5 ~/new/sub/f6"), "later\n6")
}

func TestALaunchListsOnlyWhatRunsChangedInAWaitingTree(t *testing.T) {
	e2e.Need(t, "strace")
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, _ string) {
		w.In(e2e.LayerSpace, e2e.FillTree+"fill new/a; fill new/b"+e2e.AtRest)
		listed := func(script string) string {
			return w.Sh(fmt.Sprintf(`strace -fye getdents64 -o calls quarters exec %s -- sh -c '%s'
				grep -o 'home/new[^>]*' calls | sort -u`, e2e.LayerSpace, script))
		}
		e2e.WantText(t, listed("true"), "")
		e2e.WantText(t, listed("echo x >~/new/b/more"), "home/new\nhome/new/b")
		w.In(e2e.LayerSpace, "echo rewritten >~/new/a/sub/f1")
		e2e.WantMentions(t, w.Review("list"), "143 files")
		e2e.WantMentions(t, w.Review("list", "--json"), "echo rewritten")
	})
}
