package layers

import (
	"fmt"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// liveIn gives the world a home such as people have.
func liveIn(w *e2e.World) {
	w.Write("dotfiles/zshrc", "export ZSH=\"$HOME/.oh-my-zsh\"\nsource $ZSH/oh-my-zsh.sh\nexport GITHUB_TOKEN=MARK0123456789abcdef\n")
	w.Write(".oh-my-zsh/oh-my-zsh.sh", "for file in $ZSH/lib/*.zsh; do source $file; done\n")
	for i := range 20 {
		w.Write(fmt.Sprintf(".oh-my-zsh/lib/%d.zsh", i), strings.Repeat(fmt.Sprintf("alias a%d='git log --oneline'\n", i), 200))
	}
	for i := range 2000 {
		w.Write(fmt.Sprintf(".config/app%d/%d.conf", i%40, i), "setting = true\n")
	}
	w.Write(".bashrc", "export NPM_TOKEN='MARK0123456789abcdef'\r\nalias old=1\n")
	w.Write(".npmrc", "//registry.example.com/:_authToken=MARK0123456789abcdef\n")
	w.Write(".pypirc", "[pypi]\npassword = MARK0123456789abcdef\n")
	w.Write(".config/fish/config.fish", "set -gx API_KEY MARK0123456789abcdef\n")
	w.Write(".gitconfig", "[user]\n\tname = Someone\n")
	w.Write(".ssh/id_ed25519", "MARK")
	w.Write(".local/bin/existing", "#!/bin/sh\n")
	w.Sh(`ln -s dotfiles/zshrc "$HOME/.zshrc"`)
}

const realTools = `
git config --global alias.st status
npm config set prefix "$HOME/.local"
mkdir package && cd package
echo '{"name":"hello","version":"1.0.0","bin":"hello"}' >package.json
printf '#!/bin/sh\necho from npm\n' >hello
npm pack --silent && npm install -g --offline --silent ./hello-1.0.0.tgz
go env -w GOPRIVATE=example.com
vim -Nes -c '$put =\"alias vi=vim\"' -c wq ~/.zshrc
sed -e s/old=1/new=2/ ~/.bashrc >~/.bashrc.tmp && mv ~/.bashrc.tmp ~/.bashrc
[ "$(uname)" != Linux ] || sed -i s/true/false/ ~/.config/app1/1.conf
mkdir -p ~/.tool/bin ~/.tool/share
echo installed >~/.tool/share/greeting
printf '#!/bin/sh\ncat %s\n' "$HOME/.tool/share/greeting" >~/.tool/bin/tool
chmod +x ~/.tool/bin/tool
ln -s ~/.tool/bin/tool ~/.local/bin/tool
echo "export TOOL_HOME=$HOME/.tool" >>~/.bashrc
tool && hello
! grep -Rs MARK ~/
`

func TestRealToolsWorkInALayerOverALivedInHome(t *testing.T) {
	e2e.Need(t, "git", "npm", "go", "vim")
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, _ string) {
		liveIn(w)
		before := realTree(w)
		w.In(e2e.LayerSpace, realTools)
		e2e.SameTree(t, "the real home", before, realTree(w))
		if diff := w.Review("diff"); strings.Contains(diff, "MARK") {
			t.Errorf("a secret is in the diff:\n%s", diff)
		}
		if applied := w.Review("apply", "--all"); strings.Contains(applied, "Left waiting") {
			t.Error(applied)
		}
		w.OK("rm", e2e.LayerSpace, "--confirm", e2e.LayerSpace)
		got := w.Sh(`PATH=~/.local/bin:$PATH; tool; hello; git config alias.st; go env GOPRIVATE; npm config get prefix
			test -L ~/.zshrc; tail -1 ~/.zshrc; tail -2 ~/.bashrc; cat ~/.bashrc ~/.npmrc ~/.zshrc | grep -c MARK`)
		want := fmt.Sprintf("installed\nfrom npm\nstatus\nexample.com\n%s/.local\nalias vi=vim\nalias new=2\nexport TOOL_HOME=%[1]s/.tool\n3\n", w.Home)
		if got != want {
			t.Errorf("from the real home:\n%s\nwant:\n%s", got, want)
		}
	})
}

func TestCodingAgentsKeepTheirSettings(t *testing.T) {
	e2e.Need(t, "claude", "codex", "copilot")
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, _ string) {
		// These commands only read and write settings, and the variable turns off Claude Code's own traffic.
		const offline = "export CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 COPILOT_OFFLINE=true; "
		for _, name := range []string{"first", "second"} { // the agents' directories exist only the second time
			script := offline + "claude --version; codex --version; claude mcp add -s user " + name + " -- true; codex mcp add " + name + " -- true; codex mcp list; copilot mcp add " + name + " -- true"
			w.In(e2e.LayerSpace, script)
			const configured = "cd; cat .claude.json .codex/config.toml .copilot/mcp-config.json 2>/dev/null || true"
			e2e.WantNone(t, w.Sh(configured), `"`+name+`"`, "mcp_servers."+name)
			e2e.WantMentions(t, w.Review("list"), "changes wait", "~/.claude.json", "~/.codex/config.toml", "~/.copilot/mcp-config.json")
			e2e.WantMentions(t, w.In(e2e.LayerSpace, configured), `"`+name+`"`, "mcp_servers."+name)
			w.Review("apply", "--all")
			e2e.WantMentions(t, w.Sh(configured), `"`+name+`"`, "mcp_servers."+name)
			w.WantWaiting()
		}
	})
}
