package spaces

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	t.Parallel()
	w := e2e.NewWorld(t)
	listed := regexp.MustCompile(`(?m)^  ([a-z]+)  +[A-Z]`).FindAllStringSubmatch(w.OK("--help"), -1)
	if len(listed) < 20 {
		t.Fatalf("help lists only %q", listed)
	}
	for _, match := range listed {
		if name := match[1]; name != "help" && name != "completion" {
			_, examples, _ := strings.Cut(w.OK(name, "--help"), "Examples:\n")
			e2e.WantMentions(t, examples, "quarters "+name)
		}
	}
	e2e.WantText(t, w.Sh("ls -A ~"), "")
}

// keysOf spells the keys of a JSON value, and of the first item of each array in it.
func keysOf(value any) string {
	switch value := value.(type) {
	case []any:
		if len(value) > 0 {
			return "[" + keysOf(value[0]) + "]"
		}
		return "[]"
	case map[string]any:
		keys := slices.Sorted(maps.Keys(value))
		for i, key := range keys {
			if key != "environment" {
				keys[i] += keysOf(value[key])
			}
		}
		return "{" + strings.Join(keys, " ") + "}"
	}
	return ""
}

func TestJSONShapes(t *testing.T) {
	t.Parallel()
	w := e2e.NewWorld(t)
	w.OK("create", "busy")
	w.ShellIn("busy")
	for _, test := range []struct{ command, keys string }{
		{"create s", "{authority_model created_unix_ms default_shell home kind name root}"},
		{"list", "[{authority_model created_unix_ms default_shell health home kind name root}]"},
		{"status", "{current_space spaces[{authority_model created_unix_ms current default_shell health " +
			"holders[{command detached pid started_unix_ms}] home kind lease_state lent[] name ports[] root waiting}]}"},
		{"current", "{space}"}, {"env s", "{environment left_out[] space}"}, {"stop s", "{space stopped[]}"},
		{"rm s --confirm s", "{removed}"}, {"recover --confirm stale-state", "{cleared[]}"},
	} {
		args := strings.Fields(test.command)
		var reply map[string]any
		e2e.Must(t, json.Unmarshal([]byte(w.OK(append(args, "--json")...)), &reply))
		e2e.WantText(t, keysOf(reply), "{command ok result"+test.keys+" schema_version}")
		e2e.WantText(t, fmt.Sprintln(reply["schema_version"], reply["ok"], reply["command"]), "1 true "+args[0])
	}

	w.Sh(`for name in bad new big; do quarters create $name; done; cd ~/.quarters/spaces
		echo { > bad/.quarters.json; echo '{"schema_version":2}' > new/.quarters.json; head -c 1048577 /dev/zero > big/.quarters.json`)
	for command, want := range map[string]string{
		"create a/b": "2 invalid_input", "create": "2 invalid_input", "nonsense": "2 invalid_input", "list --nonsense": "2 invalid_input",
		"exec busy true": "2 invalid_input", "enter busy": "2 invalid_input", "host true": "2 invalid_input", "try true": "2 invalid_input",
		"status absent": "3 not_found", "create busy": "4 already_exists", "rm busy --confirm busy": "5 space_active",
		"env new": "6 unsupported", "env bad": "7 corrupt_state", "env big": "8 resource_limit",
	} {
		got := w.Run(append([]string{"--json"}, strings.Fields(command)...)...)
		var reply map[string]any
		e2e.Must(t, json.Unmarshal([]byte(got.Stderr), &reply))
		e2e.WantText(t, got.Stdout+keysOf(reply), "{error{hint kind message} ok schema_version}")
		failure := reply["error"].(map[string]any)
		e2e.WantText(t, fmt.Sprintln(command, got.Code, failure["kind"], failure["hint"] != ""), command+" "+want+" true")
	}
}

func TestCommandsSendATerminalNothingButColour(t *testing.T) {
	t.Parallel()
	w := e2e.NewWorld(t)
	// Each of these would clear the screen.
	const script = `export LC_ODD="$(printf '\033[2J')" EDITOR=true
		quarters create s; quarters create agent --layer; quarters create "$LC_ODD"; quarters exec s "$LC_ODD"; quarters "$LC_ODD"
		quarters exec agent sh -c 'touch ~/"$LC_ODD"'; ln -sf /bin/sh "$LC_ODD"; quarters exec s "./$LC_ODD" -c 'quarters status; :'
		for command in list status current "env s" "host true" "edit s" "stop s" doctor "home agent" "try true" --help --version \
			"rename s t" "rm t --confirm t" "rm agent --confirm agent" "recover --confirm stale-state"; do quarters $command; done`
	coloured := w.OnTerminal(script)
	e2e.WantMentions(t, coloured, "\x1b[1m", `LC_ODD=\x1b[2J`, "~/.quarters/spaces/s/home", "NAME")
	for _, plain := range []string{
		regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(coloured, ""), w.OnTerminal("export NO_COLOR=1; " + script), w.Sh("set +e; exec 2>&1; " + script),
	} {
		if before, _, found := strings.Cut(plain, "\x1b"); found {
			t.Errorf("an escape sequence follows:\n%s", before)
		}
	}
}

func TestAClosedOutputEndsACommandQuietly(t *testing.T) {
	t.Parallel()
	w := e2e.NewWorld(t)
	w.OK("create", "s")
	for _, command := range []string{"list", "status --json", "env s", "current", "--help"} {
		reader, writer, err := os.Pipe()
		e2e.Must(t, err)
		reader.Close()
		var stderr strings.Builder
		cmd := w.Command(e2e.Binary, strings.Fields(command)...)
		cmd.Stdout, cmd.Stderr = writer, &stderr
		_ = cmd.Run()
		writer.Close()
		e2e.WantText(t, stderr.String()+w.Sh("quarters "+command+" 2>&1 >&-"), "")
	}
}

func TestQuestionsOnATerminal(t *testing.T) {
	t.Parallel()
	w := e2e.NewWorld(t)
	w.Sh(`quarters create s; echo 'trap "echo confin = true > $1; exit 0" INT; echo editing; while :; do sleep 0.02; done' > editor`)
	term := w.Terminal(200, 50, "env", "EDITOR=sh editor", e2e.Binary, "edit", "s")
	term.Expect("editing")
	term.Send("\x03")
	term.Expect("Edit again?")
	term.Send("no\n")
	e2e.WantText(t, fmt.Sprint(term.Wait().ExitStatus(), w.Sh("ls ~/.quarters/spaces/s")), "2home")

	for _, answer := range []struct{ keys, left string }{{"y\n", "s"}, {"\x04", "s"}, {"s\n", ""}} {
		term := w.Terminal(200, 50, e2e.Binary, "rm", "s")
		term.Expect("Type s to go on:")
		term.Send(answer.keys)
		term.Wait()
		e2e.WantText(t, w.Sh("ls ~/.quarters/spaces"), answer.left)
	}
}

func TestTryOpensTheReviewOnATerminal(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "bash")
	w := e2e.NewWorld(t)
	// A shell that is killed leaves the terminal with a process group that is gone.
	term := w.Terminal(120, 30, "sh", "-c", `quarters try bash --norc -ic 'echo alias ll=ls > ~/.zshrc; kill -9 $$'; echo "status $?"; read -r line`)
	term.Expect("alias ll=ls")
	term.Send("q")
	term.Expect("status 137")
	e2e.WantMentions(t, term.Screen(), "~/.zshrc", "quarters rm try-")
	e2e.WantText(t, w.Sh("ls -A ~"), ".quarters")
}
