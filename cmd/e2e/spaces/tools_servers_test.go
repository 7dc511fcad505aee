package spaces

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
	"example.com/quarters/platform/proc"
)

// The pipe ends only if no agent keeps it open, as its output or as a further descriptor.
const startServers = `for i in 1 2 3 4 5 6; do ssh-add -l >/dev/null 3>&2 & done 2>&1 | cat
	gpg-connect-agent -q /bye`

type serverHolder struct {
	PID     int
	Command string
}

func servers(w *e2e.World, space string) (commands string, found []serverHolder) {
	w.T.Helper()
	var status struct {
		Spaces []struct{ Holders []serverHolder }
	}
	w.Decode(&status, "status", space)
	var names []string
	for _, holder := range status.Spaces[0].Holders {
		names = append(names, strings.TrimSuffix(holder.Command, ": server"))
	}
	slices.Sort(names)
	return strings.Join(names, " "), status.Spaces[0].Holders
}

func TestStatusStopAndRmFindTheServersOfASpace(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "ssh-agent", "gpg-connect-agent", "tmux", "pgrep")
	for _, session := range []bool{false, true} {
		t.Run(fmt.Sprint("session=", session), func(t *testing.T) {
			t.Parallel()
			w := e2e.MarkedAccount(t, session)
			w.Sh(`: >~/.profile; gpg-connect-agent -q /bye`)
			t.Cleanup(func() { w.Sh(`gpgconf --kill all`) })
			const hostAgent = `gpg-connect-agent --no-autostart 'getinfo pid' /bye`
			hosts := w.Sh(hostAgent)
			for _, mode := range []struct{ create, launch []string }{
				{}, {launch: []string{"--home-view"}}, {launch: []string{"--confine"}},
				{[]string{"--layer"}, []string{"--backend", "links"}}, {[]string{"--layer"}, []string{"--backend", "overlay"}},
			} {
				const name = "a-name-that-makes-a-socket-long"
				start := func(script, want string) []serverHolder {
					w.OK(slices.Concat([]string{"exec", name}, mode.launch, []string{"--", "sh", "-ec", script})...)
					got, found := servers(w, name)
					if got != want {
						t.Errorf("%v: the holders are %q, want %q", mode, got, want)
					}
					if agents := w.Sh(`pgrep -cxU "$USER" -r R,S,D ssh-agent`); agents != "1\n" {
						t.Errorf("%v: racing first uses started %s agents", mode, strings.TrimSpace(agents))
					}
					return found
				}
				w.OK(append([]string{"create", name}, mode.create...)...)
				all := start(startServers+"; tmux new -d sleep 600", "gpg-agent ssh-agent tmux")
				e2e.WantMentions(t, w.Exits(5, "rm", name, "--confirm", name).Stderr, "in use by tmux")
				w.OK("stop", name)
				if mode.create == nil {
					all = append(all, start(startServers, "gpg-agent ssh-agent")...)
				} else {
					// In a layer the agents stop with the last run.
					w.OK(slices.Concat([]string{"exec", name}, mode.launch, []string{"--", "sh", "-ec", startServers})...)
					left, _ := servers(w, name)
					e2e.WantText(t, left, "")
				}
				w.OK("rm", name, "--confirm", name)
				for _, holder := range all {
					if _, alive := proc.Lookup(holder.PID); alive {
						t.Errorf("%v: %s still runs", mode, holder.Command)
					}
				}
			}
			if now := w.Sh(hostAgent); now != hosts {
				t.Errorf("the host's gpg-agent answered %q, and now %q", hosts, now)
			}
		})
	}
}
