package lending

import (
	"fmt"
	"net/http"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// startProxy gives no tunnel, and serves what it is asked for itself. It wants a login.
func startProxy(t *testing.T, n *e2e.Internet) {
	e2e.ServeAt(t, "10.9.0.5:8080", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Set("Authorization", r.Header.Get("Proxy-Authorization"))
		switch user, password, _ := r.BasicAuth(); {
		case password != "made-up":
			w.WriteHeader(http.StatusProxyAuthRequired)
		case r.Method == http.MethodConnect:
			w.WriteHeader(http.StatusForbidden)
		default:
			n.Hear("proxy " + r.Host + " as " + user)
			fmt.Fprintln(w, "served")
		}
	})).Start()
}

func TestAProxyThatOnlyAProgramsSettingsNameKeepsToTheRules(t *testing.T) {
	t.Parallel()
	w, n := newOnlineWorld(t)
	startProxy(t, n)
	w.Sh("echo 'proxy = http://me:made-up@db.example.com:8080' >~/.curlrc")
	w.Set(`network = ["example.com"]`)
	said := wantFetches(w, "exec agent", []string{"example.com"}, []string{"uploads.example.com"})
	e2e.WantMentions(t, said, "quarters allow agent uploads.example.com")
	e2e.WantMentions(t, n.AllHeard(), "proxy example.com as me")
	e2e.WantNone(t, said+n.AllHeard(), "db.example.com", "proxy uploads")
}

func TestAProxysFailureIsNamedAndItsPortStaysFree(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "perl")
	w, n := newOnlineWorld(t)
	startProxy(t, n)
	w.Set(`network = ["example.com"]`)
	w.Env = append(w.Env, `http_proxy=http://CORP\me:made-up@db.example.com:8080`)
	wantFetches(w, "exec agent", []string{"example.com"}, nil)
	e2e.WantMentions(t, n.AllHeard(), `as CORP\me`)
	w.Sh("echo proxy=http://127.0.0.1:8081 >~/.npmrc") // nothing listens there
	w.In(e2e.LayerSpace, `perl -MIO::Socket::INET -e 'IO::Socket::INET->new(Listen => 1, LocalPort => $_) or die $! for 8080, 8081'`)

	w.Env = append(w.Env, "http_proxy=http://me:expired@db.example.com:8080")
	said := wantFetches(w, "exec agent", nil, []string{"example.com"})
	e2e.WantMentions(t, said, "your proxy at db.example.com:8080: the proxy did not take the login")
	e2e.WantNone(t, said, "expired")
}
