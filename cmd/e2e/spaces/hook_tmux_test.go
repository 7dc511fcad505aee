package spaces

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// withOwnTmux gives the world a tmux of its own, whose panes start that shell.
func withOwnTmux(w *e2e.World, shell string) {
	w.T.Helper()
	path, err := exec.LookPath(shell)
	e2e.Must(w.T, err)
	w.Env = append(w.Env, "TMUX_TMPDIR="+w.Dir, "SHELL="+path)
	w.Sh("echo set -g status off >~/.tmux.conf")
	// The system's profile, which a pane's bash reads, replaces PATH.
	w.Write(".bash_profile", "PATH='"+e2e.WorldPath()+"'; . ~/.bashrc\n")
	w.T.Cleanup(func() { w.Finish(w.Command("tmux", "-S", tmuxSocket(w), "kill-server")) })
}

func tmuxSocket(w *e2e.World) string {
	return w.Dir + "/tmux-" + strings.TrimSpace(w.Sh("id -u")) + "/default"
}

// awaitFile waits for a line that another process writes in the working directory.
func awaitFile(w *e2e.World, name string) (text string) {
	w.T.Helper()
	e2e.Eventually(w.T, name+" to be written", func() bool {
		data, _ := os.ReadFile(w.Dir + "/" + name)
		text = string(data)
		return strings.HasSuffix(text, "\n")
	})
	return text
}

func TestTmuxInAHookedSpaceIsTheUsersOwn(t *testing.T) {
	inHookedShells(t, "tmux", func(t *testing.T, w *e2e.World, shell hookedShell) {
		withOwnTmux(w, shell.name)
		w.Env = append(w.Env, "ONLY_ON_HOST=yes")
		w.Sh(`mkdir acme globex notes; for s in acme globex; do quarters create $s; quarters bind $s $s; done
			quarters create agent --layer; quarters bind agent notes`)
		quickFish(w, "acme", "globex")
		p := &typist{Terminal: w.Terminal(200, 50, shell.name)}
		p.await("host")
		p.do("cd acme", "acme")

		// The server is the host's, and no command given to it runs as the host.
		p.do("tmux new -ds first 'quarters current >"+w.Dir+"/new; exec sleep 600'", "acme")
		e2e.WantText(t, awaitFile(w, "new"), "acme")
		e2e.WantMentions(t, w.Sh("tmux ls; tmux show-environment -g"), "first:", "ONLY_ON_HOST=yes", "HOME="+w.Home+"\n")
		if global := w.Sh("tmux show-environment -g"); strings.Contains(global, "QUARTERS_") {
			t.Errorf("the server has variables of a space:\n%s", global)
		}
		for name, command := range map[string]string{
			"acme": "split-window -d", "globex": "new-window -d -c " + w.Dir + "/globex", "acme-too": "neww -d -c /", "acme-job": "run-shell",
		} {
			p.do("tmux "+command+` 'echo "$QUARTERS_SPACE$ONLY_ON_HOST" >`+w.Dir+"/"+name+".pane'", "acme")
			space, _, _ := strings.Cut(name, "-")
			e2e.WantText(t, awaitFile(w, name+".pane"), space)
		}

		// In a pane, each new one follows its own directory.
		p.Send("tmux new -s second\r")
		e2e.Eventually(t, "tmux to clear the screen", func() bool { return !strings.Contains(p.Screen(), "line-") })
		p.await("acme")
		p.do("tmux ls; tmux split-window -d", "acme")
		e2e.WantMentions(t, p.Screen(), "first:", "second:")
		e2e.Eventually(t, "the new pane's prompt", func() bool { return strings.Contains(w.Sh("tmux capture-pane -pt second:0.1"), "[acme] ") })
		w.Sh("tmux kill-pane -t second:0.1")
		p.await("acme")
		p.Send("tmux new-window -c " + w.Dir + "\r")
		p.await("host")

		// A layer keeps its own, and the user's outlives the space.
		p.do("cd notes", "agent")
		p.do("tmux ls", "agent")
		if strings.Contains(p.Screen(), "first:") {
			t.Error("a layer reached the user's tmux")
		}
		w.OK("stop", "acme")
		e2e.WantMentions(t, w.Sh("tmux ls"), "second:")
	})
}
