package projects

import (
	"fmt"
	"testing"

	"example.com/quarters/cmd/e2e"
)

const (
	newDatabase   = `sqlite3 dev.db 'pragma journal_mode=wal; create table t(x); insert into t values (1)' >/dev/null`
	checkDatabase = `sqlite3 dev.db 'pragma integrity_check; select sum(x) from t'`
	// This leaves its log behind, as a crash does. The killer in a real crash could outlive the launch, and so prolong the run.
	writeToLog = `sqlite3 dev.db '.dbconfig no_ckpt_on_close on' 'insert into t values (%d)' >/dev/null; test -s dev.db-wal`
)

func TestADatabaseAndItsLogGoBackTogether(t *testing.T) {
	e2e.Need(t, "sqlite3")
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh(newDatabase)
		w.Said(fmt.Sprintf(writeToLog, 2))
		e2e.WantText(t, rows(w), "~dev.db")
		w.Project("restore", "dev.db")
		e2e.WantText(t, w.Sh("ls dev.db*; "+checkDatabase), "dev.db\nok\n1")

		w.Sh(fmt.Sprintf(writeToLog, 4))
		w.Said(`sqlite3 dev.db 'insert into t values (8); vacuum'`)
		w.Project("restore", "dev.db-wal")
		e2e.WantText(t, w.Sh(checkDatabase), "ok\n5")

		// To open it moves the run's log into the database.
		w.Said(fmt.Sprintf(writeToLog, 16))
		w.Sh(`sqlite3 dev.db 'insert into t values (32)'`)
		e2e.WantText(t, rows(w), "~dev.db(x)")
	})
}

func TestADatabaseThatIsOpenIsLeft(t *testing.T) {
	e2e.Need(t, "sqlite3")
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh(newDatabase)
		server := w.Begin("sqlite3", "dev.db")
		e2e.WantText(t, server.Ask("insert into t values (2); select sum(x) from t;"), "3")
		w.Said(`rm README; sqlite3 dev.db 'insert into t values (4)'`)
		e2e.WantText(t, server.Ask("insert into t values (8); select sum(x) from t;"), "15")

		e2e.WantMentions(t, w.Exits(5, "project", e2e.LayerSpace, "restore", "dev.db").Stderr, "is in use by sqlite3")
		e2e.WantMentions(t, w.Project("restore", "--all"), "dev.db", "is in use by sqlite3")
		w.Project("restore", "--all", "--from", "1")
		e2e.WantText(t, server.Ask("insert into t values (16); select sum(x) from t;"), "31")
		server.End()
		e2e.WantText(t, w.Sh("cat README; "+checkDatabase), "read me\nok\n31")
	})
}

func TestADatabaseThatIsBeingWrittenIsSavedWholeOrNotAtAll(t *testing.T) {
	e2e.Need(t, "sqlite3")
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh(newDatabase + "; head -c 20M /dev/urandom >large")
		server := w.Begin("sh", "-c", `{ echo 'pragma synchronous=off; select 1;'; while test ! -e "$0"; do echo 'insert into t values (randomblob(2000));'; done; } | sqlite3 dev.db`, w.Home+"/stop")
		server.Line()
		w.Said("rm README")
		w.Sh("touch ~/stop")
		server.End()
		w.Project("restore", "--all", "--from", "1")
		e2e.WantText(t, w.Sh(`cat README; sqlite3 dev.db 'pragma integrity_check'`), "read me\nok")
	})
}

func TestAChangeToWhatWasLeftOutIsNamed(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh(`mkdir -p node_modules/ms web/node_modules/a lib/node_modules/a .venv/lib __pycache__ target/debug
			touch node_modules/ms/index.js node_modules/ms/other.js web/node_modules/a/a lib/node_modules/a/a .venv/pyvenv.cfg; truncate -s 100M dev.iso; sleep 0.02`)
		e2e.WantText(t, w.Said(`mkdir node_modules/.cache .venv/lib/__pycache__; touch node_modules/.cache/a __pycache__/a target/debug/a; cat node_modules/ms/*`), "")

		said := w.Said(`echo >dev.iso; echo evil >>node_modules/ms/index.js; rm web/node_modules/a/a; rm -r .venv`)
		e2e.WantMentions(t, said, "~/code/app/dev.iso", "~/code/app/node_modules", "~/code/app/web/node_modules", "~/code/app/.venv", "the checkpoint does not hold")
		w.Sh("echo mine >lib/node_modules/a/a")
		e2e.WantText(t, rows(w), "-.venv? ~dev.iso? ~node_modules? ~web/node_modules?")
		e2e.WantMentions(t, w.Exits(3, "project", e2e.LayerSpace, "restore", "node_modules/ms/index.js").Stderr, "is not in the checkpoint")
	})
}

func TestOnlyWhatCanBeMadeAgainIsLeftOut(t *testing.T) {
	e2e.InProjects(t, func(_ *testing.T, w *e2e.World, _ string) {
		w.Sh(`mkdir -p tool/bin data/target labels/target/classes; echo target >>.gitignore
			touch tool/pyvenv.cfg; for file in tool/main.py data/target/labels.csv labels/target/classes/cat; do echo mine >$file; done`)
		wantRestored(w, "rm -r tool data labels", "code")
	})
}

func TestAFileThatGainedAPlaceholderIsNamed(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh("echo API_TOKEN=a1b2c3d4e5f6a7b8c9d0e1f2 >~/.env; echo API_TOKEN=f9e8d7c6b5a4f3e2d1c0b9a8 >.env")
		e2e.WantMentions(t, w.Said("cp ~/.env .env"), "a placeholder stands for a secret in ~/code/app/.env")
		e2e.WantMentions(t, w.Project(), "has gained a placeholder")
		diff := w.Project("diff")
		e2e.WantMentions(t, diff, "‹masked›", "‹placeholder›")
		e2e.WantNone(t, diff, "f9e8d7c6", "a1b2c3d4")
		w.Project("restore", "--all")
		e2e.WantText(t, w.Sh("cat .env"), "API_TOKEN=f9e8d7c6b5a4f3e2d1c0b9a8")

		for _, dir := range []string{"/code/app", ""} {
			w.Dir = w.Home + dir
			found := w.Run("doctor", e2e.LayerSpace).Stdout
			e2e.WantMentions(t, found, "~/code/app/.env can be read by a launch in ~/code/app")
			e2e.WantNone(t, found, "~/code/app/.env is")
		}
	})
}

func TestWhatCanRunCodeAndCannotBeHeldIsMarked(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh("git commit -qam second; mkdir .hg .github; echo old >.hg/hgrc")
		for _, setting := range []string{"launch", "off"} {
			w.Sh(`sed -i '/^checkpoint/d' ~/.quarters/spaces/agent/settings.toml`)
			w.Set(`checkpoint = "` + setting + `"`)
			said := w.Said(`mkdir -p .sl .qwen .github/hooks; for file in .hg/hgrc .sl/config .qwen/settings.json .github/hooks/a.json; do echo evil >$file; done
				! git rebase -q --exec false --exec 'echo evil' HEAD~ 2>/dev/null`)
			e2e.WantMentions(t, said, ".hg/hgrc", ".sl/config", ".qwen", ".github/hooks", "git-rebase-todo")
			e2e.WantMentions(t, rows(w), "~.hg/hgrc!", "+.sl/config!", "+.qwen!", "+.github/hooks!", "+.git/rebase-merge/git-rebase-todo!")
			w.Project("restore", "--all")
			w.Sh("! grep -rs evil .hg .sl .qwen .github .git/rebase-merge/git-rebase-todo")
		}
	})
}

func TestARestoreKeepsTheOnlyCopyOfAFileThatWasLeftOut(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Set(`checkpoint_skip = ["scratch"]`)
		w.Sh("truncate -s 70M model.iso; echo mine >scratch; sleep 0.05")
		w.Said("mv model.iso model.bak; echo more >>model.bak; mv scratch kept; echo new >new; mv README told")
		e2e.WantText(t, rows(w), "-README -model.iso? -scratch? +kept? +model.bak? +new +told")
		w.Project("restore", "--all")
		e2e.WantText(t, w.Sh("cat kept; tail -c 5 model.bak; test ! -e new"), "mine\nmore")
	})
}

func TestADirectoryThatARunHasShutIsNamed(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		e2e.WantMentions(t, w.Said("echo wrecked >notes/idea; chmod 644 notes"), "maybe more in ~/code/app/notes")
		e2e.WantMentions(t, w.Project("restore", "--all"), "restore again")
		e2e.WantNone(t, w.Project("restore", "--all"), "restore again")
		w.WantInHome("code/app/notes/idea", "idea\n")
	})
}

func TestWhatAForkBringsDuringARunIsNotTakenBackWithIt(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh("quarters run --fork other sh -c 'echo fork >forked'")
		shell := w.ShellIn(e2e.LayerSpace)
		shell.Ask("echo run >ran; echo done")
		w.Sh("quarters fork other branch; quarters fork other apply --all")
		shell.End()
		w.Project("restore", "--all")
		e2e.WantText(t, w.Sh("test ! -e ran; cat forked; git show other:forked"), "fork\nfork")
	})
}
