package gateway

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/net/dns/dnsmessage"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/launch/network/outbound"
	"example.com/quarters/platform/netns"
	"example.com/quarters/platform/netns/netnstest"
)

// world is a gateway between two namespaces. The outer one stands for the host and the
// internet, so that even a gateway which lets everything through reaches nothing real.
type world struct {
	*Gateway
	t            *testing.T
	inside, host *netns.Namespace
	run          *Run

	noting   sync.Mutex
	names    map[string]string // the addresses of each, outside
	lookedUp []string
	dialled  []string
}

// newWorld has an echo server on the ports 22, 80, 443 and 5432 of every address outside.
func newWorld(t *testing.T, rules string, env hostenv.Env) *world {
	t.Helper()
	t.Parallel()
	w := &world{t: t, inside: netnstest.New(t), host: netnstest.New(t), names: map[string]string{}}
	for _, port := range []string{"22", "80", "443", "5432"} {
		netnstest.Echo(netnstest.Listen(t, w.host, "[::]:"+port))
	}
	outside := Outside{
		World: outbound.World{LookUp: w.lookUpOutside, Connect: w.connectOutside}, Servers: w.host.Servers,
		LoopbackNames: func() map[netrule.Host]bool { return map[netrule.Host]bool{"dev.test": true} },
	}
	var err error
	w.Gateway, err = Open(w.inside, outside, rulesOf(t, rules), func() {})
	must(t, err)
	w.run = w.join(env, nil)
	return w
}

func rulesOf(t *testing.T, text string) []netrule.Rule {
	t.Helper()
	rules, err := netrule.ParseAll(strings.Fields(text))
	must(t, err)
	return rules
}

func (w *world) join(env hostenv.Env, forAgent netrule.Grants) *Run {
	w.t.Helper()
	proxies, err := outbound.ProxiesIn(env)
	must(w.t, err)
	run, _, err := w.Join(netrule.Meanings{netrule.Agent: forAgent, netrule.Packages: {netrule.Builtin("registry.test")}}, proxies)
	must(w.t, err)
	return run
}

// lookUpOutside gives a name that the test has not set a public address.
func (w *world) lookUpOutside(_ context.Context, name string) (addresses []netip.Addr, err error) {
	w.noting.Lock()
	defer w.noting.Unlock()
	w.lookedUp = append(w.lookedUp, name)
	listed, isSet := w.names[name]
	if !isSet {
		listed = "192.0.2.1"
	}
	for address := range strings.FieldsSeq(listed) {
		addresses = append(addresses, netip.MustParseAddr(address))
	}
	if len(addresses) == 0 {
		return nil, errors.New("no such host")
	}
	return addresses, nil
}

func (w *world) point(name, addresses string) {
	w.noting.Lock()
	defer w.noting.Unlock()
	w.names[name] = addresses
}

func (w *world) connectOutside(ctx context.Context, to netip.AddrPort) (*net.TCPConn, error) {
	w.noting.Lock()
	w.dialled = append(w.dialled, to.String())
	w.noting.Unlock()
	return w.host.Dial(ctx, to)
}

// wantOutside checks all that has been looked up and dialled outside since it was last called.
func (w *world) wantOutside(lookedUp, dialled string) {
	w.t.Helper()
	w.noting.Lock()
	defer w.noting.Unlock()
	if !slices.Equal(w.lookedUp, strings.Fields(lookedUp)) || !slices.Equal(w.dialled, strings.Fields(dialled)) {
		w.t.Errorf("outside, %q were looked up and %q dialled; want %q and %q", w.lookedUp, w.dialled, lookedUp, dialled)
	}
	w.lookedUp, w.dialled = nil, nil
}

// lookUp asks as a program of that run does. The address is invalid if there is none.
func (w *world) lookUp(run *Run, name string) netip.Addr {
	w.t.Helper()
	socket := netnstest.UDP(w.t, w.inside, "0.0.0.0:0")
	defer socket.Close()
	_, err := socket.WriteToUDPAddrPort(query(w.t, name+".", dnsmessage.TypeA), netip.AddrPortFrom(run.Resolver, 53))
	must(w.t, err)
	packed := make([]byte, 1024)
	size, err := socket.Read(packed)
	must(w.t, err)
	var message dnsmessage.Message
	must(w.t, message.Unpack(packed[:size]))
	if len(message.Answers) == 0 {
		return netip.Addr{}
	}
	return netip.AddrFrom4(message.Answers[0].Body.(*dnsmessage.AResource).A)
}

func (w *world) dial(run *Run, hostAndPort string) (*net.TCPConn, error) {
	w.t.Helper()
	host, portText, err := net.SplitHostPort(hostAndPort)
	must(w.t, err)
	port, err := netrule.ParsePort(portText)
	must(w.t, err)
	address, err := netip.ParseAddr(host)
	if err != nil {
		address = w.lookUp(run, host)
	}
	if !address.IsValid() {
		return nil, errors.New("no such host")
	}
	return w.inside.Dial(w.t.Context(), netip.AddrPortFrom(address, port))
}

// exchange returns all that comes back, and nothing if the connection fails.
func (w *world) exchange(run *Run, target, text string) string {
	w.t.Helper()
	conn, err := w.dial(run, target)
	if err != nil {
		return ""
	}
	reply, _ := netnstest.Exchange(conn, text)
	return reply
}

// wantReached tries each target in turn.
func (w *world) wantReached(want bool, targets string) {
	w.t.Helper()
	for target := range strings.FieldsSeq(targets) {
		if got := w.exchange(w.run, target, "ping") == "ping"; got != want {
			w.t.Errorf("%s is reached: %t, want %t", target, got, want)
		}
	}
}

// wantRecord checks a run's hosts, each as TARGET, its refusal or "allowed", and its number of connections.
func (w *world) wantRecord(run *Run, want ...string) {
	w.t.Helper()
	w.AwaitRun(run, netnstest.Patience)
	var got []string
	for _, host := range w.Hosts(run) {
		verdict := string(host.Refusal)
		if host.Allowed {
			verdict = "allowed"
		}
		got = append(got, fmt.Sprint(host.Target, " ", verdict, " ", host.Connections))
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		w.t.Errorf("the record is %q, want %q", got, want)
	}
}
