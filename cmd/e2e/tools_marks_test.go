package e2e

import (
	"strings"
	"testing"
)

func TestNoMarkOfThePasswdHomeShowsInASpace(t *testing.T) {
	t.Parallel()
	w := markedAccount(t, false)
	w.ok("create", "work")
	w.ok("create", "old")
	// What the earlier Quarters put in a home.
	w.sh(`cd ~/.quarters/spaces/old/home; find . -mindepth 1 -delete; mkdir -p .config/npm; touch .gitconfig .config/npm/npmrc`)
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
			need(t, ask.tool)
			script := "exec 2>&1; set +e; " + ask.script + "; exit 0"
			wantMentions(t, w.sh(script), hostMark)
			for _, space := range []string{"work", "old"} {
				if said := w.in(space, script); strings.Contains(said, hostMark) || strings.Contains(said, w.home+"/.ssh") {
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
	w := markedAccount(t, true)
	need(t, "uv", "mise", "rbenv", "gradle", "codex", "claude", "opencode")
	// A guarded launch needs some empty directories to mount on, and another launch may be using them by now.
	const everything = `find ~ . "$XDG_RUNTIME_DIR" ! -path "$XDG_RUNTIME_DIR" ! -path "$XDG_RUNTIME_DIR/gnupg" \
		\( -type d -print -o -printf '%p %s %T@\n' \)
		find /tmp -maxdepth 1 -user "$USER" ! -name 'quarters-[0-9]*' ! -name '*-daemon-[0-9]*'
		for dir in /tmp/quarters-$(id -u) /tmp/*-daemon-$(id -u); do if test -d $dir; then ls -A $dir; fi; done`
	w.sh(`mkdir ~/.rbenv; mkdir -p ~/.local/share/mise`)
	before := w.sh(everything)
	var report struct{ Tools []probedTool }
	w.decode(&report, "doctor", "--probe")
	for _, tool := range report.Tools {
		want := "isolated"
		if tool.Tier == "D" || tool.Tool == "rbenv" || tool.Tool == "mise" {
			want = "shared"
		}
		if tool.Installed && tool.Tool != "VS Code" && (tool.Probe != want || tool.Evidence == "") {
			t.Errorf("%+v, want %s", tool, want)
		}
	}
	if after := w.sh(everything); after != before {
		t.Errorf("before:\n%s\nafter:\n%s", before, after)
	}
}

func TestProbeReportsALeakAndABrokenTool(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.withOnly("git", "gh")
	w.write(".gitconfig", "[user]\nname = Host\n")
	w.write(".config/gh/config.yml", "editor: "+hostMark+"\n")
	for tool, variable := range map[string]string{"git": "HOME=" + w.home, "gh": "GH_CONFIG_DIR=" + w.home + "/.config/gh"} {
		w.withStub(tool, variable+" exec "+strings.TrimSpace(w.sh("command -v "+tool))+` "$@"`)
	}
	w.withStub("uv", `touch="$0.ran"; : >"$touch"; printf 'no \033[2Jlicence\n' >&2; exit 3`)
	w.ok("doctor")
	w.sh(`! [ -e "$(command -v uv).ran" ]`)
	said := strings.Join(strings.Fields(w.exits(1, "doctor", "--probe").stdout), " ")
	wantMentions(t, said, "git leaks uses the host's "+w.home+"/.gitconfig", "gh leaks", `uv broken failed: no \x1b[2Jlicence`)
	if strings.Contains(said, hostMark) {
		t.Errorf("the evidence shows a setting of the host:\n%s", said)
	}
	wantMentions(t, w.exits(1, "doctor", "--probe", "--json").stdout, `"probe":"leaks"`)
}
