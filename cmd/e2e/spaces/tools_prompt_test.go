package spaces

import (
	"os"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// Each theme sets the prompt anew every time, and shows the last command's status.
// Each wrap changes the prompt as a virtual environment does.
var promptThemes = []struct{ shell, file, theme, wrap string }{
	{"bash", ".bashrc", `theme() { PS1="theme $?> "; }; PROMPT_COMMAND=theme`, `theme() { :; }; PS1="(ve""nv) $PS1"`},
	{"zsh", ".zshrc", `theme() { PS1="theme $?> " }; precmd_functions+=(theme)`, `theme() { : }; PS1="(ve""nv) $PS1"`},
	{"fish", ".config/fish/config.fish", `function fish_prompt; echo -n "theme $status> "; end`,
		`functions -c fish_prompt old; function fish_prompt; echo -n "(ve""nv) "; old; end`},
}

func TestThePromptIsMarkedWhateverTheTheme(t *testing.T) {
	t.Parallel()
	for _, each := range promptThemes {
		for _, kind := range []string{"clean", "layered"} {
			t.Run(each.shell+" "+kind, func(t *testing.T) {
				t.Parallel()
				e2e.Need(t, each.shell)
				w := e2e.NewWorld(t)
				// Without this directory fish spends seconds on the manual pages.
				const quick = ".local/share/fish/generated_completions/none"
				home := ""
				if kind == "clean" {
					w.OK("create", "work")
					home = ".quarters/spaces/work/home/"
				} else {
					w.OK("create", "work", "--layer")
				}
				w.Write(home+quick, "")
				w.Write(home+each.file, each.theme+"\n")
				term := w.Terminal(200, 40, e2e.Binary, "enter", "work", "--shell", each.shell)
				term.Expect("theme 0>")
				e2e.WantMentions(t, term.Screen(), "[work] theme 0>")
				term.Send("sh -c 'exit 7'\r")
				term.Expect("[work] theme 7>")
				term.Send(each.wrap + "\r")
				term.Expect("(venv) ")
				term.Send("exit\r")
				term.Wait()
				if strings.Contains(term.Screen(), "[work] [work]") || strings.Contains(term.Screen(), "[work] (venv) [work]") {
					t.Error("the marker is doubled")
				}
				if kind == "layered" {
					if waiting := w.OK("home", "work", "list", "--json"); strings.Contains(waiting, each.file) {
						t.Errorf("a start-up file was edited: %s", waiting)
					}
				}
			})
		}
	}
}

func TestALoginShellInTmuxKeepsPathMarkerAndItsOwnHistory(t *testing.T) {
	t.Parallel()
	for shell, history := range map[string]string{"bash": ".bash_history", "zsh": ".zsh_history", "fish": ".local/share/fish/fish_history"} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			e2e.Need(t, shell, "tmux")
			w := e2e.NewWorld(t)
			w.OK("create", "work", "--shell", shell)
			const home = ".quarters/spaces/work/home/"
			w.Write(home+".local/share/fish/generated_completions/none", "")
			w.Write(home+".bash_profile", "# This hides .profile from bash.\n")
			term := w.Terminal(200, 40, e2e.Binary, "exec", "work", "tmux")
			term.Expect("[work] ")
			term.Send("command -v ssh\r")
			term.Expect("/bin/ssh")
			e2e.WantMentions(t, term.Screen(), "/run/quarters/")
			term.Send("exit\r")
			term.Wait()
			e2e.WantMentions(t, w.Read(home+history), "command -v ssh")
			if entries, _ := os.ReadDir(w.Home); len(entries) != 1 {
				t.Errorf("the real home holds more than the store: %v", entries)
			}
		})
	}
}
