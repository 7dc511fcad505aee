package e2e

import (
	"fmt"
	"testing"
)

const (
	newDatabase   = `sqlite3 dev.db 'pragma journal_mode=wal; create table t(x); insert into t values (1)' >/dev/null`
	checkDatabase = `sqlite3 dev.db 'pragma integrity_check; select sum(x) from t'`
	// A writer that is killed leaves its log behind.
	crashingWrite = `sqlite3 dev.db 'insert into t values (%d)' '.shell kill -9 $PPID' 2>/dev/null || test -s dev.db-wal`
)

func TestADatabaseAndItsLogGoBackTogether(t *testing.T) {
	need(t, "sqlite3")
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh(newDatabase)
		w.said(fmt.Sprintf(crashingWrite, 2))
		wantText(t, w.rows(), "~dev.db")
		w.project("restore", "dev.db")
		wantText(t, w.sh("ls dev.db*; "+checkDatabase), "dev.db\nok\n1")

		w.sh(fmt.Sprintf(crashingWrite, 4))
		w.said(`sqlite3 dev.db 'insert into t values (8); vacuum'`)
		w.project("restore", "dev.db-wal")
		wantText(t, w.sh(checkDatabase), "ok\n5")

		// To open it moves the run's log into the database.
		w.said(fmt.Sprintf(crashingWrite, 16))
		w.sh(`sqlite3 dev.db 'insert into t values (32)'`)
		wantText(t, w.rows(), "~dev.db(x)")
	})
}

func TestADatabaseThatIsOpenIsLeft(t *testing.T) {
	need(t, "sqlite3")
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh(newDatabase)
		server := w.begin("sqlite3", "dev.db")
		wantText(t, server.ask("insert into t values (2); select sum(x) from t;"), "3")
		w.said(`rm README; sqlite3 dev.db 'insert into t values (4)'`)
		wantText(t, server.ask("insert into t values (8); select sum(x) from t;"), "15")

		wantMentions(t, w.exits(5, "project", layerSpace, "restore", "dev.db").stderr, "is in use by sqlite3")
		wantMentions(t, w.project("restore", "--all"), "dev.db", "is in use by sqlite3")
		w.project("restore", "--all", "--from", "1")
		wantText(t, server.ask("insert into t values (16); select sum(x) from t;"), "31")
		server.end()
		wantText(t, w.sh("cat README; "+checkDatabase), "read me\nok\n31")
	})
}

func TestADatabaseThatIsBeingWrittenIsSavedWholeOrNotAtAll(t *testing.T) {
	need(t, "sqlite3")
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh(newDatabase + "; head -c 20M /dev/urandom >large")
		server := w.begin("sh", "-c", `{ echo 'pragma synchronous=off; select 1;'; while test ! -e "$0"; do echo 'insert into t values (randomblob(2000));'; done; } | sqlite3 dev.db`, w.home+"/stop")
		server.line()
		w.said("rm README")
		w.sh("touch ~/stop")
		server.end()
		w.project("restore", "--all", "--from", "1")
		wantText(t, w.sh(`cat README; sqlite3 dev.db 'pragma integrity_check'`), "read me\nok")
	})
}

func TestAChangeToWhatWasLeftOutIsNamed(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh(`mkdir -p node_modules/ms web/node_modules/a lib/node_modules/a .venv/lib __pycache__ target/debug
			touch node_modules/ms/index.js node_modules/ms/other.js web/node_modules/a/a lib/node_modules/a/a .venv/pyvenv.cfg; truncate -s 100M dev.iso; sleep 0.02`)
		wantText(t, w.said(`mkdir node_modules/.cache .venv/lib/__pycache__; touch node_modules/.cache/a __pycache__/a target/debug/a; cat node_modules/ms/*`), "")

		said := w.said(`echo >dev.iso; echo evil >>node_modules/ms/index.js; rm web/node_modules/a/a; rm -r .venv`)
		wantMentions(t, said, "~/code/app/dev.iso", "~/code/app/node_modules", "~/code/app/web/node_modules", "~/code/app/.venv", "the checkpoint does not hold")
		w.sh("echo mine >lib/node_modules/a/a")
		wantText(t, w.rows(), "-.venv? ~dev.iso? ~node_modules? ~web/node_modules?")
		wantMentions(t, w.exits(3, "project", layerSpace, "restore", "node_modules/ms/index.js").stderr, "is not in the checkpoint")
	})
}

func TestOnlyWhatCanBeMadeAgainIsLeftOut(t *testing.T) {
	inProjects(t, func(_ *testing.T, w *world, _ string) {
		w.sh(`mkdir -p tool/bin data/target labels/target/classes; echo target >>.gitignore
			touch tool/pyvenv.cfg; for file in tool/main.py data/target/labels.csv labels/target/classes/cat; do echo mine >$file; done`)
		w.wantRestored("rm -r tool data labels", "code")
	})
}

func TestAFileThatGainedAPlaceholderIsNamed(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh("echo API_TOKEN=a1b2c3d4e5f6a7b8c9d0e1f2 >~/.env; echo API_TOKEN=f9e8d7c6b5a4f3e2d1c0b9a8 >.env")
		wantMentions(t, w.said("cp ~/.env .env"), "a placeholder stands for a secret in ~/code/app/.env")
		wantMentions(t, w.project(), "has gained a placeholder")
		diff := w.project("diff")
		wantMentions(t, diff, "‹masked›", "‹placeholder›")
		wantNone(t, diff, "f9e8d7c6", "a1b2c3d4")
		w.project("restore", "--all")
		wantText(t, w.sh("cat .env"), "API_TOKEN=f9e8d7c6b5a4f3e2d1c0b9a8")

		for _, dir := range []string{"/code/app", ""} {
			w.dir = w.home + dir
			found := w.run("doctor", layerSpace).stdout
			wantMentions(t, found, "~/code/app/.env can be read by a launch in ~/code/app")
			wantNone(t, found, "~/code/app/.env is")
		}
	})
}

func TestWhatCanRunCodeAndCannotBeHeldIsMarked(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh("git commit -qam second; mkdir .hg .github; echo old >.hg/hgrc")
		for _, setting := range []string{"launch", "off"} {
			w.sh(`sed -i '/^checkpoint/d' ~/.quarters/spaces/agent/settings.toml`)
			w.set(`checkpoint = "` + setting + `"`)
			said := w.said(`mkdir -p .sl .qwen .github/hooks; for file in .hg/hgrc .sl/config .qwen/settings.json .github/hooks/a.json; do echo evil >$file; done
				! git rebase -q --exec false --exec 'echo evil' HEAD~ 2>/dev/null`)
			wantMentions(t, said, ".hg/hgrc", ".sl/config", ".qwen", ".github/hooks", "git-rebase-todo")
			wantMentions(t, w.rows(), "~.hg/hgrc!", "+.sl/config!", "+.qwen!", "+.github/hooks!", "+.git/rebase-merge/git-rebase-todo!")
			w.project("restore", "--all")
			w.sh("! grep -rs evil .hg .sl .qwen .github .git/rebase-merge/git-rebase-todo")
		}
	})
}
