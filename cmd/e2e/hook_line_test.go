package e2e

import (
	"os"
	"strings"
	"testing"
)

func TestALineStopsWhereItComesIntoAnotherSpace(t *testing.T) {
	inHookedShells(t, "git", func(t *testing.T, w *world, shell hookedShell) {
		w.sh(`cd; mkdir -p acme/src globex own; quarters create acme; quarters create globex; quarters bind acme acme; quarters bind globex globex`)
		w.quickFish("acme", "globex")
		acme, mark := w.home+"/acme", "touch "+w.dir+"/ran"
		jump := `jump() { builtin cd "$1" && true; }`
		if shell.name == "fish" {
			jump = `function jump; cd $argv; and true; end`
		}
		w.write("visit", "cd "+acme+"\n"+mark+"\ncd "+w.dir+"\n")
		p := &typist{terminal: w.terminal(200, 50, shell.name)}
		p.await("host")
		p.do(jump, "host")
		p.do("alias work='cd "+acme+" && "+mark+"'", "host")
		ran := func() bool { return os.Remove(w.dir+"/ran") == nil }
		stops := func(line, space string) {
			t.Helper()
			p.do(line, space)
			if ran() || !strings.Contains(p.screen(), "the line stops here") {
				t.Errorf("%s was not stopped:\n%s", line, p.screen())
			}
		}
		runs := func(line, space string) {
			t.Helper()
			p.do(line, space)
			if ran() != strings.Contains(line, "ran") || strings.Contains(p.screen(), "stops here") {
				t.Errorf("%s did not run to its end:\n%s", line, p.screen())
			}
		}

		for _, line := range []string{
			"cd " + acme + " && " + mark, "cd " + acme + "; " + mark, "pushd " + acme + " && " + mark + " | cat",
			"cd " + acme + " && " + mark + " && cd " + w.dir, "cd " + acme + " || true; " + mark, "jump " + acme + " && " + mark, "work",
		} {
			stops(line, "acme")
			wantMentions(t, p.screen(), "belongs to the space acme")
			runs("cd -", "host")
			p.do(`echo "at:$PWD:"`, "host")
			wantMentions(t, p.screen(), "at:"+w.dir+":")
		}

		runs(mark+" && cd "+acme, "acme")
		runs("cd src && "+mark, "acme")
		stops("cd "+w.home+"/globex && "+mark, "globex")
		stops("cd "+w.home+"/own && "+mark, "host")
		runs("cd "+w.dir+" && "+mark, "host")

		// Scripts and subshells are untouched.
		runs("source ~/visit; true ran", "host")
		runs(shell.name+" -c 'cd "+acme+" && "+mark+"'", "host")
		runs("echo $(cd "+acme+" && "+mark+"; cd "+w.dir+"); true", "host")
		runs("jump "+acme, "acme")
	})
}

func TestTheHookKeepsWhatElseBashHasInItsTrapsAndPrompt(t *testing.T) {
	t.Parallel()
	need(t, "bash")
	w := newWorld(t)
	// As bash-preexec does, the first prompt replaces the trap. As direnv does, a later line goes first in the prompt.
	w.write(".bashrc", `set -u; trap 'echo interrupted' INT
		install() { trap 'echo "$BASH_COMMAND" "$_" >>~/seen' DEBUG; install() { :; }; }; PROMPT_COMMAND=install
		`+hookedShells[0].text+`PROMPT_COMMAND="true;$PROMPT_COMMAND"`)
	w.sh(`mkdir acme; quarters create acme; quarters bind acme acme`)
	p := &typist{terminal: w.terminal(200, 50, "bash")}
	p.await("host")
	p.do("cd acme && touch ran", "acme")
	p.do("ls; cd ..", "host")
	if strings.Contains(p.screen(), "ran") {
		t.Error("the line went on")
	}
	p.do("cd acme", "acme")
	if strings.Contains(p.screen(), "stops here") {
		t.Error("a prompt's own command was taken for the rest of the line")
	}
	p.do("cd ..", "host")
	p.do(`false last; echo "$? $_"; trap -p INT`, "host")
	wantMentions(t, p.screen(), "1 last", "echo interrupted")
	wantMentions(t, w.read("seen"), "false last")
}

func TestTheFirstLineStopsUnderAThemeThatTakesOverBashsPrompt(t *testing.T) {
	t.Parallel()
	need(t, "bash")
	w := newWorld(t)
	w.write(".bashrc", hookedShells[0].text+`earlier=$PROMPT_COMMAND; theme() { eval "$earlier"; }; PROMPT_COMMAND=theme`)
	w.sh(`mkdir acme; quarters create acme; quarters bind acme acme`)
	p := &typist{terminal: w.terminal(200, 50, "bash")}
	p.await("host")
	p.do("cd acme && true", "acme")
	wantMentions(t, p.screen(), "the line stops here")
}

func TestTheHostsShellGetsTheTerminalBack(t *testing.T) {
	inHookedShells(t, "sleep", func(t *testing.T, w *world, shell hookedShell) {
		w.sh(`mkdir acme; quarters create acme; quarters bind acme acme`)
		w.quickFish("acme")
		p := &typist{terminal: w.terminal(200, 50, shell.name)}
		p.await("host")
		pid := map[string]string{"bash": "$$", "zsh": "$$", "fish": "$fish_pid"}[shell.name]
		for _, leave := range []string{"cd ..", "kill -KILL " + pid} {
			p.do("cd "+w.dir+"/acme", "acme")
			// A new fish has such a child in its own process group, which reads the manual pages.
			p.do(`true $(sh -c 'sleep 600 >/dev/null 2>&1 &')`, "acme")
			p.do(leave, "host")
			p.do("echo ali''ve", "host")
			wantMentions(t, p.screen(), "alive")
		}
	})
}

// quickFish spares the fish of those spaces its first start's work.
func (w *world) quickFish(spaces ...string) {
	for _, name := range spaces {
		w.write(".quarters/spaces/"+name+"/home/"+fishIsQuick, "")
	}
}
