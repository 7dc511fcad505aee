package gateway

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/platform/netns/netnstest"
)

func companyEnv() hostenv.Env {
	const proxy = "http://ann:p%40ss@proxy.corp.test:3128"
	return hostenv.Env{"https_proxy": proxy, "HTTP_PROXY": proxy, "no_proxy": "localhost, .corp.test"}
}

// startProxy is as companies have one: it wants a login, and gives tunnels only to port 443.
// At the end of a tunnel is an echo. The channel has each request's line and body.
func (w *world) startProxy() <-chan string {
	asked := make(chan string, 10)
	w.point("proxy.corp.test", "10.0.0.1")
	netnstest.Serve(netnstest.Listen(w.t, w.host, "10.0.0.1:3128"), func(conn net.Conn) {
		for in := bufio.NewReader(conn); ; {
			request, err := http.ReadRequest(in)
			if err != nil {
				return
			}
			body, _ := io.ReadAll(request.Body)
			asked <- strings.TrimSpace(fmt.Sprintf("%s %s %s", request.Method, request.RequestURI, body))
			switch {
			case request.Header.Get("Proxy-Authorization") != "Basic YW5uOnBAc3M=":
				fmt.Fprint(conn, "HTTP/1.1 407 Login\r\n\r\n")
			case request.Method != http.MethodConnect:
				fmt.Fprint(conn, "HTTP/1.1 204 Forwarded\r\n\r\n")
			case request.URL.Port() != "443":
				fmt.Fprint(conn, "HTTP/1.1 403 Only 443\r\n\r\n")
			default:
				fmt.Fprint(conn, "HTTP/1.0 200 OK\r\nVia: test\r\n\r\n")
				_, _ = io.Copy(conn, in)
			}
		}
	})
	return asked
}

func wantAsked(t *testing.T, asked <-chan string, want ...string) {
	t.Helper()
	var got []string
	for len(asked) > 0 {
		got = append(got, <-asked)
	}
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		t.Errorf("the proxy was asked %q, want %q", got, want)
	}
}

func TestTheCompanysProxyIsUsedAndItsRegistryIsReached(t *testing.T) {
	w := newWorld(t, "*.example.com git.test:22 npm.corp.test localhost:5432", companyEnv())
	asked := w.startProxy()
	w.point("a.example.com", "") // only the proxy knows it
	w.wantReached(true, "a.example.com:443 a.example.com:443")
	w.wantOutside("a.example.com proxy.corp.test proxy.corp.test", "10.0.0.1:3128 10.0.0.1:3128")
	wantAsked(t, asked, "CONNECT a.example.com:443", "CONNECT a.example.com:443")

	w.point("npm.corp.test", "10.0.0.5")
	w.point("sly.example.com", "127.0.0.1")
	w.wantReached(true, "npm.corp.test:443 localhost:5432 git.test:22")
	w.wantReached(false, "evil.test:443 sly.example.com:443")
	wantAsked(t, asked, "CONNECT git.test:22")
}

func TestAProxyThatRefusesTheLoginIsNotGoneAround(t *testing.T) {
	w := newWorld(t, "example.com example.com:22", hostenv.Env{"ALL_PROXY": "ann:wrong@10.0.0.1:3128"})
	w.startProxy()
	w.wantReached(false, "example.com:443 example.com:80 example.com:22")
	w.wantOutside("example.com example.com example.com", "10.0.0.1:3128 10.0.0.1:3128 10.0.0.1:3128")
}

func TestPlainHTTPGoesByAProxyThatGivesNoTunnelForIt(t *testing.T) {
	w := newWorld(t, "example.com", companyEnv())
	asked := w.startProxy()
	const forwarded = "HTTP/1.1 204 Forwarded\r\n\r\n"
	requests := "GET /a?b HTTP/1.1\r\nHost: evil.test\r\n\r\n" +
		"POST /c HTTP/1.1\r\nHost: example.com\r\nTransfer-Encoding: chunked\r\n\r\n2;x\r\nhi\r\n1\r\n!\r\n0\r\n\r\n"
	if got := w.exchange(w.run, "example.com:80", requests); got != forwarded+forwarded {
		t.Errorf("got %q", got)
	}
	wantAsked(t, asked, "CONNECT example.com:80", "GET http://example.com/a?b", "POST http://example.com/c hi!")
	for _, request := range []string{"GET http://evil.test/", "CONNECT evil.test:443", "TRACE /", "GET @evil.test/"} {
		if got := w.exchange(w.run, "example.com:80", request+" HTTP/1.1\r\n\r\n"); got != "" {
			t.Errorf("%s: got %q", request, got)
		}
		wantAsked(t, asked, "CONNECT example.com:80")
	}
}

func TestAProgramThatIsSetToUseTheProxyGetsTheSameRules(t *testing.T) {
	w := newWorld(t, "example.com npm.corp.test", companyEnv())
	asked := w.startProxy()
	const tunnel, established = "CONNECT example.com:443 HTTP/1.1\r\nProxy-Authorization: Basic masked\r\n\r\n", "HTTP/1.1 200 Connection established\r\n\r\n"
	for request, want := range map[string]string{
		tunnel + "ping": established + "ping",
		"CONNECT evil.test:443 HTTP/1.1\r\n\r\nping":               "",
		"GET http://evil.test/ HTTP/1.1\r\n\r\n":                   "",
		"\x05\x01\x00":                                             "",
		"GET http://npm.corp.test/a HTTP/1.1\r\nAccept: *\r\n\r\n": "GET /a HTTP/1.1\r\nAccept: *\r\n\r\n",
	} {
		if got := w.exchange(w.run, "proxy.corp.test:3128", request); got != want {
			t.Errorf("%q: got %q, want %q", request, got, want)
		}
	}
	if got := w.exchange(w.run, "proxy.corp.test:3128", tunnel+string(inRecords(helloFor(t, "evil.test"), 1000))); len(got) > len(established) {
		t.Errorf("TLS for another name got %q", got)
	}
	wantAsked(t, asked, "CONNECT example.com:443", "CONNECT example.com:443")
	w.wantRecord(w.run, "example.com:443 allowed 1", "npm.corp.test:80 allowed 1",
		"evil.test:443 no_rule 1", "evil.test:80 no_rule 1", "evil.test:443 tls_name 1", "proxy.corp.test:3128 no_rule 1")
	if !w.NamesPort(3128) || w.NamesPort(3000) {
		t.Error("the proxy's port is not kept from the servers inside, or another is")
	}
}

func TestASOCKSProxyIsGivenTheName(t *testing.T) {
	w := newWorld(t, "example.com", hostenv.Env{"all_proxy": "socks5h://localhost"})
	const greeting, request = "\x05\x01\x00", "\x05\x01\x00\x03\x0bexample.com\x01\xbb"
	netnstest.Serve(netnstest.Listen(t, w.host, "127.0.0.1:1080"), func(conn net.Conn) {
		for _, turn := range [][2]string{{greeting, "\x05\x00"}, {request, "\x05\x00\x00\x01\x00\x00\x00\x00\x00\x00"}} {
			got := make([]byte, len(turn[0]))
			if _, err := io.ReadFull(conn, got); err != nil || string(got) != turn[0] {
				return
			}
			fmt.Fprint(conn, turn[1])
		}
		_, _ = io.Copy(conn, conn)
	})
	w.wantReached(true, "example.com:443")
	w.wantOutside("example.com", "127.0.0.1:1080")
}
