package journal

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/platform/disk"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// committed stages a replacement of home/rc, a new tree and a deletion, and stops as a kill would.
func committed(t testing.TB) (home string, j *Journal) {
	home = t.TempDir()
	j = &Journal{path: t.TempDir() + "/journal.json", Committed: true}
	file := &Node{Mode: 0o600}
	for name, to := range map[string]*Node{"rc": file, "old": nil} {
		must(t, os.WriteFile(home+"/"+name, []byte("old"), 0o600))
		info, err := os.Lstat(home + "/" + name)
		must(t, err)
		j.Steps = append(j.Steps, Step{Path: statefile.Name(home + "/" + name), From: file, To: to, Seen: disk.StampOf(info)})
	}
	j.Steps = append(j.Steps, Step{Path: statefile.Name(home + "/tree"), To: &Node{Mode: fs.ModeDir | 0o700}}, Step{Path: statefile.Name(home + "/tree/a"), To: file})
	must(t, j.layOut(home))
	must(t, j.stage(t.Context(), Plan{Write: func(_ int, path string) error { return os.WriteFile(path, []byte("new"), 0o600) }}))
	must(t, j.save())
	return home, j
}

func TestAStepWhoseStagedFileWasDeletedIsNotDone(t *testing.T) {
	_, j := committed(t)
	must(t, os.RemoveAll(j.roomsDir()))
	j, err := Resume(j.path)
	must(t, err)
	for _, step := range j.Steps {
		if step.Skipped != (step.To != nil) {
			t.Errorf("%s: skipped is %v", step.Path, step.Skipped)
		}
	}
}

func TestACommitIsFinishedInASpaceThatWasRenamed(t *testing.T) {
	home, j := committed(t)
	renamed := t.TempDir() + "/renamed"
	must(t, os.Rename(filepath.Dir(j.path), renamed))
	_, err := Resume(renamed + "/journal.json")
	must(t, err)
	for _, name := range []string{"rc", "tree/a"} {
		if got, err := os.ReadFile(home + "/" + name); string(got) != "new" {
			t.Errorf("%s holds %q: %v", name, got, err)
		}
	}
}

func TestAnAlteredValueIsNoticed(t *testing.T) {
	_, j := committed(t)
	text, err := os.ReadFile(j.path)
	must(t, err)
	must(t, os.WriteFile(j.path, []byte(strings.Replace(string(text), `"mode":384`, `"mode":383`, 1)), 0o600))
	if _, err := Resume(j.path); !fault.Is(err, fault.CorruptState) {
		t.Errorf("got %v", err)
	}
}

// The input is a journal with no checksum, in which ~/ stands for the home.
func FuzzResume(f *testing.F) {
	const step = `{"version":1,"committed":true,"steps":[{"path":"~/`
	for _, seed := range []string{
		`mine","from":{"mode":384}}]}`, `dir","from":{"mode":2147484096}}]}`,
		`mine","to":{"mode":384},"staged":"~/.quarters-staged-a"}]}`,
		`mine","from":{"mode":384},"to":{"mode":384},"staged":"~/.quarters-staged-a"}]}`,
		`dir","from":{"mode":2147484096},"to":{"mode":384},"staged":"~/.quarters-staged-a"}]}`,
		`new","to":{"mode":384},"staged":"~/dir"}],"committed":false}`,
		`dir/new","to":{"mode":384},"staged":"~/.quarters-staged-a/../dir"}],"opened":[{"path":"~/dir","from":{"mode":2147484096}}]}`,
	} {
		f.Add(step + seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		home, path := t.TempDir(), t.TempDir()+"/journal.json"
		text = strings.ReplaceAll(text, "~/", home+"/")
		var parsed Journal
		_ = statefile.Parse(path, []byte(text), formatVersion, &parsed)
		for _, room := range parsed.Rooms {
			parsed.Steps = append(parsed.Steps, Step{Path: room})
		}
		for _, step := range append(parsed.Steps, parsed.Opened...) {
			if step.Path.IsAbs() && !disk.Within(string(step.Path), home) {
				t.Skip("it names a path outside the test's home")
			}
		}
		must(t, os.Mkdir(home+"/dir", 0o700))
		for _, name := range []string{"mine", "dir/mine", stagingPrefix + "a"} {
			must(t, os.WriteFile(home+"/"+name, []byte(name), 0o600))
		}
		must(t, os.WriteFile(path, []byte(text), 0o600))
		_, _ = Resume(path)
		must(t, errors.Join(os.Chmod(home, 0o700), os.Chmod(home+"/dir", 0o700)))
		for _, name := range []string{"mine", "dir/mine"} {
			if got, err := os.ReadFile(home + "/" + name); string(got) != name {
				t.Errorf("%s holds %q: %v", name, got, err)
			}
		}
	})
}
