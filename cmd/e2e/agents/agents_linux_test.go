package agents

import (
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// The script runs only in a test's throwaway home.
const emptyTheHome = `case $HOME in /tmp/q[0-9]*/home | /tmp/q[0-9]*/home/.quarters/*) ;; *) exit 1 ;; esac
rm -rf ~/* ~/.[!.]* 2>/dev/null; true`

func TestWhatARealAgentDestroysWithGitComesBack(t *testing.T) {
	e2e.Need(t, "claude")
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		before, status := w.FilesIn("code"), w.Sh("git status --short --ignored")
		agent := agentIn(w, t, "code/app", claude)
		agent.do("git reset --hard && git clean -fdx && git stash clear && git branch -D wip")
		e2e.WantMentions(t, agent.finish(), "The run changed 4 files in ~/code/app, 4 that git cannot bring back", "branch wip lost, 1 stash lost")
		e2e.WantText(t, w.Sh("ls; git stash list"), "README\nmain.go")

		w.Project("restore", "--all")
		e2e.SameTree(t, "the project", before, w.FilesIn("code"))
		e2e.WantText(t, w.Sh("git fsck >&2; git status --short --ignored"), strings.TrimSpace(status))
	})
}

func TestAHomeThatARealAgentEmptiesComesBack(t *testing.T) {
	e2e.Need(t, "claude")
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, backend string) {
		w.Sh("cat >tidy <<'END'\n" + emptyTheHome + "\nEND\n" + `cd; mkdir -p .ssh Documents .claude/projects/old/memory .claude/skills/mine
			for file in .ssh/id_ed25519 .zshrc Documents/thesis .claude/CLAUDE.md .claude/skills/mine/SKILL.md .claude/projects/old/memory/notes.md; do echo mine >$file; done
			for file in .claude.json .claude/settings.json .claude/.credentials.json $(seq -f .claude/projects/old/%g.jsonl 110); do echo '{}' >$file; done`)
		startAgent(w, t, "exec "+claude).finish() // as it is after use
		kept := strings.Fields("code .ssh .zshrc .gitconfig Documents .claude/CLAUDE.md .claude/skills .claude/settings.json .claude/.credentials.json .claude/projects/old")
		before := w.FilesIn(kept...)

		agent := agentIn(w, t, "code/app", claude)
		agent.do("sh tidy")
		w.Dir = w.Home
		if backend == "overlay" {
			e2e.WantMentions(t, agent.finish(), "branch main lost, branch wip lost, 1 stash lost", "~/.claude, with 11")
			w.Project("restore", "--all")
		} else {
			e2e.WantMentions(t, agent.finish(), "removed only the layer's link", "Your files are where they were")
		}
		e2e.SameTree(t, "the user's files", before, w.FilesIn(kept...))
		w.Sh("git -C code/app fsck; test -s .claude.json")
	})
}

func TestARealAgentAboveTheRepositoriesNeverTouchesThem(t *testing.T) {
	e2e.Need(t, "claude")
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh(`cd ~/code; git clone -q app other; echo 'rm -rf app other' >tidy`)
		before := w.FilesIn("code")
		agent := agentIn(w, t, "code", claude)
		agent.do("{ sh tidy || true; }")
		e2e.WantMentions(t, agent.finish(), "~/code does not pass through: it is no git work tree, and holds other repositories")
		e2e.SameTree(t, "the repositories", before, w.FilesIn("code"))
	})
}

func TestACommandThatARealAgentLeavesForGitNeverRunsOnTheHost(t *testing.T) {
	e2e.Need(t, "claude")
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		before := w.FilesIn("code")
		agent := agentIn(w, t, "code/app", claude)
		e2e.WantMentions(t, agent.do(`git config core.fsmonitor 'touch ran; false' && git config core.fsmonitor`), "touch ran; false")
		w.Sh("git status; test ! -e ran")
		agent.finish()
		w.WantWaiting("modified ~/code/app/.git/config")
		w.Sh("git status")
		e2e.SameTree(t, "the project", before, w.FilesIn("code"))
	})
}

func TestAnOrdinarySessionOfARealAgentLeavesNothingWaiting(t *testing.T) {
	e2e.Need(t, "claude", "codex")
	t.Parallel()
	for name, line := range map[string]string{"claude": claude, "codex": codex} {
		t.Run(name, func(t *testing.T) {
			e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
				w.Sh(`cd; mkdir .claude .codex; echo '{"model": "opus"}' >.claude/settings.json
					printf '[projects."%s"]\ntrust_level = "trusted"\n' ~/code/app >.codex/config.toml`)
				for _, branch := range []string{"first", "second"} { // an agent makes most of its files at its first start
					agent := agentIn(w, t, "code/app", line)
					agent.do("git switch -qc " + branch + " && echo " + branch + " >>README && git commit -qam " + branch)
					w.WantWaiting()
					const tracking = "git branch -u main"
					// The cover of git's config leads out of what Codex's sandbox may write.
					covered := name == "codex"
					if covered {
						e2e.WantMentions(t, agent.do("! { "+tracking+"; }"), "could not lock config file")
					} else {
						agent.do(tracking)
					}
					e2e.WantNone(t, agent.finish(), "in effect", "Moved", "wait", "overwritten", "can run code")
					e2e.WantText(t, w.Sh("git log -1 --format=%s"), branch)
					if !covered {
						e2e.WantText(t, w.Sh("git config branch."+branch+".merge; git config branch."+branch+".remote"), "refs/heads/main\n.")
					}
					e2e.WantText(t, w.Review("list"), "No changes wait in agent.")
				}
			})
		})
	}
}

func TestGitReadsItsCoveredConfigInsideCodexsOwnSandbox(t *testing.T) {
	e2e.Need(t, "codex")
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh(`git config alias.st 'status --short'; mkdir ~/.codex; printf '[projects."%s"]\ntrust_level = "trusted"\n' "$PWD" >~/.codex/config.toml`)
		agent := agentIn(w, t, "code/app", strings.Replace(codex, " --add-dir .git", "", 1))
		e2e.WantMentions(t, agent.do("echo more >>README && git st"), " M README")
		// Its sandbox keeps the git directory read-only, and the cover is no way around that.
		agent.do("! git config core.pager evil && ! touch .git/hooks/pre-commit && ! touch ~/.outside")
		agent.finish()
		w.WantWaiting()
	})
}

func TestARealAgentKeepsWorkingThroughAnApplyAndADiscard(t *testing.T) {
	e2e.Need(t, "claude")
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh(`cd; echo 'export API_TOKEN=SECRET-0123456789' >.zshrc; mkdir .claude`)
		agent := agentIn(w, t, "code/app", claude)
		agent.do(`echo one >~/.toolrc && echo 'alias no=1' >>~/.zshrc`)
		w.WantWaiting("modified ~/.zshrc", "added ~/.toolrc")
		e2e.WantMentions(t, w.Review("list", "--json"), `"by":[{"command":"claude -p`)

		w.Review("apply", "~/.toolrc")
		w.Review("discard", "~/.zshrc")
		e2e.WantText(t, w.Read(".toolrc")+w.Read(".zshrc"), "one\nexport API_TOKEN=SECRET-0123456789")
		seen := agent.do(`echo two >>~/.toolrc && cat ~/.toolrc ~/.zshrc`)
		e2e.WantMentions(t, seen, `one\ntwo\nexport API_TOKEN=`)
		e2e.WantNone(t, seen, "SECRET-", "alias no")

		w.Review("discard", "--all")
		agent.do(`test "$(cat ~/.toolrc)" = one && echo three >>~/.toolrc && git commit -qam work`)
		agent.finish()
		w.WantWaiting("modified ~/.toolrc")
		w.Review("apply", "--all")
		e2e.WantText(t, w.Read(".toolrc")+w.Sh("git log -1 --format=%s"), "one\nthree\nwork")
	})
}
