package spaces

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

const viewed = "quarters exec s --home-view -- "

func TestAHomeViewCoversThePasswdHome(t *testing.T) {
	t.Parallel()
	w := e2e.NewGuestWorld(t)
	w.Sh(`quarters create s; mkdir ~/.ssh; echo secret > ~/.ssh/id; echo host > ~/note`)
	w.In("s", "echo space > ~/note")
	e2e.WantText(t, w.Sh(viewed+`sh -ec 'test "$HOME" = ~guest; test ! -e ~guest/.ssh/id; test ! -e ~/.quarters
		cat ~guest/note; echo new > ~guest/made; id -u; id -G; quarters current; grep -E "^Cap(Prm|Eff|Amb)" /proc/self/status | cut -f2 | uniq'`),
		"space\n61234\n61234\ns\n0000000000000000")
	e2e.WantText(t, w.In("s", "cat ~/made"), "new")
	e2e.WantText(t, w.Sh("ls ~; cat ~/note"), "note\nhost")
	e2e.WantMentions(t, w.OK("env", "s", "--home-view"), "\nHOME="+w.Home+"\n")

	for _, command := range [][]string{{"host", "true"}, {"list"}, {"create", "x"}, {"exec", "s", "true"}, {"rm", "s", "--confirm", "s"}} {
		got := w.Exits(6, append([]string{"exec", "s", "--home-view", "quarters"}, command...)...)
		e2e.WantMentions(t, got.Stderr, "inside a home view")
	}
	w.OK("create", "layered", "--layer")
	e2e.WantMentions(t, w.Exits(6, "exec", "layered", "--home-view", "true").Stderr, "is for clean spaces")
}

func TestAHomeViewKeepsTheProjectAndTheToolchains(t *testing.T) {
	t.Parallel()
	w := e2e.NewGuestWorld(t)
	w.Sh(`quarters create s; cd
		mkdir -p code/app/.git code/app/src code/app/.venv/bin code/other data .pyenv/shims .nvm/v1/bin .nvm/v1/lib bin
		echo top > code/app/README; echo other > code/other/file; echo table > data/file; echo key > .nvm/v1/private
		for tool in .pyenv/shims/snake .nvm/v1/lib/cli; do echo "echo ${tool##*/}" > $tool; chmod +x $tool; done
		ln -s ../lib/cli .nvm/v1/bin/packager; cp "$(command -v quarters)" bin/`)
	const start = `PATH=~/bin:~/code/app/.venv/bin:~/.pyenv/shims:~/.nvm/v1/bin:$PATH; cd ~/code/app/src; quarters exec s `
	for _, flags := range []string{"--home-view", "--confine", "--home-view --confine"} {
		e2e.WantText(t, w.Sh(start+flags+` --share ~/data:ro -- sh -ec '
			cat ../README ~guest/data/file; snake; packager; quarters current; test "$PWD" = ~guest/code/app/src
			echo built > out; echo > ~/own; echo > ../.venv/bin/installed
			for attempt in "cat ../../other/file" "cat ~guest/.nvm/v1/private" "touch ~guest/data/new" "touch ~guest/.nvm/v1/bin/new"; do
				if eval "$attempt"; then echo "allowed: $attempt"; fi; done'; cat out; rm out`),
			"top\ntable\nsnake\ncli\ns\nbuilt")
	}
	e2e.WantText(t, w.Sh(`cd; `+viewed+`sh -c 'test "$PWD" = "$HOME" && test ! -e code/app/README' 2>&1`),
		"quarters: ~ does not pass through: it is the home, or above it.")
	e2e.WantText(t, w.Sh(`cd ~/.quarters/spaces/s/home/.config; `+viewed+`pwd 2>&1`), w.Home+"/.config")
	w.Sh(`quarters exec s --home-view --share ~/data -- touch ~/data/new; test -e ~/data/new`)
}

func TestAHomeViewKeepsBothHomesSafe(t *testing.T) {
	t.Parallel()
	w := e2e.NewGuestWorld(t)
	w.Sh("mkdir -p ~/.ssh ../named/.ssh ../named/data; echo key | tee ~/.ssh/id ../named/.ssh/id")
	named := filepath.Dir(w.Home) + "/named"
	w.Env = append(w.Env, "HOME="+named)
	w.OK("create", "s")
	for _, home := range []string{w.Home, named} {
		e2e.WantMentions(t, w.Exits(2, "exec", "s", "--home-view", "--share", home+"/.ssh", "true").Stderr, ".ssh")
		e2e.WantText(t, w.Sh("cd "+home+"/.ssh; quarters exec s --home-view --confine cat id || true"), "")
	}
	w.Sh(`quarters exec s --home-view --confine --share '~/data' touch ~/data/new`)
}

func TestSupplementaryGroups(t *testing.T) {
	t.Parallel()
	w := e2e.NewGuestWorld(t, e2e.GuestID, e2e.GuestID+1)
	w.Sh("quarters create s; quarters create agent --layer; echo old > ~/file; echo team > team; chmod 040 team")
	e2e.Must(t, os.Chown(w.Dir+"/team", 0, e2e.GuestID+1))
	e2e.WantMentions(t, w.Exits(6, "exec", "s", "--home-view", "true").Stderr, "1 supplementary group", "--keep-groups")
	e2e.WantText(t, w.OK("exec", "s", "--home-view", "--keep-groups", "cat", "team"), "team")
	w.Sh(`printf 'home_view = true\nkeep_groups = true\n' > ~/.quarters/spaces/s/settings.toml`)
	e2e.WantText(t, w.In("s", "echo $HOME"), w.Home)

	e2e.WantText(t, w.In("agent", "cat team; echo new > ~guest/file; id -u; grep CapEff /proc/self/status"), "team\n61234\nCapEff:\t0000000000000000")
	e2e.WantText(t, w.StatusOf("agent").Layer.Backend+" "+w.Read("file"), "overlay old")
}

func TestSSHAcceptsTheSystemConfigInANamespace(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "ssh")
	w := e2e.NewGuestWorld(t)
	e2e.Must(t, os.MkdirAll("/etc/ssh/ssh_config.d", 0o755))
	for path, text := range map[string]string{
		"/etc/ssh/ssh_config": "Include /etc/ssh/ssh_config.d/*.conf\n", "/etc/site.conf": "  include = policy\n", "/etc/ssh/policy": "Port 2022\n",
	} {
		e2e.Must(t, os.WriteFile(path, []byte(text), 0o644))
	}
	e2e.Must(t, os.Symlink("/etc/site.conf", "/etc/ssh/ssh_config.d/site.conf"))
	w.Sh("quarters create s; quarters create agent --layer")
	const ask = `command -p ssh -G example.invalid | grep "^port "`
	e2e.WantText(t, w.Sh(viewed+"sh -c '"+ask+"'"), "port 2022")
	first := w.ShellIn("agent", "--backend", "overlay")
	e2e.WantText(t, first.Ask(ask+" || echo failed"), "port 2022")
	e2e.WantText(t, w.In("agent", ask), "port 2022")
	adapted := strings.TrimPrefix(ask, "command -p ")
	e2e.WantText(t, w.In("agent", adapted)+w.Sh(viewed+adapted), "port 2022\nport 2022")

	e2e.Must(t, os.Chmod("/etc/ssh/policy", 0o666))
	e2e.WantMentions(t, w.Exits(1, "exec", "s", "--home-view", "sh", "-c", ask).Stderr, "Bad owner or permissions")
}
