package agents

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"golang.org/x/sys/unix"

	"example.com/quarters/cmd/e2e"
)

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
	e2e.Need(t, "claude")
	t.Parallel()
	for _, backend := range e2e.Backends() {
		for _, first := range []string{"host", "layer"} {
			t.Run(backend+"-"+first, func(t *testing.T) {
				t.Parallel()
				w := e2e.NewGuestWorld(t)
				e2e.WithoutNetwork(t)
				w.Sh(`cd; mkdir .claude; echo '{"hasCompletedOnboarding":true}' >.claude.json; quarters create agent --layer
					echo '{"claudeAiOauth":{"accessToken":"made-up","refreshToken":"made-up","expiresAt":1,"scopes":["user:inference"]}}' >.claude/.credentials.json`)
				sides := []string{"env", "quarters exec agent --backend " + backend + " -- env"}
				if first == "layer" {
					slices.Reverse(sides)
				}
				url, held := mockService(t)
				holder := w.Command("sh", "-c", fmt.Sprintf("exec %s HTTPS_PROXY=%s ANTHROPIC_BASE_URL=%[2]s CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 claude -p hello", sides[0], url))
				holder.SysProcAttr.Setpgid = true
				e2e.Must(t, holder.Start())
				defer func() { _ = unix.Kill(-holder.Process.Pid, unix.SIGKILL); _ = holder.Wait() }()
				e2e.Eventually(t, "the first refresh", func() bool { return len(held) > 0 })

				// A second Claude Code would try just this, for half a minute.
				e2e.WantMentions(t, w.Sh(sides[1]+` sh -c '! mkdir "${CLAUDE_SECURESTORAGE_CONFIG_DIR:-$HOME/.claude}"/.oauth_refresh.lock 2>&1'`), "File exists")
				w.OK("stop", e2e.LayerSpace)
				w.WantWaiting()
			})
		}
	}
}
