package e2e

import (
	"strings"
	"syscall"
	"testing"
)

// awaitAnswer asks a shell until it says that.
func (r *running) awaitAnswer(question, want string) {
	r.t.Helper()
	eventually(r.t, question+" to say "+want, func() bool { return r.ask(`echo "$(`+question+` 2>&1)" | tr '\n' ' '; echo`) == want+" " })
}

func TestACoverThatTheHostReplacesIsPutBack(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.set(`hide = ["~/code/app/.env"]`)
		shell := w.shellIn(layerSpace)
		wantText(t, shell.ask("git config core.pager evil; cat .env 2>/dev/null; echo"), "")

		w.sh(`git config alias.st status; echo PORT=9 >.env.tmp; mv .env.tmp .env`)
		shell.awaitAnswer("git config core.pager; git config alias.st", "evil status")
		shell.awaitAnswer("cat .env 2>/dev/null; test -L .git/config && echo covered", "covered")
		shell.ask(`git config core.editor evil; git config branch.main.rebase true; echo`)
		const hosts = `git config --list --local | grep -e alias -e evil -e rebase; cat .env`
		wantNone(t, w.sh(hosts), "evil")

		shell.end()
		wantText(t, w.sh(hosts), "alias.st=status\nbranch.main.rebase=true\nPORT=9")
		w.wantWaiting("modified ~/code/app/.git/config")
		w.review("apply", "--all")
		wantMentions(t, w.sh(hosts), "alias.st=status", "core.pager=evil", "core.editor=evil")
	})
}

func TestWhatTheUserDoesDuringARunIsNeverLost(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		shell := w.shellIn(layerSpace)
		shell.ask("rm README; echo")
		w.sh(`echo mine >mine; echo mine >.git/hooks/pre-push; git config alias.st status; git branch mine`)
		shell.end()
		const users = `cat mine .git/hooks/pre-push; git config alias.st; git branch --list mine`
		wantText(t, w.sh(users), "mine\nmine\nstatus\n  mine")
		// No run could write those hooks. It could have written the config just after the host replaced it.
		wantText(t, w.rows(), "~.git/config!? -README +.git/refs/heads/mine +mine")

		// A restore cannot tell whose the other changes are, so it saves what it replaces.
		w.project("restore", "--all")
		wantText(t, w.sh("cat .git/hooks/pre-push; git config alias.st"), "mine\nstatus")
		w.project("undo")
		wantText(t, w.sh(users), "mine\nmine\nstatus\n  mine")
	})
}

func TestARunWhoseSupervisorIsKilledIsSettledByTheNextCommand(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		before := w.filesIn("code")
		shell := w.shellIn(layerSpace)
		wantText(t, shell.ask("git config core.pager evil; rm -r .env notes; echo evil >.git/hooks/pre-commit; echo ../other >.git/commondir; echo done"), "done")
		must(t, shell.cmd.Process.Signal(syscall.SIGKILL))
		shell.end()
		eventually(t, "the run to end", func() bool { return len(w.statusOf(layerSpace).Holders) == 0 })

		w.wantWaiting("modified ~/code/app/.git/config", "added ~/code/app/.git/hooks/pre-commit")
		w.project("restore", ".git/commondir")
		wantNone(t, w.sh("git config --list; ls .git .git/hooks"), "evil", "commondir", "pre-commit")
		// What changed after the kill may be the user's.
		wantText(t, w.rows(), "-.env? -notes?")
		w.goBackRegardless(w.project("restore", "--all"))
		sameTree(t, "the project", before, w.filesIn("code"))
	})
}

func TestADatabaseInUseWaitsUntilItIsClosed(t *testing.T) {
	need(t, "sqlite3")
	onEachBackend(t, func(t *testing.T, w *world, _ string) {
		for _, mode := range []string{"wal", "delete"} {
			name := ".config/" + mode + "/app.db"
			w.sh(`mkdir -p ~/.config/` + mode + `; sqlite3 ~/` + name + ` 'pragma journal_mode=` + mode + `; create table t(x); insert into t values (1)'`)
			db := w.begin(binary, "exec", layerSpace, "--", "sh", "-c", `echo note >~/.note-`+mode+`; exec sqlite3 ~/`+name)
			wantText(t, db.ask("insert into t values (2); select sum(x) from t;"), "3")

			for _, action := range []string{"apply", "discard"} {
				wantMentions(t, w.exits(5, "home", layerSpace, action, name).stderr, "is in use by sqlite3")
			}
			wantMentions(t, w.review("apply", "--all"), "Left waiting", "is in use by sqlite3")
			w.review("discard", "--all")
			const check = ` 'pragma integrity_check; select sum(x) from t'`
			wantText(t, w.sh(`cat ~/.note-`+mode+`; ls ~/.config/`+mode+`; sqlite3 "file:$HOME/`+name+`?immutable=1"`+check), "note\napp.db\nok\n1")

			wantText(t, db.ask("insert into t values (4); select sum(x) from t;"), "7")
			db.end()
			wantNone(t, strings.ToLower(w.review("apply", "--all")), "left waiting")
			wantText(t, w.sh(`sqlite3 ~/`+name+check), "ok\n7")
		}
	})
}

func TestRunsThatOverlapInOneProjectKeepEachOthersSettings(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		first, second := w.shellIn(layerSpace), w.shellIn(layerSpace)
		first.ask("git config branch.first.description first; git config core.pager evil; echo")
		second.ask("git config branch.second.description second; echo")
		second.end()
		w.sh("git config branch.mine.description mine")
		w.review("list")
		const described = "git config --get-regexp description | cut -d' ' -f2 | sort"
		first.awaitAnswer(described, "first mine second")
		first.ask("git config branch.last.description last; echo")
		first.end()
		w.wantWaiting("modified ~/code/app/.git/config")
		wantText(t, w.sh(described+"; git config core.pager || true"), "first\nlast\nmine\nsecond")
	})
}
