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
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/unix"
)

// WithoutNetwork leaves a guest's programs nothing but a loopback address of their own.
func WithoutNetwork(t *testing.T) {
	t.Helper()
	Must(t, unix.Unshare(unix.CLONE_NEWNET))
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	Must(t, err)
	defer unix.Close(socket)
	loopback, err := unix.NewIfreq("lo")
	Must(t, err)
	loopback.SetUint16(unix.IFF_UP)
	Must(t, unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback))
}

// The names are below example.com, since httptest's certificate is for those. They lead nowhere outside a test's namespace.
const internetHosts = `127.0.0.1 localhost loopback.example.com
::1 localhost
192.0.2.10 example.com docs.example.com registry.example.com api.anthropic.com registry.npmjs.org
192.0.2.11 uploads.example.com notexample.com
10.9.0.5 db.example.com
169.254.7.7 link.example.com
`

// Internet is a network namespace of a test's own, with a name server, and a web server on ports 80, 443 and 5432 of every address.
// Only the test's own goroutine and its children are in it.
type Internet struct {
	t     *testing.T
	Files string // a directory that holds ca.pem
	Pages *http.ServeMux

	mu    sync.Mutex
	heard []string // each look-up and each request
}

// NewInternet moves the test into such a namespace for good.
func NewInternet(t *testing.T) *Internet {
	t.Helper()
	if os.Getuid() != 0 {
		t.Skip("names and addresses of its own need root; the run as root covers this")
	}
	Need(t, "ip", "curl")
	runtime.LockOSThread() // never unlocked, so the thread ends with the test
	if err := unix.Unshare(unix.CLONE_NEWNS); err != nil {
		Lacking(t, "cannot make a mount namespace: "+err.Error())
	}
	Must(t, unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""))
	WithoutNetwork(t)
	for _, address := range []string{"192.0.2.10", "192.0.2.11", "10.9.0.5", "169.254.7.7"} {
		Must(t, exec.Command("ip", "address", "add", address, "dev", "lo").Run())
	}
	n := &Internet{t: t, Files: ShortTempDir(t), Pages: http.NewServeMux()}
	Must(t, os.Chmod(n.Files, 0o755))
	n.standIn("hosts", internetHosts)
	n.standIn("resolv.conf", "nameserver 127.0.0.1\n")
	n.serveNames()
	n.serveWeb()
	return n
}

func (n *Internet) standIn(name, text string) {
	Must(n.t, os.WriteFile(n.Files+"/"+name, []byte(text), 0o644))
	Must(n.t, unix.Mount(n.Files+"/"+name, "/etc/"+name, "", unix.MS_BIND, ""))
	n.t.Cleanup(func() { Must(n.t, unix.Unmount("/etc/"+name, unix.MNT_DETACH)) })
}

// serveNames knows no name.
func (n *Internet) serveNames() {
	server, err := net.ListenPacket("udp", "127.0.0.1:53")
	Must(n.t, err)
	n.t.Cleanup(func() { server.Close() })
	go func() {
		const isResponse, noSuchName = 0x80, 0x83
		for message := make([]byte, 1500); ; {
			size, from, err := server.ReadFrom(message)
			if err != nil {
				return
			}
			n.Hear(fmt.Sprintf("look-up %q", message[:size]))
			message[2], message[3] = message[2]|isResponse, noSuchName
			_, _ = server.WriteTo(message[:size], from) // the client asks again
		}
	}()
}

func (n *Internet) serveWeb() {
	n.Pages.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		n.Hear(strings.TrimSpace(fmt.Sprintf("%s %s%s %s", r.Method, r.Host, r.URL.Path, body)))
		fmt.Fprintln(w, "served")
	})
	ServeAt(n.t, ":80", n.Pages).Start()
	ServeAt(n.t, ":5432", n.Pages).Start()
	secure := ServeAt(n.t, ":443", n.Pages)
	secure.StartTLS()
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})
	Must(n.t, os.WriteFile(n.Files+"/ca.pem", certificate, 0o644))
}

// ServeAt returns a server that has yet to be started.
func ServeAt(t *testing.T, address string, handler http.Handler) *httptest.Server {
	t.Helper()
	listener, err := net.Listen("tcp", address)
	Must(t, err)
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: handler, ErrorLog: log.New(t.Output(), "", 0)}}
	t.Cleanup(server.Close)
	return server
}

// Hear records what reached a server.
func (n *Internet) Hear(event string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.heard = append(n.heard, event)
}

// AllHeard is all that reached the servers, a line for each look-up or request.
func (n *Internet) AllHeard() string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return strings.Join(n.heard, "\n")
}
