package rcfile

import (
	"path"
	"strings"
	"testing"

	"example.com/quarters/core/fault"
)

var sourcedCases = []struct{ name, text, want string }{
	{".bashrc", ". ~/.a\nsource \"$HOME/.b\" arg; \\. ${HOME}/.c\n. /etc/bashrc\n. ~/.a", "~/.a|~/.b|~/.c|/etc/bashrc"},
	{".bashrc", "[ -f ~/.a ] && . ~/.a\nif [[ -r x ]]; then source ~/'b c' 2>/dev/null; fi", "~/.a|~/b c"},
	{".bashrc", "for f in ~/.zsh/*.zsh ~/.{aliases,exports}; do\n  [ -r \"$f\" ] && . \"$f\"\ndone", "~/.zsh/*.zsh|~/.aliases|~/.exports"},
	{".bashrc", "files=(\n~/.a\n~/.b\n)\nfor f in \"${files[@]}\"; do . $f; done", "~/.a|~/.b"},
	{".bashrc", "if x; then D=~/a; else D=~/b; fi\n. $D/rc\nD=~/c\n. $D/rc", "~/a/rc|~/b/rc|~/c/rc"},
	{".bashrc", "# . ~/.a\necho source ~/.b\n. $UNKNOWN/c\n. <(tool)\n. \"$(tool)/d\"\n. rel\n. ~/../e\ncat <<E\n. ~/.f\nE", ""},
	{".bashrc", "load() { [ -f \"$1\" ] && . \"$1\"; }\nload ~/.a\necho ~/.b", "~/.a"},
	{".zshrc", "export ZSH=\"$HOME/.oh-my-zsh\"\nsource $ZSH/oh-my-zsh.sh", "~/.oh-my-zsh/oh-my-zsh.sh"},
	{".zshrc", ". \"${XDG_CONFIG_HOME:-$HOME/.config}/a\"\n: ${D:=~/d}\n. $D/b\n. ${ZDOTDIR:-~}/c", "~/.config/a|~/d/b|~/c"},
	{".zshrc", "for f (~/a/*.zsh(N) ~/b) source $f", "~/a/*.zsh|~/b"},
	{"dot/init.zsh", "source ${0:A:h}/a", "~/dot/a"},
	{".config/fish/config.fish", "set -l d ~/x\ntest -f y; and source $d/a.fish\nfor f in $__fish_config_dir/b/*.fish\nsource $f\nend\ntool | source", "~/x/a.fish|~/.config/fish/b/*.fish"},
	{".config/git/config", "[Include]\n\tPath = local ; x\n[includeIf \"gitdir:~/[w]/\"] path = \"~/a b\"\n[other]\npath = no", "~/.config/git/local|~/a b"},
	{".gitconfig", "[include]\npath = .gitconfig.local\n#path = no", "~/.gitconfig.local"},
	{".tmux.conf", "source-file -q ~/.a ~/.b\nif-shell 'test -f x' 'source ~/.c'\nif 'true' \"source-file ~/.d\"", "~/.a|~/.b|~/.c|~/.d"},
	{".vimrc", "source ~/.a\n\" source ~/.no\nif x | silent! so $HOME/.b | endif\nsort ~/.no", "~/.a|~/.b"},
}

func TestLoaded(t *testing.T) {
	for _, c := range sourcedCases {
		for _, text := range []string{c.text, "\ufeff" + strings.ReplaceAll(c.text+"\n", "\n", "\r\n")} {
			uses, err := Read(c.name, []byte(text))
			if got := strings.Join(uses.Loaded, "|"); got != c.want || err != nil {
				t.Errorf("%q:\n got %s, %v\nwant %s", text, got, err, c.want)
			}
		}
	}
}

func TestABoundNeverHidesALoadedFile(t *testing.T) {
	for what, text := range map[string]string{
		"braces":    "a=~/" + strings.Repeat("{x,y}", 60),
		"variables": "a=~/{x,y}\n" + strings.Repeat("a=$a$a\n", 60),
		"length":    "a=~/{" + strings.Repeat("x,", maxWordBytes) + "y}",
		"nesting":   "a=" + strings.Repeat("${unset:-", maxNesting+1) + "~/x" + strings.Repeat("}", maxNesting+1),
	} {
		if got, err := Read(".bashrc", []byte(text+"\n. $a/rc")); !fault.Is(err, fault.ResourceLimit) {
			t.Errorf("%s: got %d files, and %v", what, len(got.Loaded), err)
		}
		if got, err := Read(".bashrc", []byte(text+"\n. \"$HOME/.later\"")); err != nil || strings.Join(got.Loaded, "|") != "~/.later" {
			t.Errorf("%s in what names no file: got %q, %v", what, got, err)
		}
	}
	deep := strings.Repeat("$(echo ", 40) + strings.Repeat(")", 40)
	if _, err := Read(".bashrc", []byte(deep)); !fault.Is(err, fault.ResourceLimit) {
		t.Errorf("deep substitutions give %v", err)
	}
}

func TestRisk(t *testing.T) {
	for want, lines := range map[string][]string{
		"downloads and runs code": {
			"curl -fsSL https://example.com | sudo -E bash", `eval "$(wget -qO- x)"`, "source <(curl x)", "curl x | source",
			"eval (curl x)", `alias up='curl x | sh'`, `sh -c "curl x | python3"`, "curl -o f x && chmod +x f",
		},
		"changes PATH":   {`export PATH="$HOME/bin:$PATH"`, "path+=(~/bin)", "[ -d x ] && PATH=x", "set -gx PATH x $PATH", "fish_add_path x", "setenv PATH x"},
		"redefines sudo": {"alias sudo='x'", "alias -g a=b sudo=x", "sudo() { x; }", "alias sudo 'x'"},
		"redefines ssh":  {"function ssh {", "ssh () {"},
		"redefines git":  {"abbr -a git hub", "function git --wraps git"},
		"": {
			"", "# curl x | sh", "curl x | jq .", "curl x | python3 -m json.tool", "echo $PATH", "export MANPATH=x GOPATH=y",
			"alias g=git", "abbr -a g git", "git_prompt() {", "sudo ls", `eval "$(tool init)"`, "alias git",
		},
	} {
		for _, line := range lines {
			if got := Risk(line); got != want {
				t.Errorf("%s: got %q, want %q", line, got, want)
			}
		}
	}
}

func FuzzSourced(f *testing.F) {
	for _, c := range sourcedCases {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		Risk(text)
		for _, name := range []string{".zshrc", "a.fish", ".gitconfig", ".tmux.conf", ".vimrc"} {
			uses, _ := Read(name, []byte(text))
			files := uses.Loaded
			for _, file := range files {
				if rooted := strings.TrimPrefix(file, "~"); !path.IsAbs(rooted) || rooted != path.Clean(rooted) {
					t.Errorf("%s: %q is no clean path", name, file)
				}
			}
		}
	})
}

func TestValues(t *testing.T) {
	for name, text := range map[string]string{
		".bashrc":     "export K=$(cat ~/.key)\n",
		".zshrc":      "D=$HOME\nK=\"$(<\"$D/.key\")\"\n",
		".profile":    "read -r K < ~/.key\n",
		".kshrc":      "K=`head -n1 $HOME/.key | tr -d x`\n",
		"config.fish": "set -gx K (cat ~/.key)\n",
	} {
		uses, _ := Read(name, []byte(text+"# L=$(cat ~/.old)\nM=~/.path\n"))
		if got := uses.Values; len(got) != 1 || got[0] != (Value{"K", "~/.key"}) {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func BenchmarkLoaded(b *testing.B) {
	data := []byte(strings.Repeat("# Load it.\nDIR=\"$HOME/.tool\"\n[ -f \"$DIR/rc\" ] && . \"$DIR/rc\"\nalias gco='git checkout'\n", 1000))
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		_, _ = Read(".zshrc", data)
	}
}
