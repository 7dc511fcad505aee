package syntax

import (
	"strings"
	"testing"
)

func TestFormatOf(t *testing.T) {
	for want, names := range map[Format]string{
		Shell:  ".zshrc .profile .envrc .cargo/env .env.sh .zsh/tmux.zsh .json_helpers .bash_py",
		Fish:   ".config/fish/config.fish .config/fish/conf.d/A.FISH",
		Tmux:   ".tmux.conf .tmux.conf.local .config/tmux/theme.conf",
		Dotenv: ".env .env.local work.env .config/environment.d/a.conf",
		Git:    ".gitconfig .gitconfig-work .config/git/config dotfiles/dot_gitconfig",
		INI:    ".pypirc .config/pip/pip.conf",
		Npmrc:  ".npmrc .config/npm/npmrc",
		YAML:   "a.yml a.yaml.bak a.yaml~",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := FormatOf(name); got != want {
				t.Errorf("%s: got %d, want %d", name, got, want)
			}
		}
	}
}

func TestWalk(t *testing.T) {
	for text, want := range map[string]string{
		`a 'b c' "d $(e ")") f" >out; g`: `[e·")"][a·'b c'·"d $(e ")") f"][g]`,
		"a \\\n b # it's\nc":             "[a·b][it's][c]",
		"a <<-'E' b\nit's\n\tE\nc":       "[a·b][c]",
		"a ${#b} c#d *(N) `e`":           "[e][a·${#b}·c#d·*(N)·`e`]",
	} {
		got := ""
		Walk(text, Shell, func(c Command) {
			var words []string
			for _, word := range c.Words {
				words = append(words, word.In(text))
			}
			got += "[" + strings.Join(words, "·") + "]"
		})
		if got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
