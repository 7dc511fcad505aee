package network

import (
	"os"
	"slices"
	"sync"
	"time"

	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/launch/lend/wire"
	"example.com/quarters/core/launch/network/gateway"
	"example.com/quarters/core/launch/network/ports"
	"example.com/quarters/platform/netns"
	"example.com/quarters/platform/proc"
)

// lookEvery is how often the servers inside are looked for.
const lookEvery = 250 * time.Millisecond

// server is the keeper's side of one network.
type server struct {
	failure   error // why there is no network; then only that is answered
	namespace *netns.Namespace
	gateway   *gateway.Gateway
	forwarder *ports.Forwarder

	news     chan struct{} // a connection was made or refused
	released chan struct{} // a hold has gone

	mu     sync.Mutex
	guests []*guest
	holds  int // the open connections, and one for the launch that asked for the network
	ended  bool
}

// Serve makes a network with those rules, and answers at the socket that Listen made, which it closes.
// It returns when dismissed is closed, every launch has gone, and no program is left inside.
func Serve(socket *os.File, rules []netrule.Rule, dismissed <-chan struct{}) {
	s := &server{holds: 1, news: make(chan struct{}, 1), released: make(chan struct{}, 1)}
	s.failure = s.open(rules)
	stopListening, err := wire.Serve(socket, s.converse)
	if err != nil {
		return // the launch finds the socket closed
	}
	if s.failure != nil {
		<-dismissed
		stopListening()
		return
	}
	go func() {
		<-dismissed
		s.release()
	}()
	go s.keepRecords()
	s.followUntilUnused()
	for _, g := range s.currentGuests() {
		g.dropView()
	}
	s.forwarder.Follow(nil)
	stopListening()
	// What the last programs wrote may still be on its way.
	s.gateway.AwaitAll(30 * time.Second)
	s.forwarder.AwaitReplies(5 * time.Second)
	s.dismissGuests()
	s.namespace.Close()
}

func (s *server) open(rules []netrule.Rule) (err error) {
	if s.namespace, err = netns.New(); err != nil {
		return err
	}
	if s.gateway, err = gateway.Open(s.namespace, gateway.Host(), rules, func() { nudge(s.news) }); err != nil {
		return err
	}
	s.forwarder = ports.New(s.namespace, s.namesPort)
	return nil
}

func nudge(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}

// followUntilUnused forwards the ports. A launch that is killed lets go too, and then only the programs themselves tell when to end.
func (s *server) followUntilUnused() {
	var programs []proc.Process
	for ticks := time.Tick(lookEvery); ; {
		select {
		case <-ticks:
			s.followServers()
		case <-s.released:
		}
		if s.isHeld() || slices.ContainsFunc(programs, proc.Process.Alive) {
			continue
		}
		if programs = s.namespace.Programs(); len(programs) == 0 && s.end() {
			return
		}
	}
}

func (s *server) followServers() {
	if servers, err := s.namespace.Servers(); err == nil {
		s.gateway.NoteServers(servers)
		s.forwarder.Follow(servers)
	}
}

func (s *server) hold() (ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.holds++
	return !s.ended
}

func (s *server) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.holds--
	nudge(s.released)
}

func (s *server) isHeld() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.holds > 0
}

// end fails if a launch has come meanwhile.
func (s *server) end() (ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ended = s.holds == 0
	return s.ended
}
