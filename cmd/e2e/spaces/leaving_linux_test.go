package spaces

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
	"example.com/quarters/platform/proc"
)

func TestAnOpenSSHConnectionEndsWithItsSpace(t *testing.T) {
	t.Parallel()
	w := e2e.MarkedAccount(t, false)
	port := e2e.StartSSHD(t, w)
	w.OK("create", "acme", "--ssh-key")
	w.In("acme", fmt.Sprintf(`cat ~/.ssh/id_ed25519.pub >>authorized
		printf 'HostName 127.0.0.1\nPort %d\nStrictHostKeyChecking accept-new\nControlMaster auto\nControlPath ~/.ssh/%%%%C\nControlPersist 600\n' >~/.ssh/config`, port))
	for _, leave := range [][]string{{"stop", "acme"}, {"rm", "acme", "--confirm", "acme"}} {
		// The second is how programs such as Ansible ask for one.
		masters := w.In("acme", `for options in "" "-S $TMPDIR/own"; do
			ssh $options forge true </dev/null >/dev/null 2>&1; ssh $options -O check forge 2>&1 | tr -dc 0-9; echo
		done`)
		e2e.WantMentions(t, w.OK("status", "acme"), " ssh ")
		w.OK(leave...)
		for _, master := range strings.Fields(masters) {
			pid, err := strconv.Atoi(master)
			e2e.Must(t, err)
			if process, runs := proc.Lookup(pid); runs {
				t.Errorf("%s left %+v", leave[0], process)
			}
		}
	}
}

func TestStopNamesTheEditorInAShellAndAsksFirst(t *testing.T) {
	t.Parallel()
	w := e2e.NewWorld(t)
	w.OK("create", "acme")
	w.Begin(e2e.Binary, "exec", "acme", "--", "sh", "-c", "tail -f /dev/null; :")
	e2e.Eventually(t, "status to name the program", func() bool { return strings.Contains(w.OK("status", "acme"), "sh (tail)") })
	for _, answer := range []string{"", "y"} {
		e2e.WantMentions(t, w.OK("status", "acme", "--json"), `"below":[{"pid":`, `"command":"tail"`)
		term := w.Terminal(100, 20, e2e.Binary, "stop", "acme")
		term.Expect("[y/N]")
		e2e.WantMentions(t, term.Screen(), "sh (tail)")
		term.Send(answer + "\r")
		if stopped := term.Wait().ExitStatus() == 0; stopped != (answer == "y") {
			t.Errorf("after the answer %q, stopped is %v", answer, stopped)
		}
	}
	e2e.WantMentions(t, w.OK("stop", "acme"), "Nothing runs")
}

func TestRmNamesATokenThatALayerRotated(t *testing.T) {
	t.Parallel()
	w := e2e.NewWorld(t)
	w.Write(".npmrc", "//registry.invalid/:_authToken=npm_0123456789abcdefOLD\n")
	w.OK("create", "agent", "--layer")
	w.In("agent", `echo //registry.invalid/:_authToken=npm_fedcba9876543210NEW >~/.npmrc`)
	e2e.WantMentions(t, w.Exits(2, "rm", "agent").Stderr, "~/.npmrc has a new token in place of yours")
	e2e.WantMentions(t, w.OK("rm", "agent", "--confirm", "agent", "--json"), `"new_tokens":["~/.npmrc"]`)
}
