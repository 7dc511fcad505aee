package projects

import (
	"strings"
	"syscall"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// awaitAnswer asks a shell until it says that.
func awaitAnswer(r *e2e.Running, question, want string) {
	r.T.Helper()
	e2e.Eventually(r.T, question+" to say "+want, func() bool { return r.Ask(`echo "$(`+question+` 2>&1)" | tr '\n' ' '; echo`) == want+" " })
}

func TestACoverThatTheHostReplacesIsPutBack(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Set(`hide = ["~/code/app/.env"]`)
		shell := w.ShellIn(e2e.LayerSpace)
		e2e.WantText(t, shell.Ask("git config core.pager evil; cat .env 2>/dev/null; echo"), "")

		w.Sh(`git config alias.st status; echo PORT=9 >.env.tmp; mv .env.tmp .env`)
		awaitAnswer(shell, "git config core.pager; git config alias.st", "evil status")
		awaitAnswer(shell, "cat .env 2>/dev/null; test -L .git/config && echo covered", "covered")
		shell.Ask(`git config core.editor evil; git config branch.main.rebase true; echo`)
		const hosts = `git config --list --local | grep -e alias -e evil -e rebase; cat .env`
		e2e.WantNone(t, w.Sh(hosts), "evil")

		shell.End()
		e2e.WantText(t, w.Sh(hosts), "alias.st=status\nbranch.main.rebase=true\nPORT=9")
		w.WantWaiting("modified ~/code/app/.git/config")
		w.Review("apply", "--all")
		e2e.WantMentions(t, w.Sh(hosts), "alias.st=status", "core.pager=evil", "core.editor=evil")
	})
}

func TestWhatTheUserDoesDuringARunIsNeverLost(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		shell := w.ShellIn(e2e.LayerSpace)
		shell.Ask("rm README; echo")
		w.Sh(`echo mine >mine; echo mine >.git/hooks/pre-push; git config alias.st status; git branch mine`)
		shell.End()
		const users = `cat mine .git/hooks/pre-push; git config alias.st; git branch --list mine`
		e2e.WantText(t, w.Sh(users), "mine\nmine\nstatus\n  mine")
		// No run could write those hooks. It could have written the config just after the host replaced it.
		e2e.WantText(t, rows(w), "~.git/config!? -README +.git/refs/heads/mine +mine")

		// A restore cannot tell whose the other changes are, so it saves what it replaces.
		w.Project("restore", "--all")
		e2e.WantText(t, w.Sh("cat .git/hooks/pre-push; git config alias.st"), "mine\nstatus")
		w.Project("undo")
		e2e.WantText(t, w.Sh(users), "mine\nmine\nstatus\n  mine")
	})
}

func TestARunWhoseSupervisorIsKilledIsSettledByTheNextCommand(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		before := w.FilesIn("code")
		shell := w.ShellIn(e2e.LayerSpace)
		e2e.WantText(t, shell.Ask("git config core.pager evil; rm -r .env notes; echo evil >.git/hooks/pre-commit; echo ../other >.git/commondir; echo done"), "done")
		e2e.Must(t, shell.Cmd.Process.Signal(syscall.SIGKILL))
		shell.End()
		e2e.Eventually(t, "the run to end", func() bool { return len(w.StatusOf(e2e.LayerSpace).Holders) == 0 })

		w.WantWaiting("modified ~/code/app/.git/config", "added ~/code/app/.git/hooks/pre-commit")
		w.Project("restore", ".git/commondir")
		e2e.WantNone(t, w.Sh("git config --list; ls .git .git/hooks"), "evil", "commondir", "pre-commit")
		// What changed after the kill may be the user's.
		e2e.WantText(t, rows(w), "-.env? -notes?")
		goBackRegardless(w, w.Project("restore", "--all"))
		e2e.SameTree(t, "the project", before, w.FilesIn("code"))
	})
}

func TestADatabaseInUseWaitsUntilItIsClosed(t *testing.T) {
	e2e.Need(t, "sqlite3")
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, _ string) {
		for _, mode := range []string{"wal", "delete"} {
			name := ".config/" + mode + "/app.db"
			w.Sh(`mkdir -p ~/.config/` + mode + `; sqlite3 ~/` + name + ` 'pragma journal_mode=` + mode + `; create table t(x); insert into t values (1)'`)
			db := w.Begin(e2e.Binary, "exec", e2e.LayerSpace, "--", "sh", "-c", `echo note >~/.note-`+mode+`; exec sqlite3 ~/`+name)
			e2e.WantText(t, db.Ask("insert into t values (2); select sum(x) from t;"), "3")

			for _, action := range []string{"apply", "discard"} {
				e2e.WantMentions(t, w.Exits(5, "home", e2e.LayerSpace, action, name).Stderr, "is in use by sqlite3")
			}
			e2e.WantMentions(t, w.Review("apply", "--all"), "Left waiting", "is in use by sqlite3")
			w.Review("discard", "--all")
			const check = ` 'pragma integrity_check; select sum(x) from t'`
			e2e.WantText(t, w.Sh(`cat ~/.note-`+mode+`; ls ~/.config/`+mode+`; sqlite3 "file:$HOME/`+name+`?immutable=1"`+check), "note\napp.db\nok\n1")

			e2e.WantText(t, db.Ask("insert into t values (4); select sum(x) from t;"), "7")
			db.End()
			e2e.WantNone(t, strings.ToLower(w.Review("apply", "--all")), "left waiting")
			e2e.WantText(t, w.Sh(`sqlite3 ~/`+name+check), "ok\n7")
		}
	})
}

func TestRunsThatOverlapInOneProjectKeepEachOthersSettings(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		first, second := w.ShellIn(e2e.LayerSpace), w.ShellIn(e2e.LayerSpace)
		first.Ask("git config branch.first.description first; git config core.pager evil; echo")
		second.Ask("git config branch.second.description second; echo")
		second.End()
		w.Sh("git config branch.mine.description mine")
		w.Review("list")
		const described = "git config --get-regexp description | cut -d' ' -f2 | sort"
		awaitAnswer(first, described, "first mine second")
		first.Ask("git config branch.last.description last; echo")
		first.End()
		w.WantWaiting("modified ~/code/app/.git/config")
		e2e.WantText(t, w.Sh(described+"; git config core.pager || true"), "first\nlast\nmine\nsecond")
	})
}
