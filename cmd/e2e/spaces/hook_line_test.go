package spaces

import (
	"os"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestALineStopsWhereItComesIntoAnotherSpace(t *testing.T) {
	inHookedShells(t, "git", func(t *testing.T, w *e2e.World, shell hookedShell) {
		w.Sh(`cd; mkdir -p acme/src globex own; quarters create acme; quarters create globex; quarters bind acme acme; quarters bind globex globex`)
		quickFish(w, "acme", "globex")
		acme, mark := w.Home+"/acme", "touch "+w.Dir+"/ran"
		jump := `jump() { builtin cd "$1" && true; }`
		if shell.name == "fish" {
			jump = `function jump; cd $argv; and true; end`
		}
		w.Write("visit", "cd "+acme+"\n"+mark+"\ncd "+w.Dir+"\n")
		p := &typist{Terminal: w.Terminal(200, 50, shell.name)}
		p.await("host")
		p.do(jump, "host")
		p.do("alias work='cd "+acme+" && "+mark+"'", "host")
		ran := func() bool { return os.Remove(w.Dir+"/ran") == nil }
		stops := func(line, space string) {
			t.Helper()
			p.do(line, space)
			if ran() || !strings.Contains(p.Screen(), "the line stops here") {
				t.Errorf("%s was not stopped:\n%s", line, p.Screen())
			}
		}
		runs := func(line, space string) {
			t.Helper()
			p.do(line, space)
			if ran() != strings.Contains(line, "ran") || strings.Contains(p.Screen(), "stops here") {
				t.Errorf("%s did not run to its end:\n%s", line, p.Screen())
			}
		}

		for _, line := range []string{
			"cd " + acme + " && " + mark, "cd " + acme + "; " + mark, "pushd " + acme + " && " + mark + " | cat",
			"cd " + acme + " && " + mark + " && cd " + w.Dir, "cd " + acme + " || true; " + mark, "jump " + acme + " && " + mark, "work",
		} {
			stops(line, "acme")
			e2e.WantMentions(t, p.Screen(), "belongs to the space acme")
			runs("cd -", "host")
			p.do(`echo "at:$PWD:"`, "host")
			e2e.WantMentions(t, p.Screen(), "at:"+w.Dir+":")
		}

		runs(mark+" && cd "+acme, "acme")
		runs("cd src && "+mark, "acme")
		stops("cd "+w.Home+"/globex && "+mark, "globex")
		stops("cd "+w.Home+"/own && "+mark, "host")
		runs("cd "+w.Dir+" && "+mark, "host")

		// Scripts and subshells are untouched.
		runs("source ~/visit; true ran", "host")
		runs(shell.name+" -c 'cd "+acme+" && "+mark+"'", "host")
		runs("echo $(cd "+acme+" && "+mark+"; cd "+w.Dir+"); true", "host")
		runs("jump "+acme, "acme")
	})
}

func TestTheHookKeepsWhatElseBashHasInItsTrapsAndPrompt(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "bash")
	w := e2e.NewWorld(t)
	// As bash-preexec does, the first prompt replaces the trap. As direnv does, a later line goes first in the prompt.
	w.Write(".bashrc", `set -u; trap 'echo interrupted' INT
		install() { trap 'echo "$BASH_COMMAND" "$_" >>~/seen' DEBUG; install() { :; }; }; PROMPT_COMMAND=install
		`+hookedShells[0].text+`PROMPT_COMMAND="true;$PROMPT_COMMAND"`)
	w.Sh(`mkdir acme; quarters create acme; quarters bind acme acme`)
	p := &typist{Terminal: w.Terminal(200, 50, "bash")}
	p.await("host")
	p.do("cd acme && touch ran", "acme")
	p.do("ls; cd ..", "host")
	if strings.Contains(p.Screen(), "ran") {
		t.Error("the line went on")
	}
	p.do("cd acme", "acme")
	if strings.Contains(p.Screen(), "stops here") {
		t.Error("a prompt's own command was taken for the rest of the line")
	}
	p.do("cd ..", "host")
	p.do(`false last; echo "$? $_"; trap -p INT`, "host")
	e2e.WantMentions(t, p.Screen(), "1 last", "echo interrupted")
	e2e.WantMentions(t, w.Read("seen"), "false last")
}

func TestTheFirstLineStopsUnderAThemeThatTakesOverBashsPrompt(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "bash")
	w := e2e.NewWorld(t)
	w.Write(".bashrc", hookedShells[0].text+`earlier=$PROMPT_COMMAND; theme() { eval "$earlier"; }; PROMPT_COMMAND=theme`)
	w.Sh(`mkdir acme; quarters create acme; quarters bind acme acme`)
	p := &typist{Terminal: w.Terminal(200, 50, "bash")}
	p.await("host")
	p.do("cd acme && true", "acme")
	e2e.WantMentions(t, p.Screen(), "the line stops here")
}

func TestTheHostsShellGetsTheTerminalBack(t *testing.T) {
	inHookedShells(t, "sleep", func(t *testing.T, w *e2e.World, shell hookedShell) {
		w.Sh(`mkdir acme; quarters create acme; quarters bind acme acme`)
		quickFish(w, "acme")
		p := &typist{Terminal: w.Terminal(200, 50, shell.name)}
		p.await("host")
		pid := map[string]string{"bash": "$$", "zsh": "$$", "fish": "$fish_pid"}[shell.name]
		for _, leave := range []string{"cd ..", "kill -KILL " + pid} {
			p.do("cd "+w.Dir+"/acme", "acme")
			// A new fish has such a child in its own process group, which reads the manual pages.
			p.do(`true $(sh -c 'sleep 600 >/dev/null 2>&1 &')`, "acme")
			p.do(leave, "host")
			p.do("echo ali''ve", "host")
			e2e.WantMentions(t, p.Screen(), "alive")
		}
	})
}

// quickFish spares the fish of those spaces its first start's work.
func quickFish(w *e2e.World, spaces ...string) {
	for _, name := range spaces {
		w.Write(".quarters/spaces/"+name+"/home/"+fishIsQuick, "")
	}
}
