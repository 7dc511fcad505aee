package e2e

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"golang.org/x/sys/unix"
)

// withoutNetwork leaves a guest's programs nothing but a loopback address of their own.
func withoutNetwork(t *testing.T) {
	t.Helper()
	must(t, unix.Unshare(unix.CLONE_NEWNET))
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	must(t, err)
	defer unix.Close(socket)
	loopback, err := unix.NewIfreq("lo")
	must(t, err)
	loopback.SetUint16(unix.IFF_UP)
	must(t, unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback))
}

// mockService answers nothing. It reports each request to refresh a login, and keeps it open until the test ends.
func mockService(t *testing.T) (url string, refreshes <-chan struct{}) {
	t.Helper()
	asked, ended := make(chan struct{}, 100), make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if host, _, _ := net.SplitHostPort(r.Host); host == "platform.claude.com" {
			asked <- struct{}{}
			<-ended
		}
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(func() { close(ended); server.Close() })
	return server.URL, asked
}

// A refresh token works once, so two refreshes at a time log the user out. Claude Code
// takes a lock inside the real ~/.claude, before the older one beside it.
func TestTheHostAndALayerNeverRefreshOneLoginAtOnce(t *testing.T) {
	need(t, "claude")
	t.Parallel()
	for _, backend := range backends() {
		for _, first := range []string{"host", "layer"} {
			t.Run(backend+"-"+first, func(t *testing.T) {
				t.Parallel()
				w := newGuestWorld(t)
				withoutNetwork(t)
				w.sh(`cd; mkdir .claude; echo '{"hasCompletedOnboarding":true}' >.claude.json; quarters create agent --layer
					echo '{"claudeAiOauth":{"accessToken":"made-up","refreshToken":"made-up","expiresAt":1,"scopes":["user:inference"]}}' >.claude/.credentials.json`)
				sides := []string{"env", "quarters exec agent --backend " + backend + " -- env"}
				if first == "layer" {
					slices.Reverse(sides)
				}
				url, held := mockService(t)
				holder := w.command("sh", "-c", fmt.Sprintf("exec %s HTTPS_PROXY=%s ANTHROPIC_BASE_URL=%[2]s CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 claude -p hello", sides[0], url))
				holder.SysProcAttr.Setpgid = true
				must(t, holder.Start())
				defer func() { _ = unix.Kill(-holder.Process.Pid, unix.SIGKILL); _ = holder.Wait() }()
				eventually(t, "the first refresh", func() bool { return len(held) > 0 })

				// A second Claude Code would try just this, for half a minute.
				wantMentions(t, w.sh(sides[1]+` sh -c '! mkdir "${CLAUDE_SECURESTORAGE_CONFIG_DIR:-$HOME/.claude}"/.oauth_refresh.lock 2>&1'`), "File exists")
				w.ok("stop", layerSpace)
				w.wantWaiting()
			})
		}
	}
}
