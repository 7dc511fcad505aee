package recent

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/space"
)

func TestCommand(t *testing.T) {
	for line, want := range map[string][]string{
		"claude":                          {"claude"},
		"  codex  --model=o3 exec ":       {"codex", "--model=o3", "exec"},
		`claude -p "mend it; it's é*" ''`: {"claude", "-p", "mend it; it's é*", ""},
		`echo a'b "$c'd`:                  {"echo", `ab "$cd`},
	} {
		if got := Command(line, "/bin/zsh"); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
	for _, line := range []string{"ls ~", "ls *.go", "a | b", "a; b", "A=1 make", `echo "$HOME"`, `echo a\ b`, `echo 'open`, "echo #"} {
		if got := Command(line, "/bin/zsh"); !slices.Equal(got, []string{"/bin/zsh", "-c", line}) {
			t.Errorf("%s is not left to the shell: %q", line, got)
		}
	}
}

func TestRemember(t *testing.T) {
	sp := space.Space{Root: t.TempDir()}
	remember := func(damage string, lines ...string) (err error) {
		err = os.WriteFile(path(sp), []byte(damage), 0o600)
		for _, line := range lines {
			err = errors.Join(err, Remember(sp, line))
		}
		return err
	}
	err := remember("{", strings.Fields("a b c d e f g h i c")...)
	if got := strings.Join(Lines(sp), ""); err != nil || got != "cihgfedb" {
		t.Errorf("got %s, %v", got, err)
	}
	if err := remember(`{"version":2}`, "a"); !fault.Is(err, fault.Unsupported) {
		t.Errorf("a newer format gave %v", err)
	}
}

func TestALineWithASecretIsNeitherStoredNorOffered(t *testing.T) {
	sp := space.Space{Root: t.TempDir()}
	err := os.WriteFile(path(sp), []byte(`{"version":1,"lines":["old --token kettle"]}`), 0o600)
	for _, line := range []string{"make", "tool --password kettle", "API_KEY=kettle make | less"} {
		err = errors.Join(err, Remember(sp, line))
	}
	stored, readErr := os.ReadFile(path(sp))
	if err != nil || readErr != nil || strings.Contains(string(stored), "kettle") {
		t.Errorf("stored %s: %v, %v", stored, err, readErr)
	}
	if got := Distinct(Lines(sp), []string{"tool --password '‹masked›'"}); !slices.Equal(got, []string{"make"}) {
		t.Errorf("offered %q", got)
	}
}
