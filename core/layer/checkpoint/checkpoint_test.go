package checkpoint_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/layertest"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/space/spacetest"
	"example.com/quarters/platform/proc/proctest"
)

type files = spacetest.Files

// saver makes checkpoints of one home.
type saver struct {
	layertest.Fixture
	x checkpoint.Context
	t *testing.T
}

func newSaver(t *testing.T, home files, variables ...string) saver {
	s := saver{Fixture: layertest.New(t, settings.Links, home, variables...), t: t}
	s.With(func(l *layer.Layer) {
		var err error
		s.x, err = runs.Checkpoints(l)
		spacetest.Must(t, err)
	})
	return s
}

func (s saver) save(saving checkpoint.Saving) checkpoint.Checkpoint {
	s.t.Helper()
	c, err := s.x.Save(s.t.Context(), saving)
	spacetest.Must(s.t, err)
	return checkpoint.Load(s.Space, c.Number)
}

// wantSaved checks the files and links of a tree, and what it names as left out.
func (s saver) wantSaved(c checkpoint.Checkpoint, i int, saved, leftOut string) {
	s.t.Helper()
	var got, gotLeft []string
	spacetest.Must(s.t, s.x.EachEntry(c, c.Trees[i], func(e *tree.Entry) {
		if e.IsLeaf() {
			got = append(got, e.Path)
		}
	}))
	for _, note := range c.Trees[i].LeftOut {
		gotLeft = append(gotLeft, string(note.Path))
	}
	if !slices.Equal(got, strings.Fields(saved)) || !slices.Equal(gotLeft, strings.Fields(leftOut)) {
		s.t.Errorf("saved %q and left out %q; want %s, and %s", got, gotLeft, saved, leftOut)
	}
}

func (s saver) wantDifferences(c checkpoint.Checkpoint, want ...string) {
	s.t.Helper()
	changed, err := s.x.Compare(s.t.Context(), c)
	var got []string
	for _, tree := range changed {
		for _, d := range tree.Differences {
			got = append(got, d.Path)
		}
	}
	if err != nil || !slices.Equal(got, want) {
		s.t.Errorf("%q differ, %v; want %q", got, err, want)
	}
}

func TestWhatCanBeMadeAgainIsLeftOutAndNamed(t *testing.T) {
	s := newSaver(t, files{
		"app/.env": "", "app/pyvenv.cfg": "", "app/link": "-> ../other", "other/a": "", "app/src/target/a.go": "", "app/target/debug/a": "",
		"app/web/node_modules/a": "", "app/venv/pyvenv.cfg": "", "app/cache/CACHEDIR.TAG": "", "app/lib/.git/refs/heads/node_modules/a": "",
		".claude/hooks/CACHEDIR.TAG": "",
	})
	before := spacetest.Read(t, s.Home+"/app")
	c := s.save(s.Saving(checkpoint.Launch))
	s.wantSaved(c, 0, ".env lib/.git/refs/heads/node_modules/a link pyvenv.cfg src/target/a.go", "cache target venv web/node_modules")
	s.wantSaved(c, 1, "hooks/CACHEDIR.TAG", "")
	spacetest.WantTree(t, s.Home+"/app", before)
}

func TestTheSettingsLeaveOutMoreButNothingThatRunsCode(t *testing.T) {
	s := newSaver(t, files{
		"app/a/b.iso": "", "app/data/raw/a": "", "app/a/data/raw/a": "", "app/big/a": "", "app/.git/hooks/a.iso": "", "app/.git/objects/a": "",
		".claude/hooks/a.iso": "", ".claude/projects/a.iso": "", ".claude/projects/chat": "",
	})
	saving := s.Saving(checkpoint.Launch)
	saving.Skip = []string{"*.iso", "data/raw/", "~/app/big", ".git"}
	c := s.save(saving)
	s.wantSaved(c, 0, ".git/hooks/a.iso .git/objects/a a/data/raw/a", "a/b.iso big data/raw")
	s.wantSaved(c, 1, "hooks/a.iso projects/chat", "projects/a.iso")

	saving.Skip, saving.Off = nil, true
	c = s.save(saving)
	s.wantSaved(c, 0, ".git/hooks/a.iso", "")
	s.wantSaved(c, 1, "hooks/a.iso", "")
}

func TestGitSaysWhatOnlyLooksAsIfItCouldBeLeftOut(t *testing.T) {
	proctest.Need(t, "git")
	s := newSaver(t, files{
		"app/.gitignore": "*.iso\n/target\n", "app/a.iso": "", "app/large": "", "app/small.iso": "", "app/target/a": "",
		"app/node_modules/patched": "", "app/web/node_modules/a": "",
	}, "PATH="+os.Getenv("PATH"))
	for _, args := range [][]string{{"init"}, {"add", "node_modules"}} {
		spacetest.Must(t, gitdir.Git{Host: s.Store.Host, Top: s.Home + "/app"}.Command(t.Context(), nil, nil, args...).Run())
	}
	for _, name := range []string{"a.iso", "large"} {
		spacetest.Must(t, os.Truncate(s.Home+"/app/"+name, checkpoint.LargestIgnored+1))
	}
	c := s.save(s.Saving(checkpoint.Launch))
	layertest.Change(t, s.Home+"/app", files{"a.iso": "x", "large": "x", "small.iso": "x", "target/a": "x", "node_modules/patched": "x", "web/node_modules/a": "x"})
	s.wantDifferences(c, "large", "node_modules/patched", "small.iso", "target/a")
}

func TestADatabaseIsSavedWithItsLogOrNotAtAll(t *testing.T) {
	const database = "SQLite format 3\x00"
	s := newSaver(t, files{
		"app/whole": database, "app/whole-wal": "", "app/torn": database, "app/torn-wal": "", "app/torn-shm": "",
		"app/travel": "prose", "app/travel-journal": "prose",
	})
	saving := s.Saving(checkpoint.Launch)
	saving.Skip = []string{"torn-wal", "travel-journal"}
	c := s.save(saving)
	layertest.Change(t, s.Home+"/app", files{"whole": "x", "whole-wal": "x", "torn": "x", "torn-shm": "x", "travel": "x"})
	s.wantDifferences(c, "travel", "whole", "whole-wal")
}

func TestARunCannotTakeWhatWasSavedOutOfSight(t *testing.T) {
	s := newSaver(t, files{"app/src/a": "a", "app/src/b": "b"})
	c := s.save(s.Saving(checkpoint.Launch))
	layertest.Change(t, s.Home+"/app", files{"src/a": "A", "src/b": "b", "src/CACHEDIR.TAG": "", "node_modules/a": ""})
	s.wantDifferences(c, "src/CACHEDIR.TAG", "src/a")

	layertest.Change(t, s.Home, files{"app": "-> " + s.Outside})
	_, err := s.x.Compare(t.Context(), c)
	spacetest.WantFault(t, err, fault.Conflict, "now leads through a link")
}

func TestAnIntervalIsSavedOnlyAfterAChange(t *testing.T) {
	s := newSaver(t, files{"app/a": "a"})
	first := s.save(s.Saving(checkpoint.Launch))
	unchanged := s.save(first.Another(checkpoint.Interval))
	layertest.Change(t, s.Home, files{"app/a": "b"})
	if changed := s.save(first.Another(checkpoint.Interval)); unchanged.Number != 0 || changed.Number != 2 {
		t.Errorf("the numbers are %d and %d, want 0 and 2", unchanged.Number, changed.Number)
	}
}

func TestPruningKeepsWhatIsWorthMost(t *testing.T) {
	const going, unique, idle, firstInterval = 1, 2, 20, 37
	s := newSaver(t, files{"app/a": "of the first run"})
	first := s.save(s.Saving(checkpoint.Launch))
	layertest.Change(t, s.Home, files{"app/a": "of a dropped run"})
	s.save(s.Saving(checkpoint.Launch))
	layertest.Change(t, s.Home, files{"app/a": "of the rest"})
	c := s.save(s.Saving(checkpoint.Launch))
	for c.Number <= checkpoint.Most {
		spacetest.Must(t, checkpoint.Prune(s.Space, func(checkpoint.Checkpoint) bool { return false }))
		c.Number++
		c.Kind, c.Idle = checkpoint.Launch, c.Number == idle
		if c.Number >= firstInterval && c.Number <= checkpoint.Most {
			c.Kind = checkpoint.Interval
		}
		spacetest.Must(t, c.Rewrite(s.Space))
	}
	spacetest.Must(t, checkpoint.Prune(s.Space, func(c checkpoint.Checkpoint) bool { return c.Number == going }))

	var dropped []int
	for number := 1; number <= c.Number; number++ {
		if fault.Is(checkpoint.Load(s.Space, number).Damage, fault.NotFound) {
			dropped = append(dropped, number)
		}
	}
	if want := []int{unique, 3, 4, 5, 6, 7, idle, firstInterval, 38, 39, 40}; !slices.Equal(dropped, want) {
		t.Errorf("%d were dropped, want %d", dropped, want)
	}
	if stored := fmt.Sprint(spacetest.Read(t, checkpoint.Dir(s.Space))); strings.Contains(stored, "of a dropped run") || !strings.Contains(stored, "of the first run") {
		t.Error("the contents that are kept are not those of the checkpoints that are")
	}
	s.wantDifferences(first, "a")
}

func TestWhatKeepsADirectoryFromBeingAProject(t *testing.T) {
	home := spacetest.New(t, files{
		"plain/a": "", "plain/node_modules/a/.git/": "", "plain/link": "-> ../code", "code/a/b/.git/": "",
		"bare/a/HEAD": "", "bare/a/objects/": "", "bare/a/refs/": "",
	}).Home
	const others = "is no git work tree, and holds other repositories"
	for dir, want := range map[string]string{"plain": "", "code": others, "bare": others} {
		if got := checkpoint.Obstacle(home + "/" + dir); got != want {
			t.Errorf("%s: got %q, want %q", dir, got, want)
		}
	}
}
