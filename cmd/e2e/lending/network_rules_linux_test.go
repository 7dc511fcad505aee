package lending

import (
	"bufio"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestNetworkRulesAllowWhatTheyNameAndNoMore(t *testing.T) {
	t.Parallel()
	w, n := newOnlineWorld(t)
	wantFetches(w, "exec agent", []string{"uploads.example.com", "localhost:5432"}, nil)

	said := wantFetches(w, "exec agent --net example.com --net db.example.com:5432 --net 192.0.2.11:5432 --net localhost:5432",
		[]string{"example.com", "https://example.com", "EXAMPLE.com.", "db.example.com:5432", "192.0.2.11:5432", "localhost:5432"},
		[]string{
			"docs.example.com/no", "notexample.com/no", "example.com:5432/no", "192.0.2.10/no", "db.example.com/no", "localhost/no", "secret.invalid/no",
			"--connect-to uploads.example.com:443:example.com:443 https://uploads.example.com/no",
		})
	e2e.WantMentions(t, said, "refused docs.example.com:80, notexample.com:80", "--net docs.example.com")

	near := []string{"db.example.com/no", "loopback.example.com/no", "link.example.com/no", "10.9.0.5/no", "169.254.7.7/no", "localhost/no"}
	wantFetches(w, "exec agent --net *.example.com", []string{"https://docs.example.com"}, append(near, "example.com/no", "notexample.com/no"))
	wantFetches(w, "exec agent --net *", []string{"notexample.com", "192.0.2.11"}, append(near, "example.com:5432/no"))
	said = wantFetches(w, "exec agent --net loopback.example.com", nil, []string{"loopback.example.com/no"})
	e2e.WantMentions(t, said, "--net localhost:80")
	said = wantFetches(w, "exec agent --net link.example.com", nil, []string{"link.example.com/no"})
	e2e.WantMentions(t, said, "That name leads to this machine or its link")
	e2e.WantNone(t, n.AllHeard(), "/no", "secret")
}

func TestNetworkBuiltInRulesFollowTheUsersSettings(t *testing.T) {
	t.Parallel()
	w, _ := newOnlineWorld(t)
	w.Sh(`git init -q; echo registry=http://uploads.example.com/ >.npmrc; echo registry=http://db.example.com/ >~/.npmrc
		mkdir ~/.codex; echo 'openai_base_url = "http://localhost:5432/v1"' >~/.codex/config.toml`)
	registries, models := []string{"registry.npmjs.org", "db.example.com"}, []string{"api.anthropic.com", "localhost:5432"}
	w.In(e2e.LayerSpace, `mkdir -p ~/.config/go; echo GOPROXY=http://uploads.example.com >~/.config/go/env`)
	wantFetches(w, "exec agent --net @packages", registries, append(models, "uploads.example.com"))
	wantFetches(w, "exec agent --net @agent --agent claude --agent codex", models, registries)
}

func TestNetworkNeedsNoProxyVariableForNodeOrJava(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "node", "keytool")
	w, _ := newOnlineWorld(t)
	w.Set(`network = ["example.com"]`)
	e2e.WantMentions(t, w.In(e2e.LayerSpace, `node -e 'fetch("https://example.com").then(r => r.text()).then(console.log)'
		keytool -J-XX:TieredStopAtLevel=1 -printcert -sslserver example.com`), "served", "O=Acme Co")
}

func TestNetworkRefusesUDPAtOnce(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "perl")
	w, n := newOnlineWorld(t)
	w.Set(`network = ["*", "192.0.2.10:443"]`)
	// With no error, it would wait for a reply for ever.
	e2e.WantText(t, w.In(e2e.LayerSpace, `perl -MIO::Socket::INET -e '$s = IO::Socket::INET->new(Proto => "udp", PeerAddr => "192.0.2.10:443");
		$s && $s->send("data") && defined $s->recv($reply, 9) or print "failed"'`), "failed")
	e2e.WantText(t, n.AllHeard(), "")
}

func TestNetworkGoesByTheHostsProxyAndKeepsItsPassword(t *testing.T) {
	t.Parallel()
	w, n := newOnlineWorld(t)
	const password = "made-up-password-8216"
	// This proxy is itself the server at the end of each tunnel.
	e2e.ServeAt(t, "10.9.0.5:3128", http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
		login, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(r.Header.Get("Proxy-Authorization"), "Basic "))
		n.Hear(fmt.Sprintf("proxy %s %s as %s", r.Method, r.Host, login))
		conn, _, _ := http.NewResponseController(reply).Hijack()
		defer conn.Close()
		_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n") // the client reports any failure
		_, _ = http.ReadRequest(bufio.NewReader(conn))
		_, _ = io.WriteString(conn, "HTTP/1.0 200 OK\r\n\r\nserved\n")
	})).Start()
	proxy := "http://me:" + password + "@10.9.0.5:3128"
	w.Env = append(w.Env, "http_proxy="+proxy, "HTTPS_PROXY="+proxy)
	w.Set(`network = ["example.com"]`)

	wantFetches(w, "exec agent", []string{"example.com"}, []string{"uploads.example.com", "-x 10.9.0.5:3128 uploads.example.com"})
	e2e.WantText(t, n.AllHeard(), "proxy CONNECT example.com:80 as me:"+password)
	const search = `env; cat /proc/[0-9]*/environ "$QUARTERS_SPACE_NETWORK" 2>/dev/null || :`
	e2e.WantNone(t, w.In(e2e.LayerSpace, search)+w.Sh("grep -rs made-up ~/.quarters $XDG_RUNTIME_DIR || :"), password)
}

func TestNetworkWithAnEmptyListOrNoneIsNoNetwork(t *testing.T) {
	t.Parallel()
	w, page, _ := newLoopbackWorld(t)
	w.Set("network = []")
	wantFetches(w, "exec agent", nil, []string{page})
	wantFetches(w, "exec agent --net "+page, []string{page}, nil)
	w.OK("allow", e2e.LayerSpace, page)
	e2e.WantMentions(t, wantFetches(w, "exec agent --net none", nil, []string{page}), "replace --net none with: --net "+page)
}

func TestNetworkOfATrialIsShownAtItsEnd(t *testing.T) {
	t.Parallel()
	w, page, other := newLoopbackWorld(t)
	e2e.WantMentions(t, wantFetches(w, "try --net "+page, []string{page}, []string{other}), "allowed  "+page, "refused  "+other, "--net "+other)
}

func TestNetworkRefusesWhatItCannotLimit(t *testing.T) {
	t.Parallel()
	w := e2e.NewWorld(t)
	w.Sh("quarters create agent --layer; quarters create clean")
	e2e.WantMentions(t, w.Exits(2, "exec", e2e.LayerSpace, "--net", "https://example.com/x", "true").Stderr, "web address", "hint: write only its host: example.com")
	e2e.WantMentions(t, w.Exits(2, "exec", e2e.LayerSpace, "--net", "none", "--unguarded", "true").Stderr, "needs the guard")
	e2e.WantMentions(t, w.Exits(2, "allow", e2e.LayerSpace, "example.com").Stderr, "a first rule would cut off")
	w.Exits(6, "exec", "clean", "--net", "none", "true")
	for _, backend := range e2e.Backends() {
		got := w.Finish(w.Command(e2e.RestrictedDir()+"/quarters", "exec", e2e.LayerSpace, "--backend", backend, "--net", "none", "echo", "ran"))
		if got.Code != 6 || got.Stdout != "" || !strings.Contains(got.Stderr, "hint:") {
			t.Errorf("%s, without user namespaces: %+v", backend, got)
		}
	}
}
