package outbound

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/space/spacetest"
)

// The gateway's tests have the rest, with real connections.

func TestWhichProxyIsUsed(t *testing.T) {
	proxies, err := ProxiesIn(hostenv.Env{
		"https_proxy": "secure.test:1", "HTTPS_PROXY": "ignored.test:1", "ALL_PROXY": "socks5://all.test",
		"NO_PROXY": "Corp.test,.a.test, *.b.test,c.test:443,10.0.0.0/8,192.0.2.9,[2001:db8::1]",
	})
	spacetest.Must(t, err)
	for text, want := range map[string]string{
		"example.com:443": "secure.test:1", "example.com:22": "secure.test:1", "example.com:80": "all.test:1080",
		"notcorp.test:443": "secure.test:1", "c.test:80": "all.test:1080", "192.0.2.8:443": "secure.test:1",
		"corp.test:443": "", "x.corp.test:80": "", "x.a.test:443": "", "x.b.test:443": "", "c.test:443": "",
		"10.1.1.1:443": "", "192.0.2.9:443": "", "[2001:db8::1]:443": "", "localhost:443": "", "127.0.0.2:80": "",
	} {
		target, _ := netrule.TargetOf(&url.URL{Host: text})
		got := ""
		if proxy := proxies.For(target); proxy != nil {
			got = proxy.String()
		}
		if got != want {
			t.Errorf("%s goes by %q, want %q", text, got, want)
		}
	}
	proxies.Bypass = "*"
	if proxies.For(netrule.Target{Host: "example.com", Port: 443}) != nil {
		t.Error("a star in no_proxy is passed over")
	}
}

func TestAProxyThatCannotBeUsedIsAnErrorWithoutItsPassword(t *testing.T) {
	for value, kind := range map[string]fault.Kind{
		"https://ann:hunter2@proxy.test": fault.Unsupported, "socks4://ann:hunter2@proxy.test": fault.Unsupported,
		"http://ann:hunter2@proxy.test:port": fault.InvalidInput, "http://ann:hunter2@": fault.InvalidInput,
	} {
		_, err := ProxiesIn(hostenv.Env{"https_proxy": value})
		spacetest.WantFault(t, err, kind, "https_proxy")
		if err != nil && strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v", err)
		}
	}
}

func TestAnAddressThatFailsOrHangsIsPassedOver(t *testing.T) {
	want := &net.TCPConn{}
	dialer := Dialer{World: World{
		LookUp: func(context.Context, string) ([]netip.Addr, error) {
			return []netip.Addr{netip.MustParseAddr("2001:db8::1"), netip.MustParseAddr("192.0.2.1"), netip.MustParseAddr("192.0.2.2")}, nil
		},
		Connect: func(ctx context.Context, to netip.AddrPort) (*net.TCPConn, error) {
			if to.Addr().Is6() {
				<-ctx.Done()
			}
			if to.String() != "192.0.2.2:443" || ctx.Err() != nil {
				return nil, errors.New("no answer")
			}
			return want, nil
		},
	}}
	if link, err := dialer.Dial(netrule.Target{Host: "example.com", Port: 443}, netrule.Public); link.TCPConn != want {
		t.Errorf("got %v", err)
	}
}

func TestARequestWhoseEndIsInDoubtIsRefused(t *testing.T) {
	for _, fields := range []string{
		"Content-Length: 1\r\nContent-Length: 2", "Content-Length: 1\r\nTransfer-Encoding: chunked", "Content-Length: +1", "Content-Length : 1",
		"Transfer-Encoding: gzip, chunked", "A: b\r\n Content-Length: 1", "A: b\rContent-Length: 1", "A: " + strings.Repeat("b", longestLine),
	} {
		if _, err := ReadRequest(strings.NewReader("POST / HTTP/1.1\r\n" + fields + "\r\n\r\n")); err == nil {
			t.Errorf("%.60q is accepted", fields)
		}
	}
}

// FuzzRequests has a real server read what is sent to a proxy. Every request in that must be for the link's own target.
func FuzzRequests(f *testing.F) {
	f.Add([]byte("POST /a HTTP/1.1\r\nContent-Length: 2\r\n\r\nhiGET http://example.com/ HTTP/1.0\n\nGET http://evil.test/ HTTP/1.1\r\n\r\n"))
	f.Add([]byte("PUT / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\nX: y\r\n\r\nGET / HTTP/1.1\r\n\r\n"))
	link := Link{Target: netrule.Target{Host: "example.com", Port: 80}, forwarder: &Proxy{}}
	f.Fuzz(func(t *testing.T, data []byte) {
		from, sent := bytes.NewReader(data), &bytes.Buffer{}
		if first, err := ReadRequest(from); err == nil {
			_ = link.CarryRequests(sent, first, from) // what it sent before it failed counts too
		}
		for in := bufio.NewReader(sent); ; {
			request, err := http.ReadRequest(in)
			if err != nil {
				return
			}
			if request.URL.Host != "example.com" || request.Method == http.MethodConnect {
				t.Fatalf("the proxy gets %s %s", request.Method, request.RequestURI)
			}
			if _, err := io.Copy(io.Discard, request.Body); err != nil {
				return
			}
		}
	})
}
