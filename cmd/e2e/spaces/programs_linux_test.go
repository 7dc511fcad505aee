package spaces

import (
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// installedPrograms are laid out as Claude Code, pipx, npm and a dotfile manager do it.
const installedPrograms = `cd; mkdir -p .local/bin .local/share/agent/versions .local/lib/node_modules/@a/cli dotfiles code/app .ssh
	program() { printf '#!/bin/sh\n%s\n' "$2" >"$1"; chmod +x "$1"; }
	program .local/bin/plain 'echo plain'; echo token >.local/share/agent/login
	program .local/share/agent/versions/1.0 'echo agent'; ln -s ~/.local/share/agent/versions/1.0 .local/bin/agent
	program .local/lib/node_modules/@a/cli/run 'cat "$(dirname "$(readlink -f "$0")")/data"'; echo cli >.local/lib/node_modules/@a/cli/data
	ln -s ../lib/node_modules/@a/cli/run .local/bin/cli
	program dotfiles/script 'echo script'; ln -s ../../dotfiles/script .local/bin/script; echo token >dotfiles/env
	program .ssh/helper 'echo key'; ln -s ~/.ssh/helper .local/bin/helper
	mkdir -p .local/share/pipx/venvs/tool; cd .local/share/pipx/venvs/tool
	` + e2e.PythonInHome + `
	echo 'print("tool")' >"$(echo .venv/lib/python*/site-packages)/tool.py"
	printf '#!%s\nimport tool\n' "$PWD/.venv/bin/python" >.venv/bin/tool; chmod +x .venv/bin/tool; ln -s "$PWD/.venv/bin/tool" ~/.local/bin/tool`

func TestTheUsersProgramsRunWhereTheHomeIsCoveredOrRefused(t *testing.T) {
	e2e.Need(t, "/usr/bin/python3")
	e2e.InModes(t, func(t *testing.T, w *e2e.World, _ e2e.LaunchMode) {
		w.Sh(installedPrograms)
		w.Dir = w.Home + "/code/app"
		const run = `PATH=~/.local/bin:$PATH; $RUN `
		e2e.WantText(t, w.Sh(run+`sh -ec 'plain; agent; cli; script; tool'`), "plain\nagent\ncli\nscript\ntool")
		e2e.WantText(t, w.Sh(run+e2e.Attempts+`helper "cat $HOME/.local/share/agent/login" "cat $HOME/dotfiles/env" "echo >>$HOME/.local/share/agent/versions/1.0"`), "")
		e2e.WantText(t, w.Sh(`cd ~/.quarters/spaces/s/home; find .local/share .local/bin -mindepth 1; test ! -e dotfiles`), "")
		e2e.WantText(t, w.Sh(run+`sh -ec 'echo "echo own" >~/.local/bin/agent; chmod +x ~/.local/bin/agent; agent'`), "own")

		// A run can aim the project's interpreter at anything, and must gain nothing by it.
		w.Sh(`mkdir -p .venv/bin ~/private/bin ~/private/share; : >.venv/pyvenv.cfg; echo notes >~/private/share/notes
			cp /bin/sh ~/private/bin/python; ln -s ~/private/bin/python .venv/bin/python`)
		e2e.WantText(t, w.Sh(run+e2e.Attempts+`"cat $HOME/private/share/notes"`), "")
	}, "home-view", "confined", "confined-landlock")
}

func TestConfinedRunsHaveSharedMemory(t *testing.T) {
	e2e.Need(t, "/usr/bin/python3")
	e2e.InModes(t, func(t *testing.T, w *e2e.World, m e2e.LaunchMode) {
		e2e.WantText(t, w.Sh(`${RUN%--} --confine -- /usr/bin/python3 -c 'import multiprocessing as m; print(m.Pool(1).map(abs, [-1]))'`), "[1]")
		if !m.ByLandlock() {
			e2e.WantText(t, w.Sh(`${RUN%--} --confine -- touch /dev/shm/left; ${RUN%--} --confine -- ls -A /dev/shm`), "")
		}
	}, "confined", "confined-landlock", "home-view", "overlay", "links")
}

func TestAShareWorksAtItsPathOrIsRefused(t *testing.T) {
	e2e.InModes(t, func(t *testing.T, w *e2e.World, m e2e.LaunchMode) {
		w.Sh(`mkdir -p ../disk ~/deep/data; ln -s "$PWD/../disk" ~/out; ln -s deep/data ~/in; echo >~/notes; echo >../file`)
		for _, file := range []string{"~/notes", "~/notes:ro", "../file:ro"} {
			e2e.WantMentions(t, w.Sh(`${RUN%--} --share `+file+` true 2>&1 || echo "status $?"`), "replace a file by rename", "directory that holds it", "status 2")
		}
		w.Sh(`for dir in ~/out ~/in; do ${RUN%--} --share $dir -- sh -ec 'echo >$0/new; mv $0/new $0/saved' $dir; test -e $dir/saved; done`)
		if m.Name == "home-view" {
			w.In("s", "echo own >~/in")
			e2e.WantMentions(t, w.Sh(`${RUN%--} --share ~/in true 2>&1 || :`), "the space has its own ~/in")
		}
	}, "home-view", "confined", "confined-landlock", "overlay", "links")
}

func TestHalfAnEnvironmentStaysOnTheHost(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "direnv", "/usr/bin/python3", "git")
	w := e2e.NewWorld(t)
	w.OK("create", "s")
	w.InProject(`/usr/bin/python3 -m venv --without-pip ~/personal; /usr/bin/python3 -m venv --without-pip .venv
		printf 'PATH_add ~/tools\nPATH_add bin\n' >.envrc; direnv allow
		mkdir -p ~/.asdf/shims ~/.other/shims ~/.nodenv/shims; echo >~/.other/shims/x; echo "export NODENV_ROOT=\"$HOME/.nodenv\"" >~/.nodenv/shims/node`)
	const show = ` quarters exec s -- sh -c 'echo "$PATH:$VIRTUAL_ENV"' | tr : '\n' | sed -n "/quarters/d; s|^$HOME/||p"`
	e2e.WantText(t, w.Sh(`. ~/personal/bin/activate;`+show), "")
	e2e.WantText(t, w.Sh(`. .venv/bin/activate;`+show), "code/app/.venv/bin\ncode/app/.venv")
	e2e.WantText(t, w.Sh(`direnv exec .`+show), "code/app/bin")
	const shims = `PATH=~/.asdf/shims:~/.other/shims:~/.nodenv/shims:$PATH;`
	e2e.WantText(t, w.Sh(shims+show), ".nodenv/shims")
	e2e.WantMentions(t, w.Sh(shims+"quarters doctor s"), ".asdf/shims is left out of PATH")
	e2e.WantText(t, w.Sh(`echo >.tool-versions;`+shims+show), ".asdf/shims\n.nodenv/shims")
}

func TestAFallbackIsAnnouncedOnceWithTheWayOut(t *testing.T) {
	t.Parallel()
	w := e2e.NewOrdinaryWorld(t)
	w.OK("create", "s", "--layer")
	restricted := e2e.RestrictedDir() + "/quarters "
	said := w.Sh(restricted + "exec s true 2>&1")
	e2e.WantMentions(t, said, "user namespaces are restricted", "are refused", "agent's own sandbox", "change the modes")
	if strings.Count(said, "\n") != 1 {
		t.Errorf("that is not one line:\n%s", said)
	}
	e2e.WantText(t, w.Sh(restricted+"exec s true 2>&1"), "")
	e2e.WantMentions(t, w.Sh(restricted+"doctor s"), `"`+e2e.Binary+`" flags=(unconfined) { userns, }`, "sudo apparmor_parser -r /etc/apparmor.d/quarters-", "WAL mode")
}

func TestAHomeWithAColonWorksOnEachBackend(t *testing.T) {
	t.Parallel()
	w := e2e.NewOrdinaryWorld(t)
	const odd = `export HOME="$HOME/a:b"; mkdir -p "$HOME/.local/bin"; printf '#!/bin/sh\necho found\n' >"$HOME/.local/bin/tool"; chmod +x "$HOME/.local/bin/tool"; `
	e2e.WantMentions(t, w.Sh(odd+`quarters create clean; quarters exec clean true 2>&1 || :`), "set QUARTERS_ROOT")
	for _, backend := range e2e.Backends() {
		e2e.WantMentions(t, w.Sh(odd+`s=`+backend+`; quarters create $s --layer
			quarters exec $s --backend $s -- sh -ec 'tool; echo >~/new'; quarters home $s`), "found", "~/new")
	}
}
