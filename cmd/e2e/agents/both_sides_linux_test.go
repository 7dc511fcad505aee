package agents

import (
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestTheScratchOfAnAgentOnTheHostDoesNotShow(t *testing.T) {
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Write(".codex/shell_snapshots/earlier.sh", "declare -x ONLY_ON_HOST=yes")
		w.Write(".claude/settings.json", "{}")
		shell := w.ShellIn(e2e.LayerSpace)
		w.Write(".codex/shell_snapshots/later.sh", "declare -x ONLY_ON_HOST=yes")
		w.Write(".claude/shell-snapshots/first.sh", "alias db='ONLY_ON_HOST=yes psql'")
		e2e.WantText(t, shell.Ask("grep -Rls ONLY_ON_HOST ~/.codex ~/.claude; echo none"), "none")
	})
}

func TestAKeyThatBothSidesChangeIsAConflict(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		const users = `{"permissions":{"allow":[]},"theme":"dark"}`
		w.Sh(`mkdir ~/.claude; echo '{"permissions":{"allow":["rm"]},"theme":"dark"}' >~/.claude/settings.json`)
		w.Said(`sed -i 's/"rm"/"rm","ls"/' ~/.claude/settings.json; git config user.email run@example.com`)
		w.Write(".claude/settings.json", users)
		w.Sh("git config user.email user@example.com")
		w.Said("true")
		for _, path := range []string{"~/.claude/settings.json", "~/code/app/.git/config"} {
			w.Exits(9, "home", e2e.LayerSpace, "apply", path)
		}
		w.WantInHome(".claude/settings.json", users)
		e2e.WantText(t, w.Sh("git config user.email"), "user@example.com")
	})
}

func TestAFileWithAConflictStillFollowsTheUsersOtherKeys(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Said("git config alias.st run; git config pull.rebase true")
		w.Sh("git config alias.st user")
		w.Said("true")
		w.Sh("git config --unset pull.rebase; git config alias.co checkout")
		for range 2 {
			e2e.WantText(t, w.In(e2e.LayerSpace, "git config alias.st; git config alias.co; git config pull.rebase || echo unset"), "run\ncheckout\nunset")
		}
		e2e.WantText(t, w.Sh("git config pull.rebase || echo unset"), "unset")
		w.Exits(9, "home", e2e.LayerSpace, "apply", "--all")
		w.Sh("git config alias.st run")
		w.Said("true")
		w.WantWaiting()
	})
}

func TestOpencodeFindsTheSnapshotsThatItsUndoNeeds(t *testing.T) {
	t.Parallel()
	w := e2e.NewLayeredWorld(t, "overlay")
	w.Write(".local/share/opencode/snapshot/project/HEAD", "saved")
	e2e.WantText(t, w.In(e2e.LayerSpace, "cat ~/.local/share/opencode/snapshot/project/HEAD"), "saved")
}

func TestSettingsThatARunOverwritesWaitWhole(t *testing.T) {
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, _ string) {
		files := map[string]string{
			".codex/config.toml":    "model = \"a\"\nmodel_reasoning_effort = \"high\"\n",
			".claude/settings.json": `{"model":"a"}`,
			".claude.json":          `{"oauthAccount":{"name":"me"},"theme":"dark"}`,
		}
		for name, text := range files {
			w.Write(name, text)
		}
		w.Said(`cd; printf '[mcp_servers.x]\ncommand = "y"\n' >.codex/config.toml; echo '{"hooks":1}' >.claude/settings.json; echo {} >.claude.json`)
		if waiting := w.Waiting(); len(waiting) != len(files) {
			t.Errorf("these wait: %+v", waiting)
		}
		w.Review("discard", "--all")
		for name, text := range files {
			w.WantInHome(name, text)
		}
	})
}

func TestMemoryThatARunOverwritesCanBeRestored(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		const memory, notes = ".claude/projects/app/memory/MEMORY.md", "one thing\nanother thing\na third thing\n"
		w.Sh("cd; mkdir -p $(dirname " + memory + "); : >" + memory)
		w.Write(memory, notes)
		e2e.WantNone(t, w.Said("sed -i s/one/some/ ~/"+memory), "overwritten")
		w.Write(memory, notes)
		e2e.WantMentions(t, w.Said("seq 100 >~/"+memory), "1 file deleted or overwritten")
		e2e.WantMentions(t, w.Project("restore", "--all"), "may have been rewritten by an agent on the host")
		w.Project("restore", "~/"+memory)
		w.WantInHome(memory, notes)
	})
}

func TestAnAgentBehindAnotherCommandIsToldHowToGetItsKey(t *testing.T) {
	t.Parallel()
	w := e2e.NewLayeredWorld(t, "links")
	w.Env = append(w.Env, "ANTHROPIC_API_KEY=made-up")
	const hint = "--inherit ANTHROPIC_API_KEY"
	e2e.WantMentions(t, w.Said(": claude -p hi"), hint)
	e2e.WantNone(t, w.Said(": make"), hint)
	e2e.WantNone(t, w.Exits(0, "exec", e2e.LayerSpace, "--inherit", "ANTHROPIC_*", "--", "true", "claude").Stderr, hint)
}
