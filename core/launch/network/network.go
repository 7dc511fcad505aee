// Package network limits what the programs of a layered space can connect to.
//
// A space has one limited network at a time, which its launches share. The launch that finds the space idle
// has its keeper Serve it. Every launch then Joins by a socket in the store, which no run can reach, and
// starts its program in the namespace that it is handed. The same socket takes Allow and Ports.
// The keeper holds the only sockets that lead out, so if it dies, the network is gone.
//
// The work itself is in the packages below this one.
package network

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"runtime"
	"time"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/launch/lend/wire"
	"example.com/quarters/core/launch/network/outbound"
	"example.com/quarters/core/launch/network/ports"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/netns"
	"example.com/quarters/platform/sandbox"
)

// HasNamespaces is false on macOS, where a run can only be left with no network at all.
const HasNamespaces = runtime.GOOS == "linux"

// Check says why runs cannot be limited to a list of hosts on this machine, with the remedy. It takes a few milliseconds.
func Check() error {
	if !HasNamespaces {
		return fault.New(fault.Unsupported, "on macOS a run has either your whole network or none").
			WithHint("use --net none or network = [], or leave the limit out")
	}
	if err := sandbox.CheckNamespaces(); err != nil {
		return fmt.Errorf("the network cannot be limited: %w", fault.ExplainSetup(err))
	}
	namespace, err := netns.New()
	if err == nil {
		defer namespace.Close()
		_, err = namespace.Servers()
	}
	if err != nil {
		return fault.New(fault.Unsupported, "the network cannot be limited: network namespaces do not work here (%w)", err).
			WithHint("check that the sysctl user.max_net_namespaces is not 0; in a container, allow them in its seccomp profile")
	}
	return nil
}

// request is one message to the keeper that serves a network. With no field set, it only asks for a reply.
type request struct {
	Join  *joining
	Save  bool // brings the record of the run that has joined up to date
	Leave bool // likewise, and says that its programs have ended
	Allow []netrule.Rule
}

// joining is what a launch tells the network of its run.
type joining struct {
	Rules    []netrule.Rule
	Meanings netrule.Meanings
	Proxies  outbound.Proxies
	Reserved []uint16
	Doings   statefile.Name // where its record is kept
	View     statefile.Name // where the run can read it
}

// reply follows each request. That to a Join comes with the user namespace and the network namespace, as open files.
type reply struct {
	Problem  string
	Rules    []netrule.Rule
	Ports    []ports.Port
	Resolver netip.Addr // set if the run has joined
	Taken    []uint16   // the ports that a rule names, and that a server inside has
}

// errGone says that no keeper serves a network for the space.
var errGone = errors.New("the space has no limited network")

func socketDir(sp space.Space) string { return sp.Root + "/layer" }

// atSocket calls a function with a path of the space's socket. The real one may be too long for a socket's address.
func atSocket(sp space.Space, use func(path string) error) error {
	dir, err := os.Open(socketDir(sp))
	if err != nil {
		return err
	}
	defer dir.Close()
	return use(fmt.Sprintf("/proc/self/fd/%d/network.sock", dir.Fd()))
}

// Listen makes the socket for a new network, in the place of any other. Launches can connect at once, and wait until it is served.
// The caller must have the layer locked, and no program may run in it.
func Listen(sp space.Space) (socket *os.File, err error) {
	if err := os.MkdirAll(socketDir(sp), 0o700); err != nil {
		return nil, err
	}
	err = atSocket(sp, func(path string) error {
		_ = os.Remove(path) // binding says if it is still there
		listener, err := net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: path})
		if err != nil {
			return err
		}
		// When a network ends, the path may be that of the next.
		listener.SetUnlinkOnClose(false)
		defer listener.Close()
		socket, err = listener.File()
		return err
	})
	return socket, err
}

func dial(sp space.Space) (conn *wire.Conn, err error) {
	err = atSocket(sp, func(path string) error {
		conn, err = wire.Dial(path)
		return err
	})
	if err != nil {
		return nil, errGone
	}
	return conn, nil
}

// patience is for a keeper that someone has stopped.
const patience = 30 * time.Second

// ask sends a request, and waits for the reply.
func ask(conn *wire.Conn, r request, patience time.Duration) (answer reply, files wire.Files, err error) {
	defer time.AfterFunc(patience, conn.Close).Stop()
	if err = conn.Send(r); err == nil {
		files, err = conn.Receive(&answer)
	}
	switch {
	case err != nil:
		return answer, nil, errGone
	case answer.Problem != "":
		return answer, nil, errors.New(answer.Problem)
	}
	return answer, files, nil
}

// askOnce is ask for a command that is no launch.
func askOnce(sp space.Space, r request, patience time.Duration) (reply, error) {
	conn, err := dial(sp)
	if err != nil {
		return reply{}, err
	}
	defer conn.Close()
	answer, _, err := ask(conn, r, patience)
	return answer, err
}

// Port is where a server listens inside, and where the host reaches it.
type Port = ports.Port

// Ports lists the servers that listen in a space's limited network. There are none if it has no such network now.
func Ports(sp space.Space) []Port {
	answer, _ := askOnce(sp, request{}, 3*time.Second) // a screen may be waiting
	return answer.Ports
}

// Suggestion is the limit that a space for an agent starts with. There is none where the machine could not keep it.
func Suggestion() []settings.Suggestion {
	if Check() != nil {
		return nil
	}
	return []settings.Suggestion{{
		Key: "network", Value: []string{string(netrule.Agent), string(netrule.Packages)},
		Comment: "Runs can reach only their agent's own service and package registries. Without this key, they can reach any host.",
	}}
}
