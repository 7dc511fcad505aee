package lending

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// newOnlineWorld is an ordinary user's, with a layered space, in an internet of its own.
func newOnlineWorld(t *testing.T) (*e2e.World, *e2e.Internet) {
	t.Helper()
	w, n := e2e.NewGuestWorld(t), e2e.NewInternet(t)
	w.Env = append(w.Env, "CURL_CA_BUNDLE="+n.Files+"/ca.pem", "NODE_EXTRA_CA_CERTS="+n.Files+"/ca.pem")
	w.OK("create", e2e.LayerSpace, "--layer")
	return w, n
}

// newLoopbackWorld is for the tests that need no name, and so no root. Its host serves a page at each of two ports.
func newLoopbackWorld(t *testing.T) (w *e2e.World, first, second string) {
	t.Helper()
	e2e.Need(t, "curl")
	w = e2e.NewOrdinaryWorld(t)
	if os.Getuid() == 0 {
		e2e.WithoutNetwork(t)
	}
	w.OK("create", e2e.LayerSpace, "--layer")
	serve := func() string {
		server := e2e.ServeAt(t, "127.0.0.1:0", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "served") }))
		server.Start()
		return fmt.Sprint("localhost:", server.Listener.Addr().(*net.TCPAddr).Port)
	}
	return w, serve(), serve()
}

// fetch is a command that prints one line: the page, or that there is none.
func fetch(address string) string { return "{ curl -sf " + address + " || echo failed; }" }

// wantFetches has one launch with those flags fetch each address. The first ones must be served, and the others must fail.
func wantFetches(w *e2e.World, launch string, served, failed []string) (said string) {
	w.T.Helper()
	var script, want []string
	for _, address := range slices.Concat(served, failed) {
		script = append(script, fmt.Sprintf("echo %q $(%s)", address, fetch(address)))
		if slices.Contains(served, address) {
			want = append(want, address+" served")
		} else {
			want = append(want, address+" failed")
		}
	}
	got := w.Exits(0, append(strings.Fields(launch), "--", "sh", "-c", strings.Join(script, "\n"))...)
	if !strings.HasPrefix(got.Stdout, strings.Join(want, "\n")+"\n") {
		w.T.Fatalf("quarters %s got:\n%s%swant:\n%s", launch, got.Stdout, got.Stderr, strings.Join(want, "\n"))
	}
	return got.Stdout + got.Stderr
}
