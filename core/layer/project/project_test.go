package project_test

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/layertest"
	"example.com/quarters/core/layer/project"
	"example.com/quarters/core/space/spacetest"
)

type files = spacetest.Files

const absent = spacetest.Absent

func restore(t *testing.T, f layertest.Fixture, dir string, paths ...string) (project.Result, error) {
	return project.Restore(t.Context(), f.Store, f.Space, project.Selection{Choice: project.Choice{Dir: f.Home + "/" + dir}, Paths: paths}, nil)
}

func mustRestore(t *testing.T, f layertest.Fixture, paths ...string) project.Result {
	t.Helper()
	result, err := restore(t, f, "app", paths...)
	spacetest.Must(t, err)
	return result
}

func undo(t *testing.T, f layertest.Fixture) error {
	_, err := project.Undo(t.Context(), f.Store, f.Space, f.Home+"/app", nil)
	return err
}

func wantRows(t *testing.T, f layertest.Fixture, want ...string) *project.Changes {
	t.Helper()
	changes, err := project.Open(t.Context(), f.Store, f.Space, project.Choice{})
	spacetest.Must(t, err)
	var got []string
	for _, row := range changes.Rows {
		got = append(got, strings.Join(append([]string{row.Action.Sign() + " " + row.Path}, row.Notes...), ": "))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the rows are\n%q, want\n%q", got, want)
	}
	return changes
}

func TestWhatRunsOnOpeningComesFirstAndAnAgentIsOneRow(t *testing.T) {
	f := layertest.New(t, settings.Links, files{
		"app/a": "a", "app/old/b": "b", "app/.git/HEAD": "", "app/.git/objects/": "", "app/.git/refs/heads/wip": "1",
		"app/.git/config": "[core]\nhooksPath = ci\n", "app/ci/": "", ".claude/projects/chat.jsonl": "1\n2\n",
	})
	done := f.Run(files{
		"app/a": "changed", "app/old": absent, "app/.git/refs/heads/wip": absent, "app/ci/pre-commit": "x",
		"app/new/.envrc": "x", "app/new/.git/HEAD": "x", ".claude/projects/chat.jsonl": "1\n",
	})
	wantRows(t, f,
		"+ ~/app/ci/pre-commit: runs when the project is opened", "+ ~/app/new/.envrc: runs when the project is opened",
		"+ ~/app/new/.git: a new repository, whose hooks and config run when git is used in it", "- ~/app/.git/refs/heads/wip: branch wip lost", "- ~/app/old",
		"~ ~/.claude: an agent's data: 1 file deleted or overwritten", "~ ~/app/a", "+ ~/app/new",
	)
	f.With(func(l *layer.Layer) {
		line := project.Closing(t.Context(), l, done.Checkpoint, done.Changed)
		for _, want := range []string{"4 files in ~/app, 2 that git cannot bring back", "(branch wip lost)", "~/app/new/.envrc", "~/.claude, with 1 file"} {
			if !strings.Contains(line, want) {
				t.Errorf("%q lacks %q", line, want)
			}
		}
	})
}

func TestRefsThatCannotBeReadAreNotSaidToBeSafe(t *testing.T) {
	f := layertest.New(t, settings.Links, files{"app/.git/HEAD": "", "app/.git/objects/": "", "app/.git/refs/": "", "app/.git/reftable/tables.list": "1"})
	f.Run(files{"app/.git/reftable/tables.list": "22"})
	wantRows(t, f, "~ ~/app/.git/reftable/tables.list: its reftable has changed, so branches or stashes may have too")
}

func TestARunThatChangesNothingIsNotTheLastRun(t *testing.T) {
	f := layertest.New(t, settings.Links, files{"app/a": "a", ".claude/projects/chat.jsonl": "1\n"})
	_, err := restore(t, f, "app")
	spacetest.WantFault(t, err, fault.NotFound, "no checkpoint of a run that changed anything")
	f.Run(files{"app/a": absent})
	f.Run(nil)
	f.Run(files{".claude/projects/chat.jsonl": "1\n2\n"})
	wantRows(t, f, "- ~/app/a")
	f.Run(files{"app/b": "b", ".claude/projects/chat.jsonl": "1\n2\n3\n"})
	wantRows(t, f, "~ ~/.claude: an agent's data, with nothing to bring back", "+ ~/app/b")
}

func TestOnlyLossesOfAnAgentComeBack(t *testing.T) {
	f := layertest.New(t, settings.Links, files{".claude/.credentials.json": "old token", ".claude/projects/cut": "one two", ".claude/projects/gone": "gone", ".claude/projects/grown": "1"})
	f.Run(files{".claude/.credentials.json": "new", ".claude/projects/cut": "one", ".claude/projects/gone": absent, ".claude/projects/grown": "12", ".claude/projects/new": "new"})
	mustRestore(t, f)
	spacetest.WantTree(t, f.Home+"/.claude", files{".credentials.json": "new", "projects/cut": "one two", "projects/gone": "gone", "projects/grown": "12", "projects/new": "new"})
}

func TestWhatIsNotAnAgentsDataIsMarkedAndFlaggedAndGoesBackByItsKeys(t *testing.T) {
	f := layertest.New(t, settings.Links, files{".claude/settings.json": `{"model": "one"}`, ".claude/CLAUDE.md": "mine"})
	f.Run(files{".claude/settings.json": `{"model": "two", "hooks": "evil"}`, ".claude/never-seen": "evil", ".claude/debug/log": "noise"})
	const note = ": is not known as data, so the agent may run it or act on it"
	wantRows(t, f, "+ ~/.claude/never-seen"+note, "~ ~/.claude/settings.json"+note, "~ ~/.claude: an agent's data, with nothing to bring back")
	if result := mustRestore(t, f); len(result.Restored) > 0 || len(result.Left) != 2 {
		t.Errorf("all was restored: %+v", result)
	}
	mustRestore(t, f, "~/.claude/settings.json", "~/.claude/never-seen")
	if got := spacetest.Read(t, f.Home+"/.claude"); strings.Contains(fmt.Sprint(got), "evil") || !strings.Contains(got["settings.json"], "two") {
		t.Errorf("it holds %q", got)
	}
}

func TestAConfigThatCouldNotBeHeldLosesOnlyTheRunsKeys(t *testing.T) {
	const config = "[core]\n\trepositoryformatversion = 0\n"
	f := layertest.New(t, settings.Links, files{"app/.git/HEAD": "", "app/.git/objects/": "", "app/.git/refs/": "", "app/.git/config": config})
	const byRun = config + "\tpager = evil\n[pull]\n\trebase = true\n"
	f.Run(files{"app/.git/config": byRun, "app/.git/commondir": "../other\n", "app/.git/hooks/pre-push": "evil", "app/.git/worktrees/a/commondir": "../..\n"})
	spacetest.Write(t, f.Home, files{"app/.git/config": byRun + "[alias]\n\tst = status\n"})
	wantRows(t, f,
		"+ ~/app/.git/commondir: makes git use another repository's hooks and config", "~ ~/app/.git/config: has keys that can run code, or redirect a push",
		"+ ~/app/.git/hooks/pre-push: a hook, which git runs", "+ ~/app/.git/hooks",
	)
	mustRestore(t, f)
	spacetest.WantFiles(t, f.Home+"/app/.git", files{"config": config + "[pull]\n\trebase = true\n[alias]\n\tst = status\n", "commondir": absent, "hooks": absent})

	f.Run(files{"app/.git/config": byRun})
	spacetest.Write(t, f.Home, files{"app/.git/config": strings.Replace(byRun, "evil", "less", 1)})
	_, err := restore(t, f, "app")
	spacetest.WantFault(t, err, fault.Conflict, "~/app/.git/config changed both during the run and since")
}

func TestARunThatWasStoredWithNoEndRestoresAllSinceItsStart(t *testing.T) {
	f := layertest.New(t, settings.Links, files{"app/a": "a"})
	first := f.Run(files{"app/a": "the run's"}).Checkpoint
	first.EndNumber = 0
	spacetest.Must(t, first.Rewrite(f.Space))
	layertest.Change(t, f.Home, files{"app/a": "later", "app/b": "later"})
	mustRestore(t, f)
	spacetest.WantTree(t, f.Home+"/app", files{"a": "a"})
}

func TestADiffShowsNoSecret(t *testing.T) {
	const token = "ghp_0123456789abcdefghijABCDEFGHIJ012345"
	f := layertest.New(t, settings.Links, files{"app/.env": "GITHUB_TOKEN=" + token + "\n"})
	f.Run(files{"app/.env": absent})
	changes := wantRows(t, f, "- ~/app/.env")
	diff, err := changes.Diff(t.Context(), changes.Rows[0])
	if shown := fmt.Sprint(diff); err != nil || !strings.Contains(shown, "GITHUB_TOKEN=") || strings.Contains(shown, token) {
		t.Errorf("got %s, %v", shown, err)
	}
}

func TestWhatAPathNames(t *testing.T) {
	before := files{"app/a": "1", "app/sub/b": "1", "app/calm/a": "1"}
	for _, c := range []struct{ dir, path, restored string }{
		{"app/sub", "b", "app/sub/b"}, {"app/sub", ".", "app/sub/b"}, {"app/sub", "../a", "app/a"}, {"app/sub", "a", "app/a"},
		{"", "app/sub", "app/sub/b"}, {"", "sub/b", "app/sub/b"}, {"app/calm", "~/app/a", "app/a"},
		{"app/calm", ".", ""}, {"app/calm", "a", ""}, {"app", "", ""}, {"app", "none", ""},
	} {
		f := layertest.New(t, settings.Links, before)
		want := files{"app/a": "22", "app/sub/b": "22"}
		f.Run(want)
		if _, err := restore(t, f, c.dir, c.path); c.restored == "" {
			spacetest.WantFault(t, err, fault.NotFound, "nothing has changed at "+c.path)
		} else {
			spacetest.Must(t, err)
			want[c.restored] = "1"
		}
		spacetest.WantFiles(t, f.Home, want)
	}
}

func TestARestoreDeletesNothingThatWasLeftOut(t *testing.T) {
	f := layertest.New(t, settings.Links, files{"app/node_modules/a": "a", "app/file": "file"})
	f.Run(files{"app/node_modules/b": "b", "app/new/c": "c", "app/new/node_modules/d": "d", "app/file": absent, "app/file/node_modules/e": "e"})
	var left []string
	for _, row := range mustRestore(t, f).Left {
		left = append(left, row.Path)
	}
	if want := []string{"~/app/file", "~/app/file/node_modules", "~/app/new/node_modules", "~/app/node_modules"}; !slices.Equal(left, want) {
		t.Errorf("left alone: %q", left)
	}
	spacetest.WantTree(t, f.Home+"/app", files{"node_modules/a": "a", "node_modules/b": "b", "new/node_modules/d": "d", "file/node_modules/e": "e"})
}

func TestAProjectThatIsGoneComesBack(t *testing.T) {
	f := layertest.New(t, settings.Links, files{"app/sub/a": "a"})
	f.Run(files{"app": absent})
	mustRestore(t, f)
	spacetest.WantTree(t, f.Home+"/app", files{"sub/a": "a"})
	spacetest.Must(t, undo(t, f))
	spacetest.WantFiles(t, f.Home, files{"app": absent})
}

func TestAnUndoTakesBackTheDirectoriesThatARestoreNeeded(t *testing.T) {
	f := layertest.New(t, settings.Links, files{"app/replaced/a": "a", "app/gone/b": "b"})
	f.Run(files{"app/replaced": "the run's file", "app/gone": absent})
	mustRestore(t, f, "replaced/a", "gone/b")
	spacetest.WantTree(t, f.Home+"/app", files{"replaced/a": "a", "gone/b": "b"})
	spacetest.Must(t, undo(t, f))
	spacetest.WantTree(t, f.Home+"/app", files{"replaced": "the run's file"})
	spacetest.WantFault(t, undo(t, f), fault.NotFound, "nothing has been restored")
}

func TestAnUndoLeavesLaterWorkAlone(t *testing.T) {
	f := layertest.New(t, settings.Links, files{"app/a": "a"})
	f.Run(files{"app/a": "the run's"})
	ended := time.Unix(0, checkpoint.Load(f.Space, mustRestore(t, f).Saved).EndedUnixNS)
	// The file system's clock lags behind the system's.
	for info := fs.FileInfo(nil); info == nil || !info.ModTime().After(ended); info, _ = os.Stat(f.Home + "/app/a") {
		spacetest.Write(t, f.Home, files{"app/a": "the user's"})
	}
	spacetest.WantFault(t, undo(t, f), fault.Conflict, "you have changed ~/app/a since the restore")
	spacetest.WantFiles(t, f.Home, files{"app/a": "the user's"})
}

func TestADamagedCheckpointRestoresNothing(t *testing.T) {
	for why, damage := range map[string]func(path, text string) bool{
		"record":   func(path, _ string) bool { return path == "1.json" },
		"contents": func(_, text string) bool { return text == "precious" },
		"index":    func(_, text string) bool { return strings.Contains(text, "long-name") },
	} {
		t.Run(why, func(t *testing.T) {
			f := layertest.New(t, settings.Links, files{"app/long-name": "precious", "app/b": "b"})
			f.Run(files{"app/long-name": "run", "app/b": absent, "app/new": "new"})
			for path, text := range spacetest.Read(t, checkpoint.Dir(f.Space)) {
				if damage(path, text) {
					layertest.Change(t, checkpoint.Dir(f.Space), files{path: "X" + text[1:]})
				}
			}
			_, err := restore(t, f, "app")
			spacetest.WantFault(t, err, fault.CorruptState, "checkpoint 1 is damaged")
			spacetest.WantTree(t, f.Home+"/app", files{"long-name": "run", "new": "new"})
		})
	}
}

func TestWhatHasMadeWayForAPipeIsListedAndComesBackOnceThatIsGone(t *testing.T) {
	f := layertest.New(t, settings.Links, files{"app/dir/a": "a", "app/b": "b"})
	first := f.Begin()
	layertest.Change(t, f.Home, files{"app/dir": absent, "app/b": absent})
	spacetest.Must(t, syscall.Mkfifo(f.Home+"/app/dir", 0o600))
	f.End(first)
	wantRows(t, f, "- ~/app/b", "- ~/app/dir")
	if left := mustRestore(t, f).Left; len(left) != 1 || left[0].Path != "~/app/dir" {
		t.Errorf("left alone: %+v", left)
	}
	spacetest.Must(t, os.Remove(f.Home+"/app/dir"))
	mustRestore(t, f)
	spacetest.WantTree(t, f.Home+"/app", files{"dir/a": "a", "b": "b"})
}
