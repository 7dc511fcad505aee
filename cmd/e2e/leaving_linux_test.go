package e2e

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"example.com/quarters/platform/proc"
)

func TestAnOpenSSHConnectionEndsWithItsSpace(t *testing.T) {
	t.Parallel()
	w := markedAccount(t, false)
	port := startSSHD(t, w)
	w.ok("create", "acme", "--ssh-key")
	w.in("acme", fmt.Sprintf(`cat ~/.ssh/id_ed25519.pub >>authorized
		printf 'HostName 127.0.0.1\nPort %d\nStrictHostKeyChecking accept-new\nControlMaster auto\nControlPath ~/.ssh/%%%%C\nControlPersist 600\n' >~/.ssh/config`, port))
	for _, leave := range [][]string{{"stop", "acme"}, {"rm", "acme", "--confirm", "acme"}} {
		// The second is how programs such as Ansible ask for one.
		masters := w.in("acme", `for options in "" "-S $TMPDIR/own"; do
			ssh $options forge true </dev/null >/dev/null 2>&1; ssh $options -O check forge 2>&1 | tr -dc 0-9; echo
		done`)
		wantMentions(t, w.ok("status", "acme"), " ssh ")
		w.ok(leave...)
		for _, master := range strings.Fields(masters) {
			pid, err := strconv.Atoi(master)
			must(t, err)
			if process, runs := proc.Lookup(pid); runs {
				t.Errorf("%s left %+v", leave[0], process)
			}
		}
	}
}

func TestStopNamesTheEditorInAShellAndAsksFirst(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.ok("create", "acme")
	w.begin(binary, "exec", "acme", "--", "sh", "-c", "tail -f /dev/null; :")
	eventually(t, "status to name the program", func() bool { return strings.Contains(w.ok("status", "acme"), "sh (tail)") })
	for _, answer := range []string{"", "y"} {
		wantMentions(t, w.ok("status", "acme", "--json"), `"below":[{"pid":`, `"command":"tail"`)
		term := w.terminal(100, 20, binary, "stop", "acme")
		term.expect("[y/N]")
		wantMentions(t, term.screen(), "sh (tail)")
		term.send(answer + "\r")
		if stopped := term.wait().ExitStatus() == 0; stopped != (answer == "y") {
			t.Errorf("after the answer %q, stopped is %v", answer, stopped)
		}
	}
	wantMentions(t, w.ok("stop", "acme"), "Nothing runs")
}

func TestRmNamesATokenThatALayerRotated(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(".npmrc", "//registry.invalid/:_authToken=npm_0123456789abcdefOLD\n")
	w.ok("create", "agent", "--layer")
	w.in("agent", `echo //registry.invalid/:_authToken=npm_fedcba9876543210NEW >~/.npmrc`)
	wantMentions(t, w.exits(2, "rm", "agent").stderr, "~/.npmrc has a new token in place of yours")
	wantMentions(t, w.ok("rm", "agent", "--confirm", "agent", "--json"), `"new_tokens":["~/.npmrc"]`)
}
