package network

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"slices"

	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/launch/lend/wire"
	"example.com/quarters/core/launch/network/outbound"
	"example.com/quarters/core/layer/record"
	"example.com/quarters/core/space"
)

// Terms are what a launch brings to its space's network.
type Terms struct {
	Rules    []netrule.Rule // a netrule.Set
	Meanings netrule.Meanings
	Proxies  outbound.Proxies
	Reserved []uint16 // more ports that a server inside must not get on the host
	Doings   record.Doings
	View     string // a path in the space's runtime directory, for Inside
}

// Member is a run's place in a network. Whoever watches the run holds it. Its methods do nothing to a nil one.
type Member struct{ conn *wire.Conn }

// Entrance is what it takes to start a program in the network.
type Entrance struct {
	User, Network *os.File   // the namespaces
	Resolver      netip.Addr // for the run's resolv.conf
	Taken         []uint16   // the ports that its rules name, and that a server inside has
}

// Close gives the namespaces up.
func (e Entrance) Close() { wire.Files{e.User, e.Network}.Close() }

// Join waits until the space's network is ready for one more run.
func Join(sp space.Space, terms Terms) (*Member, Entrance, error) {
	conn, err := dial(sp)
	if err != nil {
		return nil, Entrance{}, explain(sp, err)
	}
	answer, files, err := ask(conn, request{Join: &joining{
		Rules: terms.Rules, Meanings: terms.Meanings, Proxies: terms.Proxies, Reserved: terms.Reserved,
		Doings: statefile.Name(terms.Doings), View: statefile.Name(terms.View),
	}}, patience)
	switch {
	case err != nil:
		err = explain(sp, err)
	case !slices.Equal(answer.Rules, terms.Rules):
		err = Differs(sp, "the network rules "+netrule.Words(answer.Rules))
	case len(files) != 2:
		err = errors.New("the keeper did not hand the network over")
	default:
		return &Member{conn}, Entrance{User: files[0], Network: files[1], Resolver: answer.Resolver, Taken: answer.Taken}, nil
	}
	files.Close()
	conn.Close()
	return nil, Entrance{}, err
}

// Differs refuses a launch whose limit is not that of the programs that run.
func Differs(sp space.Space, theirs string) error {
	return fault.New(fault.SpaceActive, "a space has one network at a time, and what runs in %q has %s", sp.Name, theirs).
		WithHint("launch with the same, or end what runs with: quarters stop %s", sp.Name)
}

func explain(sp space.Space, err error) error {
	if errors.Is(err, errGone) {
		return fault.New(fault.SpaceActive, "the network of %q is gone, since the process that served it has ended", sp.Name).
			WithHint("end what runs there with: quarters stop %s", sp.Name)
	}
	return cmp.Or(Check(), fmt.Errorf("set up the network: %w", err))
}

// Save brings the run's record up to date.
func (m *Member) Save() error { return m.tell(request{Save: true}) }

// Leave is for a run whose programs have ended. It completes the run's record, and closes the member.
// The caller must have the layer locked, so that no launch finds the run without its network.
func (m *Member) Leave() error {
	defer m.Close()
	return m.tell(request{Leave: true})
}

func (m *Member) tell(r request) error {
	if m == nil {
		return nil
	}
	_, _, err := ask(m.conn, r, patience)
	return err
}

// Close without Leave keeps the run's part of the network for as long as any program is in it.
func (m *Member) Close() {
	if m != nil {
		m.conn.Close()
	}
}

// File returns a copy of the member for another process, in which AdoptMember makes it one again.
func (m *Member) File() (*os.File, error) { return m.conn.File() }

// AdoptMember closes the file.
func AdoptMember(file *os.File) (*Member, error) {
	conn, err := wire.Adopt(file)
	if err != nil {
		return nil, err
	}
	return &Member{conn}, nil
}
