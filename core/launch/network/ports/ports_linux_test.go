package ports_test

import (
	"fmt"
	"net"
	"testing"

	"example.com/quarters/core/launch/network/ports"
	"example.com/quarters/core/space/spacetest"
	"example.com/quarters/platform/netns"
	"example.com/quarters/platform/netns/netnstest"
)

type fixture struct {
	*ports.Forwarder
	t      *testing.T
	inside *netns.Namespace
	named  uint16
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{t: t, inside: netnstest.New(t)}
	f.Forwarder = ports.New(f.inside, func(port uint16) bool { return port != 0 && port == f.named })
	t.Cleanup(func() { f.Follow(nil) })
	return f
}

// onHost holds a port of the host's loopback address that no one else has.
func onHost(t *testing.T, address string) (net.Listener, uint16) {
	t.Helper()
	listener, err := net.Listen("tcp", address+":0")
	spacetest.Must(t, err)
	t.Cleanup(func() { listener.Close() })
	return listener, listener.Addr().(*net.TCPAddr).AddrPort().Port()
}

func (f *fixture) follow() []ports.Port {
	f.t.Helper()
	servers, err := f.inside.Servers()
	spacetest.Must(f.t, err)
	f.Follow(servers)
	return f.Ports()
}

// serve starts a server inside, and returns the port at which both of the host's addresses reach it.
func (f *fixture) serve(address string, port uint16) (net.Listener, uint16) {
	f.t.Helper()
	server := netnstest.Listen(f.t, f.inside, fmt.Sprintf("%s:%d", address, port))
	netnstest.Echo(server)
	shown := f.follow()
	if len(shown) != 1 || shown[0].Inside != port {
		f.t.Fatalf("the ports are %v", shown)
	}
	for _, host := range []string{"127.0.0.1", "::1"} {
		conn, err := net.Dial("tcp", net.JoinHostPort(host, fmt.Sprint(shown[0].Host)))
		spacetest.Must(f.t, err)
		if got, err := netnstest.Exchange(conn.(*net.TCPConn), "ping"); got != "ping" {
			f.t.Errorf("a server on %s, by %s: got %q, %v", address, host, got, err)
		}
	}
	return server, shown[0].Host
}

func TestAServerAppearsAtItsOwnPortAndGoesWithIt(t *testing.T) {
	f := newFixture(t)
	for _, address := range []string{"127.0.0.1", "[::1]", "0.0.0.0", "[::]"} {
		// Another program may take a free port at any moment.
		for isSame, tries := false, 0; !isSame; tries++ {
			free, port := onHost(t, "127.0.0.1")
			free.Close()
			server, host := f.serve(address, port)
			server.Close()
			isSame = host == port
			if len(f.follow()) > 0 || tries == 5 {
				t.Fatalf("port %d on %s appeared at %d; now the ports are %v", port, address, host, f.Ports())
			}
		}
	}
}

func TestAPortThatIsTakenAtEitherAddressIsLeftAlone(t *testing.T) {
	for _, address := range []string{"127.0.0.1", "[::1]"} {
		f := newFixture(t)
		_, port := onHost(t, address)
		server, first := f.serve("127.0.0.1", port)
		server.Close()
		f.follow()
		if _, again := f.serve("127.0.0.1", port); first == port || again != first {
			t.Errorf("with %s:%d taken, the server appeared at %d, and after a restart at %d", address, port, first, again)
		}
	}
}

func TestAPortThatIsNamedIsNeverTaken(t *testing.T) {
	f := newFixture(t)
	free, port := onHost(t, "127.0.0.1")
	free.Close()
	f.named = port
	_, host := f.serve("127.0.0.1", port)
	f.named = host
	if moved := f.follow(); host == port || len(moved) != 1 || moved[0].Host == host {
		t.Errorf("port %d appeared at %d, and then as %v", port, host, moved)
	}
}
