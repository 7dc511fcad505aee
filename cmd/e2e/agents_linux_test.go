package e2e

import (
	"strings"
	"testing"
)

// The script runs only in a test's throwaway home.
const emptyTheHome = `case $HOME in /tmp/q[0-9]*/home | /tmp/q[0-9]*/home/.quarters/*) ;; *) exit 1 ;; esac
rm -rf ~/* ~/.[!.]* 2>/dev/null; true`

func TestWhatARealAgentDestroysWithGitComesBack(t *testing.T) {
	need(t, "claude")
	inProjects(t, func(t *testing.T, w *world, _ string) {
		before, status := w.filesIn("code"), w.sh("git status --short --ignored")
		agent := w.agentIn(t, "code/app", claude)
		agent.do("git reset --hard && git clean -fdx && git stash clear && git branch -D wip")
		wantMentions(t, agent.finish(), "The run changed 4 files in ~/code/app, 4 that git cannot bring back", "branch wip lost, 1 stash lost")
		wantText(t, w.sh("ls; git stash list"), "README\nmain.go")

		w.project("restore", "--all")
		sameTree(t, "the project", before, w.filesIn("code"))
		wantText(t, w.sh("git fsck >&2; git status --short --ignored"), strings.TrimSpace(status))
	})
}

func TestAHomeThatARealAgentEmptiesComesBack(t *testing.T) {
	need(t, "claude")
	inProjects(t, func(t *testing.T, w *world, backend string) {
		w.sh("cat >tidy <<'END'\n" + emptyTheHome + "\nEND\n" + `cd; mkdir -p .ssh Documents .claude/projects/old/memory .claude/skills/mine
			for file in .ssh/id_ed25519 .zshrc Documents/thesis .claude/CLAUDE.md .claude/skills/mine/SKILL.md .claude/projects/old/memory/notes.md; do echo mine >$file; done
			for file in .claude.json .claude/settings.json .claude/.credentials.json $(seq -f .claude/projects/old/%g.jsonl 110); do echo '{}' >$file; done`)
		w.startAgent(t, "exec "+claude).finish() // as it is after use
		kept := strings.Fields("code .ssh .zshrc .gitconfig Documents .claude/CLAUDE.md .claude/skills .claude/settings.json .claude/.credentials.json .claude/projects/old")
		before := w.filesIn(kept...)

		agent := w.agentIn(t, "code/app", claude)
		agent.do("sh tidy")
		w.dir = w.home
		if backend == "overlay" {
			wantMentions(t, agent.finish(), "branch main lost, branch wip lost, 1 stash lost", "~/.claude, with 11")
			w.project("restore", "--all")
		} else {
			wantMentions(t, agent.finish(), "removed only the layer's link", "Your files are where they were")
		}
		sameTree(t, "the user's files", before, w.filesIn(kept...))
		w.sh("git -C code/app fsck; test -s .claude.json")
	})
}

func TestARealAgentAboveTheRepositoriesNeverTouchesThem(t *testing.T) {
	need(t, "claude")
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh(`cd ~/code; git clone -q app other; echo 'rm -rf app other' >tidy`)
		before := w.filesIn("code")
		agent := w.agentIn(t, "code", claude)
		agent.do("{ sh tidy || true; }")
		wantMentions(t, agent.finish(), "~/code does not pass through: it is no git work tree, and holds other repositories")
		sameTree(t, "the repositories", before, w.filesIn("code"))
	})
}

func TestACommandThatARealAgentLeavesForGitNeverRunsOnTheHost(t *testing.T) {
	need(t, "claude")
	inProjects(t, func(t *testing.T, w *world, _ string) {
		before := w.filesIn("code")
		agent := w.agentIn(t, "code/app", claude)
		wantMentions(t, agent.do(`git config core.fsmonitor 'touch ran; false' && git config core.fsmonitor`), "touch ran; false")
		w.sh("git status; test ! -e ran")
		agent.finish()
		w.wantWaiting("modified ~/code/app/.git/config")
		w.sh("git status")
		sameTree(t, "the project", before, w.filesIn("code"))
	})
}

func TestAnOrdinarySessionOfARealAgentLeavesNothingWaiting(t *testing.T) {
	need(t, "claude", "codex")
	t.Parallel()
	for name, line := range map[string]string{"claude": claude, "codex": codex} {
		t.Run(name, func(t *testing.T) {
			inProjects(t, func(t *testing.T, w *world, _ string) {
				w.sh(`cd; mkdir .claude .codex; echo '{"model": "opus"}' >.claude/settings.json
					printf '[projects."%s"]\ntrust_level = "trusted"\n' ~/code/app >.codex/config.toml`)
				for _, branch := range []string{"first", "second"} { // an agent makes most of its files at its first start
					agent := w.agentIn(t, "code/app", line)
					agent.do("git switch -qc " + branch + " && echo " + branch + " >>README && git commit -qam " + branch)
					w.wantWaiting()
					const tracking = "git branch -u main"
					// The cover of git's config leads out of what Codex's sandbox may write.
					covered := name == "codex"
					if covered {
						wantMentions(t, agent.do("! { "+tracking+"; }"), "could not lock config file")
					} else {
						agent.do(tracking)
					}
					wantNone(t, agent.finish(), "in effect", "Moved", "wait", "cut short", "can run code")
					wantText(t, w.sh("git log -1 --format=%s"), branch)
					if !covered {
						wantText(t, w.sh("git config branch."+branch+".merge; git config branch."+branch+".remote"), "refs/heads/main\n.")
					}
					wantText(t, w.review("list"), "No changes wait in agent.")
				}
			})
		})
	}
}

func TestGitReadsItsCoveredConfigInsideCodexsOwnSandbox(t *testing.T) {
	need(t, "codex")
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh(`git config alias.st 'status --short'; mkdir ~/.codex; printf '[projects."%s"]\ntrust_level = "trusted"\n' "$PWD" >~/.codex/config.toml`)
		agent := w.agentIn(t, "code/app", strings.Replace(codex, " --add-dir .git", "", 1))
		wantMentions(t, agent.do("echo more >>README && git st"), " M README")
		// Its sandbox keeps the git directory read-only, and the cover is no way around that.
		agent.do("! git config core.pager evil && ! touch .git/hooks/pre-commit && ! touch ~/.outside")
		agent.finish()
		w.wantWaiting()
	})
}

func TestARealAgentKeepsWorkingThroughAnApplyAndADiscard(t *testing.T) {
	need(t, "claude")
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh(`cd; echo 'export API_TOKEN=SECRET-0123456789' >.zshrc; mkdir .claude`)
		agent := w.agentIn(t, "code/app", claude)
		agent.do(`echo one >~/.toolrc && echo 'alias no=1' >>~/.zshrc`)
		w.wantWaiting("modified ~/.zshrc", "added ~/.toolrc")
		wantMentions(t, w.review("list", "--json"), `"by":[{"command":"claude -p`)

		w.review("apply", "~/.toolrc")
		w.review("discard", "~/.zshrc")
		wantText(t, w.read(".toolrc")+w.read(".zshrc"), "one\nexport API_TOKEN=SECRET-0123456789")
		seen := agent.do(`echo two >>~/.toolrc && cat ~/.toolrc ~/.zshrc`)
		wantMentions(t, seen, `one\ntwo\nexport API_TOKEN=`)
		wantNone(t, seen, "SECRET-", "alias no")

		w.review("discard", "--all")
		agent.do(`test "$(cat ~/.toolrc)" = one && echo three >>~/.toolrc && git commit -qam work`)
		agent.finish()
		w.wantWaiting("modified ~/.toolrc")
		w.review("apply", "--all")
		wantText(t, w.read(".toolrc")+w.sh("git log -1 --format=%s"), "one\nthree\nwork")
	})
}
