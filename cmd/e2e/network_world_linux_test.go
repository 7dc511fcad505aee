package e2e

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/unix"
)

// The names are below example.com, since httptest's certificate is for those. They lead nowhere outside a test's namespace.
const internetHosts = `127.0.0.1 localhost loopback.example.com
::1 localhost
192.0.2.10 example.com docs.example.com registry.example.com api.anthropic.com registry.npmjs.org
192.0.2.11 uploads.example.com notexample.com
10.9.0.5 db.example.com
169.254.7.7 link.example.com
`

// internet is a network namespace of a test's own, with a name server, and a web server on ports 80, 443 and 5432 of every address.
// Only the test's own goroutine and its children are in it.
type internet struct {
	t     *testing.T
	files string // a directory that holds ca.pem
	pages *http.ServeMux

	mu    sync.Mutex
	heard []string // each look-up and each request
}

func newInternet(t *testing.T) *internet {
	t.Helper()
	if os.Getuid() != 0 {
		t.Skip("names and addresses of its own need root; the run as root covers this")
	}
	need(t, "ip", "curl")
	runtime.LockOSThread() // never unlocked, so the thread ends with the test
	if err := unix.Unshare(unix.CLONE_NEWNS); err != nil {
		lacking(t, "cannot make a mount namespace: "+err.Error())
	}
	must(t, unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""))
	withoutNetwork(t)
	for _, address := range []string{"192.0.2.10", "192.0.2.11", "10.9.0.5", "169.254.7.7"} {
		must(t, exec.Command("ip", "address", "add", address, "dev", "lo").Run())
	}
	n := &internet{t: t, files: shortTempDir(t), pages: http.NewServeMux()}
	must(t, os.Chmod(n.files, 0o755))
	n.standIn("hosts", internetHosts)
	n.standIn("resolv.conf", "nameserver 127.0.0.1\n")
	n.serveNames()
	n.serveWeb()
	return n
}

func (n *internet) standIn(name, text string) {
	must(n.t, os.WriteFile(n.files+"/"+name, []byte(text), 0o644))
	must(n.t, unix.Mount(n.files+"/"+name, "/etc/"+name, "", unix.MS_BIND, ""))
	n.t.Cleanup(func() { must(n.t, unix.Unmount("/etc/"+name, unix.MNT_DETACH)) })
}

// serveNames knows no name.
func (n *internet) serveNames() {
	server, err := net.ListenPacket("udp", "127.0.0.1:53")
	must(n.t, err)
	n.t.Cleanup(func() { server.Close() })
	go func() {
		const isResponse, noSuchName = 0x80, 0x83
		for message := make([]byte, 1500); ; {
			size, from, err := server.ReadFrom(message)
			if err != nil {
				return
			}
			n.hear(fmt.Sprintf("look-up %q", message[:size]))
			message[2], message[3] = message[2]|isResponse, noSuchName
			_, _ = server.WriteTo(message[:size], from) // the client asks again
		}
	}()
}

func (n *internet) serveWeb() {
	n.pages.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		n.hear(strings.TrimSpace(fmt.Sprintf("%s %s%s %s", r.Method, r.Host, r.URL.Path, body)))
		fmt.Fprintln(w, "served")
	})
	serveAt(n.t, ":80", n.pages).Start()
	serveAt(n.t, ":5432", n.pages).Start()
	secure := serveAt(n.t, ":443", n.pages)
	secure.StartTLS()
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})
	must(n.t, os.WriteFile(n.files+"/ca.pem", certificate, 0o644))
}

// serveAt returns a server that has yet to be started.
func serveAt(t *testing.T, address string, handler http.Handler) *httptest.Server {
	t.Helper()
	listener, err := net.Listen("tcp", address)
	must(t, err)
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: handler, ErrorLog: log.New(t.Output(), "", 0)}}
	t.Cleanup(server.Close)
	return server
}

func (n *internet) hear(event string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.heard = append(n.heard, event)
}

func (n *internet) allHeard() string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return strings.Join(n.heard, "\n")
}

// newOnlineWorld is an ordinary user's, with a layered space, in an internet of its own.
func newOnlineWorld(t *testing.T) (*world, *internet) {
	t.Helper()
	w, n := newGuestWorld(t), newInternet(t)
	w.env = append(w.env, "CURL_CA_BUNDLE="+n.files+"/ca.pem", "NODE_EXTRA_CA_CERTS="+n.files+"/ca.pem")
	w.ok("create", layerSpace, "--layer")
	return w, n
}

// newLoopbackWorld is for the tests that need no name, and so no root. Its host serves a page at each of two ports.
func newLoopbackWorld(t *testing.T) (w *world, first, second string) {
	t.Helper()
	need(t, "curl")
	w = newOrdinaryWorld(t)
	if os.Getuid() == 0 {
		withoutNetwork(t)
	}
	w.ok("create", layerSpace, "--layer")
	serve := func() string {
		server := serveAt(t, "127.0.0.1:0", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "served") }))
		server.Start()
		return fmt.Sprint("localhost:", server.Listener.Addr().(*net.TCPAddr).Port)
	}
	return w, serve(), serve()
}

// fetch is a command that prints one line: the page, or that there is none.
func fetch(address string) string { return "{ curl -sf " + address + " || echo failed; }" }

// wantFetches has one launch with those flags fetch each address. The first ones must be served, and the others must fail.
func (w *world) wantFetches(launch string, served, failed []string) (said string) {
	w.t.Helper()
	var script, want []string
	for _, address := range slices.Concat(served, failed) {
		script = append(script, fmt.Sprintf("echo %q $(%s)", address, fetch(address)))
		if slices.Contains(served, address) {
			want = append(want, address+" served")
		} else {
			want = append(want, address+" failed")
		}
	}
	got := w.exits(0, append(strings.Fields(launch), "--", "sh", "-c", strings.Join(script, "\n"))...)
	if !strings.HasPrefix(got.stdout, strings.Join(want, "\n")+"\n") {
		w.t.Fatalf("quarters %s got:\n%s%swant:\n%s", launch, got.stdout, got.stderr, strings.Join(want, "\n"))
	}
	return got.stdout + got.stderr
}

type loggedRun struct {
	Command, Directory string
	Running            bool
	ExitStatus         *int `json:"exit_status"`
	Changes            struct{ Project, Home int }
	Pushes             []struct{ Remote, Ref, Old, New string }
	LentCommands       []struct{ Command string } `json:"lent_commands"`
	Network            []loggedHost
}

type loggedHost struct {
	Host                              string
	Port, Connections, Sent, Received int
	Allowed                           bool
}

func (w *world) logOf(space string) []loggedRun {
	w.t.Helper()
	var result struct{ Runs []loggedRun }
	w.decode(&result, "log", space)
	return result.Runs
}

// hostPortOf waits until the server on a port inside a space appears on the host.
func (w *world) hostPortOf(space, inside string) (host string) {
	w.t.Helper()
	eventually(w.t, "port "+inside+" to appear", func() bool {
		var status struct {
			Spaces []struct{ Ports []struct{ Inside, Host int } }
		}
		w.decode(&status, "status", space)
		for _, port := range status.Spaces[0].Ports {
			if strconv.Itoa(port.Inside) == inside {
				host = strconv.Itoa(port.Host)
			}
		}
		return host != ""
	})
	return host
}
