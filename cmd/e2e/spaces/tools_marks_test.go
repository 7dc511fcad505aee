package spaces

import (
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestNoMarkOfThePasswdHomeShowsInASpace(t *testing.T) {
	t.Parallel()
	w := e2e.MarkedAccount(t, false)
	w.OK("create", "work")
	w.OK("create", "old")
	// What the earlier Quarters put in a home.
	w.Sh(`cd ~/.quarters/spaces/old/home; find . -mindepth 1 -delete; mkdir -p .config/npm; touch .gitconfig .config/npm/npmrc`)
	for _, ask := range []struct{ tool, script string }{
		{"ssh", `ssh -G known.invalid`},
		{"ssh-keygen", `ssh-keygen -F known.invalid; ssh-keygen -l`},
		{"git", `git config --list`},
		{"gpgconf", `gpgconf --list-options gpg`},
		{"sh", `sh -lc 'ssh -G known.invalid'`},
		{"bash", `bash -ic true; bash -lc 'ssh -G known.invalid'`},
		{"zsh", `zsh -lc 'ssh -G known.invalid'`},
		{"fish", `fish -lc 'ssh -G known.invalid'`},
		{"tmux", `tmux start-server \; show -g`},
		{"curl", `curl -s file:///dev/null`},
		{"npm", `NPM_CONFIG_UPDATE_NOTIFIER=false npm config get init-author-name`},
		{"gh", `gh config get editor`},
		{"pip3", `pip3 config list`},
		{"go", `go env GOPRIVATE`},
		{"vim", `vim -X --not-a-term -c 'set titlestring?' -c quit`},
		{"nvim", `nvim --headless -c 'set titlestring?' -c quit`},
		{"mvn", `MAVEN_OPTS=-XX:-UsePerfData mvn --offline -X validate`},
	} {
		t.Run(ask.tool, func(t *testing.T) {
			e2e.Need(t, ask.tool)
			script := "exec 2>&1; set +e; " + ask.script + "; exit 0"
			e2e.WantMentions(t, w.Sh(script), e2e.HostMark)
			for _, space := range []string{"work", "old"} {
				if said := w.In(space, script); strings.Contains(said, e2e.HostMark) || strings.Contains(said, w.Home+"/.ssh") {
					t.Errorf("the host shows in %s:\n%s", space, said)
				}
			}
		})
	}
}

type probedTool struct {
	Tool, Tier, Probe, Evidence string
	Installed                   bool
}

func TestProbeFindsEveryInstalledToolIsolatedAndChangesNothing(t *testing.T) {
	t.Parallel()
	w := e2e.MarkedAccount(t, true)
	e2e.Need(t, "uv", "mise", "rbenv", "gradle", "codex", "claude", "opencode")
	// A guarded launch needs some empty directories to mount on, and another launch may be using them by now.
	// The one error that find may meet in /tmp is that another test has just removed its directory.
	const everything = `find ~ . "$XDG_RUNTIME_DIR" ! -path "$XDG_RUNTIME_DIR" ! -path "$XDG_RUNTIME_DIR/gnupg" \
		\( -type d -print -o -printf '%p %s %T@\n' \)
		{ errors=$(find /tmp -maxdepth 1 -user "$USER" ! -name 'quarters-[0-9]*' ! -name '*-daemon-[0-9]*' 2>&1 >&3) || :; } 3>&1
		if printf %s "$errors" | grep -v 'No such file or directory'; then exit 1; fi
		for dir in /tmp/quarters-$(id -u) /tmp/*-daemon-$(id -u); do if test -d $dir; then ls -A $dir; fi; done`
	w.Sh(`mkdir ~/.rbenv; mkdir -p ~/.local/share/mise`)
	before := w.Sh(everything)
	var report struct{ Tools []probedTool }
	w.Decode(&report, "doctor", "--probe")
	for _, tool := range report.Tools {
		want := "isolated"
		if tool.Tier == "D" || tool.Tool == "rbenv" || tool.Tool == "mise" {
			want = "shared"
		}
		if tool.Installed && tool.Tool != "VS Code" && (tool.Probe != want || tool.Evidence == "") {
			t.Errorf("%+v, want %s", tool, want)
		}
	}
	if after := w.Sh(everything); after != before {
		t.Errorf("before:\n%s\nafter:\n%s", before, after)
	}
}

func TestProbeReportsALeakAndABrokenTool(t *testing.T) {
	t.Parallel()
	w := e2e.NewWorld(t)
	withOnly(w, "git", "gh")
	w.Write(".gitconfig", "[user]\nname = Host\n")
	w.Write(".config/gh/config.yml", "editor: "+e2e.HostMark+"\n")
	for tool, variable := range map[string]string{"git": "HOME=" + w.Home, "gh": "GH_CONFIG_DIR=" + w.Home + "/.config/gh"} {
		withStub(w, tool, variable+" exec "+strings.TrimSpace(w.Sh("command -v "+tool))+` "$@"`)
	}
	withStub(w, "uv", `touch="$0.ran"; : >"$touch"; printf 'no \033[2Jlicence\n' >&2; exit 3`)
	w.OK("doctor")
	w.Sh(`! [ -e "$(command -v uv).ran" ]`)
	said := strings.Join(strings.Fields(w.Exits(1, "doctor", "--probe").Stdout), " ")
	e2e.WantMentions(t, said, "git leaks uses the host's "+w.Home+"/.gitconfig", "gh leaks", `uv broken failed: no \x1b[2Jlicence`)
	if strings.Contains(said, e2e.HostMark) {
		t.Errorf("the evidence shows a setting of the host:\n%s", said)
	}
	e2e.WantMentions(t, w.Exits(1, "doctor", "--probe", "--json").Stdout, `"probe":"leaks"`)
}
