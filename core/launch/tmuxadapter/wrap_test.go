package tmuxadapter

import (
	"strings"
	"testing"
)

func TestEveryProgramOnALineIsWrappedAndNothingElse(t *testing.T) {
	w := wrapper{launch: []string{"IN"}, shell: "/bin/zsh"}
	for line, want := range map[string]string{
		"":                                     "",
		"new claude":                           "new IN /bin/zsh -c claude",
		"-L x -2 new-s -ds name claude -p hi":  "-L x -2 new-s -ds name IN claude -p hi",
		"neww -e A=b -- claude":                "neww -e A=b -- IN env A=b /bin/zsh -c claude",
		"new -d a; split -h -l 5 b ; ls":       "new -d IN /bin/zsh -c a ; split -h -l 5 IN /bin/zsh -c b ; ls",
		`new find -exec x \; -print`:           `new IN find -exec x \; -print`,
		"popup -E -w 80% lazygit":              "popup -E -w 80% IN /bin/zsh -c lazygit",
		"run -b make":                          "run -b IN sh -c make",
		"if true kill-pane":                    "if IN sh -c true kill-pane",
		"-c claude":                            "-c IN sh -c claude",
		"new bash":                             "new IN /bin/zsh -c bash",
		"new -s claude ; split-window -c /tmp": "new -s claude ; split-window -c /tmp",
		"new zsh":                              "new zsh",
		"display hello ; send-keys new Enter":  "display hello ; send-keys new Enter",
		"if -F 1 kill-pane ; run -C ls":        "if -F 1 kill-pane ; run -C ls",
	} {
		if got := strings.Join(w.wrapAll(strings.Fields(line)), " "); got != want {
			t.Errorf("tmux %s\nbecame %s\n  want %s", line, got, want)
		}
	}
}
