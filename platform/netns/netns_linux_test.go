package netns_test

import (
	"errors"
	"io"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"example.com/quarters/platform/netns"
	"example.com/quarters/platform/netns/netnstest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func dial(t *testing.T, n *netns.Namespace, address string) *net.TCPConn {
	t.Helper()
	conn, err := n.Dial(t.Context(), netip.MustParseAddrPort(address))
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	return conn
}

func TestTheOwnerLearnsWhichAddressWasDialled(t *testing.T) {
	n := netnstest.New(t)
	for _, at := range []string{"0.0.0.0:443", "192.0.2.9:443", "[2001:db8::1]:443"} {
		_, err := n.Listen(netip.MustParseAddrPort(at), func(conn *net.TCPConn) {
			_, _ = io.WriteString(conn, conn.LocalAddr().String())
			conn.Close()
		})
		must(t, err)
	}
	// These are more than one batch of sockets.
	for range 20 {
		for _, address := range []string{"192.0.2.1:443", "192.0.2.9:443", "[2001:db8::1]:443"} {
			if got, err := io.ReadAll(dial(t, n, address)); string(got) != address {
				t.Fatalf("%s was answered as %q, %v", address, got, err)
			}
		}
	}
}

func TestEachRefusedConnectionIsSeen(t *testing.T) {
	n := netnstest.New(t)
	seen := make(chan string, 10)
	must(t, n.WatchRefusals(func(to netip.AddrPort) { seen <- to.String() }))
	netnstest.Serve(netnstest.Listen(t, n, "127.0.0.1:3000"), func(conn net.Conn) { netns.Reset(conn.(*net.TCPConn)) })
	if conn, err := n.Dial(t.Context(), netip.MustParseAddrPort("127.0.0.1:3000")); err == nil {
		_, _ = io.ReadAll(conn) // a reset of a connection that was made is no refusal
		conn.Close()
	}
	for _, address := range []string{"192.0.2.1:22", "[2001:db8::1]:9999", "127.0.0.1:5432"} {
		if _, err := n.Dial(t.Context(), netip.MustParseAddrPort(address)); !errors.Is(err, syscall.ECONNREFUSED) {
			t.Fatalf("%s: %v", address, err)
		}
		n.CatchUp()
		if len(seen) != 1 || <-seen != address {
			t.Errorf("the refusal of %s was not seen, or not alone", address)
		}
	}
}

func TestALookUpIsAnsweredFromTheAddressThatWasAsked(t *testing.T) {
	n := netnstest.New(t)
	must(t, n.ServeNames(func(query []byte, server netip.Addr) []byte { return server.AppendTo(query) }))
	client := netnstest.UDP(t, n, "[::]:0")
	for _, server := range []string{"127.0.0.53", "192.0.2.53", "::1", "2001:db8::53"} {
		_, err := client.WriteToUDPAddrPort([]byte("at "), netip.AddrPortFrom(netip.MustParseAddr(server), 53))
		must(t, err)
		reply := make([]byte, 100)
		size, from, err := client.ReadFromUDPAddrPort(reply)
		if string(reply[:size]) != "at "+server || from.Addr().Unmap().String() != server {
			t.Errorf("%s: got %q from %s, %v", server, reply[:size], from, err)
		}
	}
}

func TestOtherDatagramsStayOnLocalhost(t *testing.T) {
	client := netnstest.UDP(t, netnstest.New(t), "[::]:9000")
	for address, want := range map[string]error{
		"192.0.2.1:443": syscall.ENETUNREACH, "[2001:db8::1]:443": syscall.ENETUNREACH,
		"127.0.0.1:9000": nil, "[::1]:9000": nil, netns.OwnAddress().String() + ":9000": nil,
	} {
		if _, err := client.WriteToUDPAddrPort([]byte("x"), netip.MustParseAddrPort(address)); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", address, err, want)
		}
	}
}

func TestOnlyTheServersOfProgramsAreListed(t *testing.T) {
	n := netnstest.New(t)
	_, err := n.Listen(netip.MustParseAddrPort("127.0.0.1:5432"), netns.Reset)
	must(t, err)
	var want []netip.AddrPort
	for port := range uint16(200) { // more than one answer holds
		want = append(want, netip.AddrPortFrom(netip.IPv4Unspecified(), 3000+port))
	}
	want = append(want, netip.MustParseAddrPort("[::1]:5173"))
	for _, at := range want {
		netnstest.Listen(t, n, at.String())
	}
	got, err := n.Servers()
	slices.SortFunc(got, netip.AddrPort.Compare)
	if !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

// relayed connects to a server by way of a relay, and returns the bytes that it has counted each way.
func relayed(t *testing.T, serve func(net.Conn)) (conn *net.TCPConn, sent, received *atomic.Int64) {
	t.Helper()
	n, sent, received := netnstest.New(t), new(atomic.Int64), new(atomic.Int64)
	netnstest.Serve(netnstest.Listen(t, n, "127.0.0.1:2000"), serve)
	far := dial(t, n, "127.0.0.1:2000")
	_, err := n.Listen(netip.MustParseAddrPort("127.0.0.1:1000"), func(near *net.TCPConn) {
		go netns.Relay{
			Near: near, Far: far,
			Sent: func(bytes int) { sent.Add(int64(bytes)) }, Received: func(bytes int) { received.Add(int64(bytes)) },
		}.Run()
	})
	must(t, err)
	return dial(t, n, "127.0.0.1:1000"), sent, received
}

func TestARelayCarriesAllAndCountsIt(t *testing.T) {
	conn, sent, received := relayed(t, func(conn net.Conn) {
		all, _ := io.ReadAll(conn) // the answer comes only after the end of the question
		_, _ = conn.Write(append(all, '!'))
	})
	text := strings.Repeat("0123456789", 2<<20)
	if got, err := netnstest.Exchange(conn, text); got != text+"!" {
		t.Errorf("%d bytes came back, %v", len(got), err)
	}
	if sent.Load() != int64(len(text)) || received.Load() != int64(len(text)+1) {
		t.Errorf("it counted %d and %d", sent.Load(), received.Load())
	}
}

func TestABrokenDownloadDoesNotLookWhole(t *testing.T) {
	conn, _, _ := relayed(t, func(conn net.Conn) {
		_, _ = conn.Read(make([]byte, 1))
		netns.Reset(conn.(*net.TCPConn))
	})
	_, err := conn.Write([]byte("?"))
	must(t, err)
	if _, err := io.ReadAll(conn); !errors.Is(err, syscall.ECONNRESET) {
		t.Errorf("got %v", err)
	}
}

func TestAServerThatDeclinesAnUploadIsHeard(t *testing.T) {
	conn, _, _ := relayed(t, func(conn net.Conn) {
		_, _ = conn.Read(make([]byte, 1))
		_, _ = io.WriteString(conn, "too large")
	})
	if got, _ := netnstest.Exchange(conn, strings.Repeat("x", 50<<20)); got != "too large" {
		t.Errorf("got %q", got)
	}
}
