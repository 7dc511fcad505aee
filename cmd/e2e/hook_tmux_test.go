package e2e

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// withOwnTmux gives the world a tmux of its own, whose panes start that shell.
func (w *world) withOwnTmux(shell string) {
	w.t.Helper()
	path, err := exec.LookPath(shell)
	must(w.t, err)
	w.env = append(w.env, "TMUX_TMPDIR="+w.dir, "SHELL="+path)
	w.sh("echo set -g status off >~/.tmux.conf")
	// The system's profile, which a pane's bash reads, replaces PATH.
	w.write(".bash_profile", "PATH='"+worldPath()+"'; . ~/.bashrc\n")
	w.t.Cleanup(func() { w.finish(w.command("tmux", "-S", w.tmuxSocket(), "kill-server")) })
}

func (w *world) tmuxSocket() string {
	return w.dir + "/tmux-" + strings.TrimSpace(w.sh("id -u")) + "/default"
}

// awaitFile waits for a line that another process writes in the working directory.
func (w *world) awaitFile(name string) (text string) {
	w.t.Helper()
	eventually(w.t, name+" to be written", func() bool {
		data, _ := os.ReadFile(w.dir + "/" + name)
		text = string(data)
		return strings.HasSuffix(text, "\n")
	})
	return text
}

func TestTmuxInAHookedSpaceIsTheUsersOwn(t *testing.T) {
	inHookedShells(t, "tmux", func(t *testing.T, w *world, shell hookedShell) {
		w.withOwnTmux(shell.name)
		w.env = append(w.env, "ONLY_ON_HOST=yes")
		w.sh(`mkdir acme globex notes; for s in acme globex; do quarters create $s; quarters bind $s $s; done
			quarters create agent --layer; quarters bind agent notes`)
		w.quickFish("acme", "globex")
		p := &typist{terminal: w.terminal(200, 50, shell.name)}
		p.await("host")
		p.do("cd acme", "acme")

		// The server is the host's, and no command given to it runs as the host.
		p.do("tmux new -ds first 'quarters current >"+w.dir+"/new; exec sleep 600'", "acme")
		wantText(t, w.awaitFile("new"), "acme")
		wantMentions(t, w.sh("tmux ls; tmux show-environment -g"), "first:", "ONLY_ON_HOST=yes", "HOME="+w.home+"\n")
		if global := w.sh("tmux show-environment -g"); strings.Contains(global, "QUARTERS_") {
			t.Errorf("the server has variables of a space:\n%s", global)
		}
		for name, command := range map[string]string{
			"acme": "split-window -d", "globex": "new-window -d -c " + w.dir + "/globex", "acme-too": "neww -d -c /", "acme-job": "run-shell",
		} {
			p.do("tmux "+command+` 'echo "$QUARTERS_SPACE$ONLY_ON_HOST" >`+w.dir+"/"+name+".pane'", "acme")
			space, _, _ := strings.Cut(name, "-")
			wantText(t, w.awaitFile(name+".pane"), space)
		}

		// In a pane, each new one follows its own directory.
		p.send("tmux new -s second\r")
		eventually(t, "tmux to clear the screen", func() bool { return !strings.Contains(p.screen(), "line-") })
		p.await("acme")
		p.do("tmux ls; tmux split-window -d", "acme")
		wantMentions(t, p.screen(), "first:", "second:")
		eventually(t, "the new pane's prompt", func() bool { return strings.Contains(w.sh("tmux capture-pane -pt second:0.1"), "[acme] ") })
		w.sh("tmux kill-pane -t second:0.1")
		p.await("acme")
		p.send("tmux new-window -c " + w.dir + "\r")
		p.await("host")

		// A layer keeps its own, and the user's outlives the space.
		p.do("cd notes", "agent")
		p.do("tmux ls", "agent")
		if strings.Contains(p.screen(), "first:") {
			t.Error("a layer reached the user's tmux")
		}
		w.ok("stop", "acme")
		wantMentions(t, w.sh("tmux ls"), "second:")
	})
}
