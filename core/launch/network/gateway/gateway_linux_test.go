package gateway

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"slices"
	"strings"
	"syscall"
	"testing"

	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/layer/record"
	"example.com/quarters/platform/netns/netnstest"
)

func TestEachKindOfRuleLetsItsHostThrough(t *testing.T) {
	w := newWorld(t, "example.com *.example.org git.test:22 10.0.0.5:5432 [2001:db8::5]:22 localhost:5432 @packages", nil)
	w.wantReached(true, "example.com:80 example.com:443 a.b.example.org:443 git.test:22 registry.test:443")
	w.wantReached(true, "10.0.0.5:5432 [2001:db8::5]:22 localhost:5432 [::1]:5432")
	w.wantReached(false, "example.com:22 example.org:443 git.test:443 10.0.0.6:5432 10.0.0.5:22 192.0.2.1:443")
}

func TestAnEmptyListMeansNoNetwork(t *testing.T) {
	w := newWorld(t, "", nil)
	for _, target := range []string{"example.com:443", "192.0.2.1:80", "[2001:db8::1]:9999"} {
		if _, err := w.dial(w.run, target); !errors.Is(err, syscall.ECONNREFUSED) {
			t.Errorf("%s: got %v", target, err)
		}
	}
	w.wantOutside("", "")
	w.wantRecord(w.run, "example.com:443 no_rule 1", "192.0.2.1:80 no_rule 1", "[2001:db8::1]:9999 no_rule 1")
}

func TestNoNameIsLookedUpOutsideUntilARuleAllowsIt(t *testing.T) {
	w := newWorld(t, "example.com", nil)
	w.wantReached(false, "c2VjcmV0.evil.test:443 secret.example.com:443 example.com:22")
	w.lookUp(w.run, "example.com")
	w.wantOutside("", "")
	w.wantReached(true, "example.com:443")
	w.wantOutside("example.com", "192.0.2.1:443")
}

func TestTheNameThatIsMatchedIsTheNameThatIsDialled(t *testing.T) {
	w := newWorld(t, "example.com *.example.org", nil)
	w.wantReached(false, "notexample.com:443 example.com.evil.test:443 notexample.org:443 evil.test\x00.example.org:443 evil.test/.example.org:443")
	w.wantOutside("", "")
	w.wantReached(true, "ExAmPlE.CoM:443")
	w.wantOutside("example.com", "192.0.2.1:443")
}

func TestAWildcardOrABuiltInNameReachesOnlyPublicAddresses(t *testing.T) {
	w := newWorld(t, "* *.example.com:22 @packages", nil)
	for _, address := range []string{"127.0.0.1", "::1", "::ffff:127.0.0.1", "0.0.0.0", "169.254.1.1", "fe80::1", "10.0.0.5", "fd00::5"} {
		w.point("sly.example.com", address)
		w.point("registry.test", address)
		w.wantReached(false, "sly.example.com:22 registry.test:443")
		w.wantOutside("sly.example.com registry.test", "")
	}
	w.wantReached(false, "127.0.0.1:80 [::1]:443 169.254.1.1:80 10.0.0.5:443 localhost:80 2130706433:80 intranet:80")
	w.wantOutside("", "")
	w.wantReached(true, "198.18.0.1:443 [2001:db8::1]:80")
	if host := w.Hosts(w.run)[0]; host.Allowed || host.Refusal != record.OutOfReach || host.Connections != 8 {
		t.Errorf("the record starts with %+v", host)
	}
}

func TestANameThatTheUserWroteMayBePrivateAndNotLocal(t *testing.T) {
	w := newWorld(t, "npm.corp.test @agent", nil)
	w.join(nil, netrule.Grants{{Host: "dev.test", Port: 22, Reach: netrule.Local}})
	w.point("dev.test", "127.0.0.1")
	w.point("npm.corp.test", "10.0.0.5")
	w.wantReached(true, "npm.corp.test:443 dev.test:22")
	for _, address := range []string{"127.0.0.1", "169.254.1.1"} {
		w.point("npm.corp.test", address)
		w.wantReached(false, "npm.corp.test:443")
	}
}

func TestANameThatChangesItsAddressGainsNothing(t *testing.T) {
	w := newWorld(t, "*.example.com", nil)
	w.point("a.example.com", "127.0.0.1 192.0.2.7")
	w.wantReached(true, "a.example.com:80")
	w.point("a.example.com", "127.0.0.1")
	w.wantReached(false, "a.example.com:80")
	// Each connection has one look-up, and so none after its check.
	w.wantOutside("a.example.com a.example.com", "192.0.2.7:80")
}

func TestOneLocalServiceOpensNothingElse(t *testing.T) {
	w := newWorld(t, "localhost:5432", nil)
	w.wantReached(true, "127.0.0.1:5432 dev.test:5432")
	w.wantReached(false, "localhost:22 127.0.0.2:5432 example.com:5432 192.0.2.1:5432 localhost:9999")
	w.wantOutside("", "127.0.0.1:5432 127.0.0.1:5432")
	// The host has nothing on port 9999, so nothing was withheld there.
	w.wantRecord(w.run, "localhost:5432 allowed 2", "localhost:22 no_rule 1", "127.0.0.2:5432 no_rule 1", "example.com:5432 no_rule 1", "192.0.2.1:5432 no_rule 1")
}

func TestANameForTheLoopbackAddressStaysInsideWhateverRuleCoversIt(t *testing.T) {
	w := newWorld(t, "* dev.test:22", nil)
	w.wantReached(false, "dev.test:22")
	w.wantOutside("", "")
	w.wantRecord(w.run, "localhost:22 no_rule 1") // whose remedy works
}

func TestAServerInsideNeedsNoRule(t *testing.T) {
	w := newWorld(t, "db.test:5432", nil)
	w.wantReached(false, "localhost:22") // as a script does that waits for the server
	for _, at := range []string{"127.0.0.1:5432", "0.0.0.0:22"} {
		netnstest.Serve(netnstest.Listen(t, w.inside, at), func(conn net.Conn) {
			_, _ = io.Copy(io.Discard, conn)
			_, _ = io.WriteString(conn, "inside")
		})
	}
	servers, err := w.inside.Servers()
	must(t, err)
	w.NoteServers(servers)
	if got := w.exchange(w.run, "localhost:5432", "") + w.exchange(w.run, "dev.test:22", ""); got != "insideinside" {
		t.Errorf("got %q", got)
	}
	w.wantReached(true, "db.test:5432")
	w.wantRecord(w.run, "db.test:5432 allowed 1")
	if taken, err := w.Allow(rulesOf(t, "localhost:22")); !slices.Equal(taken, []uint16{22}) || err != nil {
		t.Errorf("the ports in the way are %v, %v", taken, err)
	}
}

func TestANewRuleHoldsForAnAddressThatAProgramHasKept(t *testing.T) {
	w := newWorld(t, "", nil)
	kept := netip.AddrPortFrom(w.lookUp(w.run, "docs.test"), 443).String()
	w.wantReached(false, kept)
	_, err := w.Allow(rulesOf(t, "docs.test 192.0.2.9:22"))
	must(t, err)
	w.wantReached(true, kept+" 192.0.2.9:22")
	if refused := (record.Network{Hosts: w.Hosts(w.run)}).Refused(); len(refused) > 0 {
		t.Errorf("%v still count as refused", refused)
	}
}

func TestEachRunHasItsOwnRecord(t *testing.T) {
	w := newWorld(t, "*.test localhost:22 @agent", nil)
	other := w.join(nil, netrule.Grants{{Host: netrule.Localhost, Port: 5432, Reach: netrule.Local}})
	w.exchange(w.run, "a.test:80", "12345")
	w.exchange(other, "b.test:80", "")
	w.exchange(other, "b.test:22", "")
	w.wantReached(true, "localhost:5432")
	// An address tells nothing of who dialled it.
	w.wantRecord(w.run, "a.test:80 allowed 1", "localhost:5432 allowed 1")
	w.wantRecord(other, "b.test:80 allowed 1", "b.test:22 no_rule 1", "localhost:5432 allowed 1")
	if host := w.Hosts(w.run)[0]; host.Sent != 5 || host.Received != 5 {
		t.Errorf("the bytes are counted as %+v", host)
	}
	w.Leave(other)
	w.wantReached(false, "localhost:5432")
}

func TestWhatAProgramWroteBeforeItLeftArrivesAndIsCounted(t *testing.T) {
	w := newWorld(t, "drop.test:9000", nil)
	const size = 3 << 20
	arrived := make(chan int64)
	netnstest.Serve(netnstest.Listen(t, w.host, "0.0.0.0:9000"), func(conn net.Conn) {
		count, _ := io.Copy(io.Discard, conn)
		arrived <- count
	})
	conn, err := w.dial(w.run, "drop.test:9000")
	must(t, err)
	_, err = conn.Write(make([]byte, size))
	must(t, errors.Join(err, conn.Close()))
	w.AwaitRun(w.run, netnstest.Patience)
	if sent, count := w.Hosts(w.run)[0].Sent, <-arrived; sent != size || count != size {
		t.Errorf("%d bytes were counted, and %d arrived", sent, count)
	}
}

func TestAServerMaySpeakFirst(t *testing.T) {
	w := newWorld(t, "mail.test:25 down.test:26", nil)
	netnstest.Serve(netnstest.Listen(t, w.host, "0.0.0.0:25"), func(conn net.Conn) { _, _ = io.WriteString(conn, "220") })
	conn, err := w.dial(w.run, "mail.test:25")
	must(t, err)
	defer conn.Close()
	if got, err := io.ReadAll(conn); string(got) != "220" {
		t.Errorf("got %q, %v", got, err)
	}
	w.wantReached(false, "down.test:26")
	if host := w.Hosts(w.run)[1]; !host.Allowed || host.Failed != 1 {
		t.Errorf("a host that is down is on record as %+v", host)
	}
}

func TestTLSForAnotherNameIsRefused(t *testing.T) {
	w := newWorld(t, "example.com example.com:22 192.0.2.9 localhost:443", nil)
	for _, c := range []struct {
		target, name string
		passes       bool
	}{
		{"example.com:443", "example.com", true}, {"example.com:443", "EXAMPLE.com", true}, {"192.0.2.9:443", "", true},
		{"localhost:443", "localhost", true}, {"localhost:443", "dev.test", true},
		{"example.com:443", "evil.test", false}, {"example.com:22", "evil.test", false},
		{"192.0.2.9:443", "example.com", false}, {"localhost:443", "example.com", false},
	} {
		hello := string(inRecords(helloFor(t, c.name), 7))
		if got := w.exchange(w.run, c.target, hello); (got == hello) != c.passes || (!c.passes && got != "") {
			t.Errorf("a hello for %q to %s: %d of %d bytes came back", c.name, c.target, len(got), len(hello))
		}
	}
	// A server may pass over a record that comes before the hello.
	if got := w.exchange(w.run, "example.com:443", "\x15\x03\x03\x00\x02\x01\x00"+string(inRecords(helloFor(t, "evil.test"), 1000))); got != "" {
		t.Errorf("%d bytes came back", len(got))
	}
	w.wantRecord(w.run, "example.com:443 allowed 2", "192.0.2.9:443 allowed 1", "localhost:443 allowed 2",
		"evil.test:443 tls_name 1", "evil.test:22 tls_name 1", "example.com:443 tls_name 3")
}

func TestAFloodOfNamesIsBoundedAndHidesNoOtherHost(t *testing.T) {
	w := newWorld(t, "*.example.com", nil)
	for i := range mostInlets {
		w.answer(query(t, fmt.Sprintf("n%d.example.com.", i), 1), w.run.Resolver)
	}
	for i := range mostHosts + 5 {
		w.noteRefusal(netip.AddrPortFrom(netip.MustParseAddr("192.0.2.1"), uint16(1000+i)))
	}
	w.wantReached(true, "last.example.com:443 n0.example.com:80")
	w.wantReached(false, "evil.test:443")
	w.inside.CatchUp()
	hosts := w.Hosts(w.run)
	others, last := hosts[mostHosts], hosts[mostHosts+1]
	if len(w.inlets) > mostInlets+2 || others.Name() != "other hosts" || others.Connections != 6 || !strings.HasPrefix(last.Name(), "last.") {
		t.Errorf("there are %d inlets, and the record ends with %+v", len(w.inlets), hosts[mostHosts:])
	}
}

func TestTelemetryIsRecordedAndNotAnnounced(t *testing.T) {
	w := newWorld(t, "", nil)
	w.wantReached(false, "statsig.anthropic.com:443")
	w.wantRecord(w.run, "statsig.anthropic.com:443 no_rule 1")
	if refused := (record.Network{Hosts: w.Hosts(w.run)}).Refused(); len(refused) > 0 {
		t.Errorf("%v are announced", refused)
	}
}
