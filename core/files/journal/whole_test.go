package journal

import (
	"io/fs"
	"os"
	"testing"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/platform/disk"
)

var directory = &Node{Mode: fs.ModeDir | 0o700}

// killedAtCommit stages steps, and stops as a kill would once they are committed.
func killedAtCommit(t *testing.T, home string, steps ...Step) (path string) {
	j := &Journal{path: t.TempDir() + "/journal.json", Committed: true, Steps: steps}
	must(t, j.layOut(home))
	must(t, j.stage(t.Context(), Plan{}))
	must(t, j.save())
	return j.path
}

func treeAt(t *testing.T, dir string) statefile.Name {
	must(t, os.MkdirAll(dir+"/sub", 0o700))
	must(t, os.WriteFile(dir+"/sub/file", nil, 0o600))
	return statefile.Name(dir)
}

func TestAWholeDirectoryThatCannotArriveGoesBack(t *testing.T) {
	home, outside := t.TempDir(), treeAt(t, t.TempDir()+"/tree")
	path := killedAtCommit(t, home, Step{Path: statefile.Name(home + "/new"), To: directory},
		Step{Path: statefile.Name(home + "/new/tree"), To: directory, Whole: &Whole{Outside: outside}})
	must(t, os.WriteFile(home+"/new", []byte("the user's"), 0o600))
	for range 2 {
		j, err := Resume(path)
		must(t, err)
		if left, _ := os.ReadDir(home); !j.Steps[1].Skipped || len(left) != 1 || !disk.Exists(string(outside)+"/sub/file") {
			t.Fatalf("the steps are %+v, and the home holds %v", j.Steps, left)
		}
	}
}

func TestAWholeDirectoryLeavesOnlyAsItWasSeen(t *testing.T) {
	for _, edited := range []bool{false, true} {
		home, outside := t.TempDir(), t.TempDir()+"/tree"
		dir := treeAt(t, home+"/tree")
		seen, err := Fingerprint(string(dir))
		must(t, err)
		path := killedAtCommit(t, home, Step{Path: dir, From: directory, Whole: &Whole{Outside: statefile.Name(outside), Seen: seen}})
		if edited {
			must(t, os.WriteFile(home+"/tree/sub/file", []byte("the user's"), 0o600))
		}
		j, err := Resume(path)
		must(t, err)
		if j.Steps[0].Skipped != edited || disk.Exists(home+"/tree/sub/file") != edited || disk.Exists(outside+"/sub/file") == edited {
			t.Errorf("edited is %v, and the step is %+v", edited, j.Steps[0])
		}
	}
}
