package e2e

import (
	"bufio"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestNetworkRulesAllowWhatTheyNameAndNoMore(t *testing.T) {
	t.Parallel()
	w, n := newOnlineWorld(t)
	w.wantFetches("exec agent", []string{"uploads.example.com", "localhost:5432"}, nil)

	said := w.wantFetches("exec agent --net example.com --net db.example.com:5432 --net 192.0.2.11:5432 --net localhost:5432",
		[]string{"example.com", "https://example.com", "EXAMPLE.com.", "db.example.com:5432", "192.0.2.11:5432", "localhost:5432"},
		[]string{
			"docs.example.com/no", "notexample.com/no", "example.com:5432/no", "192.0.2.10/no", "db.example.com/no", "localhost/no", "secret.invalid/no",
			"--connect-to uploads.example.com:443:example.com:443 https://uploads.example.com/no",
		})
	wantMentions(t, said, "refused docs.example.com:80, notexample.com:80", "--net docs.example.com")

	near := []string{"db.example.com/no", "loopback.example.com/no", "link.example.com/no", "10.9.0.5/no", "169.254.7.7/no", "localhost/no"}
	w.wantFetches("exec agent --net *.example.com", []string{"https://docs.example.com"}, append(near, "example.com/no", "notexample.com/no"))
	w.wantFetches("exec agent --net *", []string{"notexample.com", "192.0.2.11"}, append(near, "example.com:5432/no"))
	wantNone(t, n.allHeard(), "/no", "secret")
}

func TestNetworkBuiltInRulesFollowTheUsersSettings(t *testing.T) {
	t.Parallel()
	w, _ := newOnlineWorld(t)
	w.sh(`git init -q; echo registry=http://uploads.example.com/ >.npmrc; echo registry=http://db.example.com/ >~/.npmrc
		mkdir ~/.codex; echo 'openai_base_url = "http://localhost:5432/v1"' >~/.codex/config.toml`)
	registries, models := []string{"registry.npmjs.org", "db.example.com"}, []string{"api.anthropic.com", "localhost:5432"}
	w.in(layerSpace, `mkdir -p ~/.config/go; echo GOPROXY=http://uploads.example.com >~/.config/go/env`)
	w.wantFetches("exec agent --net @packages", registries, append(models, "uploads.example.com"))
	w.wantFetches("exec agent --net @agent --agent claude --agent codex", models, registries)
}

func TestNetworkNeedsNoProxyVariableForNodeOrJava(t *testing.T) {
	t.Parallel()
	need(t, "node", "keytool")
	w, _ := newOnlineWorld(t)
	w.set(`network = ["example.com"]`)
	wantMentions(t, w.in(layerSpace, `node -e 'fetch("https://example.com").then(r => r.text()).then(console.log)'
		keytool -J-XX:TieredStopAtLevel=1 -printcert -sslserver example.com`), "served", "O=Acme Co")
}

func TestNetworkRefusesUDPAtOnce(t *testing.T) {
	t.Parallel()
	need(t, "perl")
	w, n := newOnlineWorld(t)
	w.set(`network = ["*", "192.0.2.10:443"]`)
	// With no error, it would wait for a reply for ever.
	wantText(t, w.in(layerSpace, `perl -MIO::Socket::INET -e '$s = IO::Socket::INET->new(Proto => "udp", PeerAddr => "192.0.2.10:443");
		$s && $s->send("data") && defined $s->recv($reply, 9) or print "failed"'`), "failed")
	wantText(t, n.allHeard(), "")
}

func TestNetworkGoesByTheHostsProxyAndKeepsItsPassword(t *testing.T) {
	t.Parallel()
	w, n := newOnlineWorld(t)
	const password = "made-up-password-8216"
	// This proxy is itself the server at the end of each tunnel.
	serveAt(t, "10.9.0.5:3128", http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
		login, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(r.Header.Get("Proxy-Authorization"), "Basic "))
		n.hear(fmt.Sprintf("proxy %s %s as %s", r.Method, r.Host, login))
		conn, _, _ := http.NewResponseController(reply).Hijack()
		defer conn.Close()
		_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n") // the client reports any failure
		_, _ = http.ReadRequest(bufio.NewReader(conn))
		_, _ = io.WriteString(conn, "HTTP/1.0 200 OK\r\n\r\nserved\n")
	})).Start()
	proxy := "http://me:" + password + "@10.9.0.5:3128"
	w.env = append(w.env, "http_proxy="+proxy, "HTTPS_PROXY="+proxy)
	w.set(`network = ["example.com"]`)

	w.wantFetches("exec agent", []string{"example.com"}, []string{"uploads.example.com", "-x 10.9.0.5:3128 uploads.example.com"})
	wantText(t, n.allHeard(), "proxy CONNECT example.com:80 as me:"+password)
	const search = `env; cat /proc/[0-9]*/environ "$QUARTERS_SPACE_NETWORK" 2>/dev/null || :`
	wantNone(t, w.in(layerSpace, search)+w.sh("grep -rs made-up ~/.quarters $XDG_RUNTIME_DIR || :"), password)
}

func TestNetworkWithAnEmptyListOrNoneIsNoNetwork(t *testing.T) {
	t.Parallel()
	w, page, _ := newLoopbackWorld(t)
	w.set("network = []")
	w.wantFetches("exec agent", nil, []string{page})
	w.wantFetches("exec agent --net "+page, []string{page}, nil)
	w.ok("allow", layerSpace, page)
	wantMentions(t, w.wantFetches("exec agent --net none", nil, []string{page}), "replace --net none with: --net "+page)
}

func TestNetworkOfATrialIsShownAtItsEnd(t *testing.T) {
	t.Parallel()
	w, page, other := newLoopbackWorld(t)
	wantMentions(t, w.wantFetches("try --net "+page, []string{page}, []string{other}), "allowed  "+page, "refused  "+other, "--net "+other)
}

func TestNetworkRefusesWhatItCannotLimit(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.sh("quarters create agent --layer; quarters create clean")
	wantMentions(t, w.exits(2, "exec", layerSpace, "--net", "https://example.com/x", "true").stderr, "web address", "hint: write only its host: example.com")
	wantMentions(t, w.exits(2, "exec", layerSpace, "--net", "none", "--unguarded", "true").stderr, "needs the guard")
	wantMentions(t, w.exits(2, "allow", layerSpace, "example.com").stderr, "a first rule would cut off")
	w.exits(6, "exec", "clean", "--net", "none", "true")
	for _, backend := range backends() {
		got := w.finish(w.command(restrictedDir()+"/quarters", "exec", layerSpace, "--backend", backend, "--net", "none", "echo", "ran"))
		if got.code != 6 || got.stdout != "" || !strings.Contains(got.stderr, "hint:") {
			t.Errorf("%s, without user namespaces: %+v", backend, got)
		}
	}
}
