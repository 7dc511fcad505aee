package planted_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/layertest"
	"example.com/quarters/core/layer/planted"
	"example.com/quarters/core/space/settings"
	"example.com/quarters/core/space/spacetest"
	"example.com/quarters/platform/sandbox"
)

type files = spacetest.Files

const (
	absent = spacetest.Absent
	config = "[core]\n\trepositoryformatversion = 0\n"
)

// withRepositories adds git directories to a home.
func withRepositories(home files, dirs ...string) files {
	for _, dir := range dirs {
		maps.Copy(home, files{dir + "/HEAD": "", dir + "/objects/": "", dir + "/refs/": "", dir + "/hooks/": "", dir + "/config": config})
	}
	return home
}

func wantEdits(t *testing.T, f layertest.Fixture, want ...string) {
	t.Helper()
	f.With(func(l *layer.Layer) {
		edits, err := planted.Edits(t.Context(), l, nil)
		var got []string
		for _, e := range edits {
			got = append(got, fmt.Sprintf("%s added=%t deleted=%t", e.Path[len(f.Home)+1:], e.Added, e.Deleted))
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	})
}

// settle reverts or accepts some paths of the home.
func settle(t *testing.T, f layertest.Fixture, how func(*layer.Layer, []string) error, rels ...string) {
	t.Helper()
	for i := range rels {
		rels[i] = f.Home + "/" + rels[i]
	}
	f.With(func(l *layer.Layer) { spacetest.Must(t, how(l, rels)) })
}

func wantJSON(t *testing.T, dir, name, want string) {
	t.Helper()
	if got := strings.Join(strings.Fields(spacetest.Read(t, dir)[name]), ""); got != want {
		t.Errorf("%s is %s, want %s", name, got, want)
	}
}

func TestWhatARunDoesToAnAgentsCodeIsReportedUntilItIsDealtWith(t *testing.T) {
	f := layertest.New(t, settings.Links, files{".claude/settings.json": `{"model":"a"}`, ".claude/hooks/check": "check", ".codex/config.toml": ""})
	layertest.Change(t, f.Home, files{".codex/config.toml": `notify = ["the user's own"]`})
	f.Run(files{".claude/.credentials.json": `{"token":"newer"}`, ".claude/projects/chat": "transcript", ".claude/settings.json": `{"model":"b"}`})
	wantEdits(t, f)

	f.Run(files{".claude/settings.json": `{"model":"b","env":1}`})
	f.Run(files{
		".claude/settings.json": `{"model":"c","env":22}`,
		".claude/hooks/check":   absent, ".claude/hooks/new": "new", ".claude/commands/good": "good",
	})
	f.Run(nil)
	settle(t, f, planted.Accept, ".claude/commands/good")
	wantEdits(t, f, ".claude/hooks/check added=false deleted=true", ".claude/hooks/new added=true deleted=false", ".claude/settings.json added=false deleted=false")

	settle(t, f, planted.Revert, ".claude/hooks/check", ".claude/hooks/new", ".claude/settings.json")
	wantEdits(t, f)
	spacetest.WantFiles(t, f.Home+"/.claude", files{"hooks/check": "check", "hooks/new": absent, "commands/good": "good", "projects/chat": "transcript"})
	wantJSON(t, f.Home, ".claude/settings.json", `{"model":"c"}`)
}

func TestALoginGoesHomeWhileItsServersWait(t *testing.T) {
	layertest.OnEachBackend(t, files{"app/": "", ".claude.json": `{"token":"old"}`}, func(t *testing.T, f layertest.Fixture) {
		f.Write(files{".claude.json": `{"token":"newest","mcpServers":{"x":{}}}`})
		f.Run(nil)
		wantJSON(t, f.Home, ".claude.json", `{"token":"newest"}`)
		wantJSON(t, f.Space.Home(), ".claude.json", `{"token":"newest","mcpServers":{"x":{}}}`)
		f.WantWaiting("~.claude.json")
	})
}

func TestARevertOfGitsConfigKeepsItsHarmlessKeys(t *testing.T) {
	const harmless = "[pull]\n\tff = only\n"
	f := layertest.New(t, settings.Links, withRepositories(files{}, "app/.git", "app/modules/lib/.git"))
	f.Run(files{"app/.git/config": config + "\tfsmonitor = x\n" + harmless, "app/modules/lib/.git/config": config + "\tworktree = /\n"})
	wantEdits(t, f, "app/.git/config added=false deleted=false", "app/modules/lib/.git/config added=false deleted=false")
	settle(t, f, planted.Revert, "app/.git/config")
	spacetest.WantFiles(t, f.Home, files{"app/.git/config": config + harmless})

	layertest.Change(t, f.Home, files{"app/modules/lib/.git/config": config})
	wantEdits(t, f)
}

func TestWhatNoMountCoveredIsMovedToReview(t *testing.T) {
	f := layertest.New(t, settings.Overlay, withRepositories(files{".claude/CLAUDE.md": "mine"}, "app/.git", "app/.git/modules/hooks"))
	waits := files{
		"app/.git/commondir": "x", "app/.git/hooks/pre-push": "-> x", "app/.git/config": config + "\tpager = x\n\teol = lf\n",
		".claude/CLAUDE.md": "the run's", ".claude/skills/a/SKILL.md": "skill",
	}
	arrives := withRepositories(files{
		"app/.git/worktrees/a/commondir": "../..\n", "app/.git/modules/hooks/objects/ab/cd": "commit", "app/.envrc": "x", ".claude/projects/chat": "chat",
	}, "app/new/.git")
	first := f.Begin()
	layertest.Change(t, f.Home, waits)
	layertest.Change(t, f.Home, arrives)
	if done := f.End(first); len(done.Moved) != len(waits) || len(done.InEffect) > 0 {
		t.Errorf("moved %q, and left %q in effect", done.Moved, done.InEffect)
	}
	spacetest.WantFiles(t, f.Space.Home(), waits)
	spacetest.WantFiles(t, f.Home, arrives)
	spacetest.WantFiles(t, f.Home, files{
		"app/.git/commondir": absent, "app/.git/hooks/pre-push": absent, "app/.git/config": config + "\teol = lf\n",
		".claude/CLAUDE.md": "mine", ".claude/skills": absent,
	})
	f.WantWaiting(`+app/.git/commondir +app/.git/hooks/pre-push ~app/.git/config
		~.claude/CLAUDE.md +.claude/skills +.claude/skills/a +.claude/skills/a/SKILL.md`)
}

func TestAChangeBelowACoverIsTheUsersOwn(t *testing.T) {
	f := layertest.New(t, settings.Overlay, withRepositories(files{}, "app/.git"))
	first, hook := f.Begin(), files{"app/.git/hooks/pre-commit": "the user's"}
	layertest.Change(t, f.Home, hook)
	f.With(func(l *layer.Layer) {
		first.Guard = planted.NewGuard(l, []sandbox.Cover{{At: f.Home + "/app/.git/hooks"}})
	})
	f.End(first)
	spacetest.WantFiles(t, f.Home, hook)
	f.WantWaiting("")
	wantEdits(t, f)
}

func TestWhatRunsCodeAndCanBeWrittenIsCovered(t *testing.T) {
	home := withRepositories(files{".claude/settings.json": "{}", ".claude/hooks/a": "a", ".claude/projects/chat": ""}, "app/.git", "app/.git/modules/a", "app/shut/.git")
	f := layertest.New(t, settings.Overlay, home)
	plan := sandbox.Plan{
		View:   &sandbox.View{At: f.Home, Overlay: &sandbox.Overlay{}},
		Policy: sandbox.Policy{Write: []string{f.Home + "/app", f.Home + "/.claude"}, NoWrite: []string{f.Home + "/app/shut"}},
	}
	first := checkpoint.Load(f.Space, f.Begin().Checkpoint)
	f.With(func(l *layer.Layer) {
		_, err := l.Home()
		spacetest.Must(t, err)
		spacetest.Must(t, planted.Hold(l, first.Trees, &plan))
		first.Covered = planted.NewGuard(l, plan.Covers()).Covered()
	})
	var got []string
	for _, held := range plan.View.Overlay.Held {
		got = append(got, strings.TrimPrefix(held.Path, f.Home+"/"))
	}
	want := strings.Fields(".claude/hooks .claude/settings.json app/.git/config app/.git/hooks app/.git/modules/a/config app/.git/modules/a/hooks")
	if !slices.Equal(got, want) {
		t.Errorf("%q are covered, want %q", got, want)
	}

	spacetest.Must(t, os.Rename(f.Home+"/app/.git/hooks", f.Outside+"/hooks"))
	spacetest.Write(t, f.Home, files{"app/.git/hooks/": ""})
	still := planted.StillCovered(first.Covered)
	for _, rel := range want {
		if still[f.Home+"/"+rel] == (rel == "app/.git/hooks") {
			t.Errorf("%s is still covered: %t", rel, still[f.Home+"/"+rel])
		}
	}
}
