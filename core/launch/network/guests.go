package network

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"example.com/quarters/core/launch/network/gateway"
	"example.com/quarters/core/layer/record"
)

// guest is a run that has joined, as the keeper has it.
type guest struct {
	run      *gateway.Run
	doings   record.Doings
	view     string
	reserved []uint16

	saving sync.Mutex
	saved  *View // nil until the first save
	gone   bool
}

func (s *server) join(terms joining) (g *guest, taken []uint16, err error) {
	g = &guest{doings: record.Doings(terms.Doings), view: string(terms.View), reserved: terms.Reserved}
	g.run, taken, err = s.gateway.Join(terms.Meanings, terms.Proxies)
	s.mu.Lock()
	s.guests = append(s.guests, g)
	s.mu.Unlock()
	// The launch is waiting, so the record is left for later.
	defer nudge(s.news)
	return g, taken, cmp.Or(err, s.showView(g))
}

func (s *server) leave(g *guest) {
	// This is long enough to empty the buffers of a program that has gone, and short enough if its host is slow.
	const patience = 500 * time.Millisecond
	s.gateway.AwaitRun(g.run, patience)
	g.dropView()
	s.save(g)
	s.gateway.Leave(g.run)
	s.mu.Lock()
	s.guests = slices.DeleteFunc(slices.Clone(s.guests), func(other *guest) bool { return other == g })
	s.mu.Unlock()
	g.saving.Lock()
	defer g.saving.Unlock()
	g.gone = true
}

// dropView is for a run that has no program left to read it. Its space may be being removed, so none is written again.
func (g *guest) dropView() {
	g.saving.Lock()
	defer g.saving.Unlock()
	removeView(g.view)
	g.view = ""
}

// show needs the guest's lock.
func (g *guest) show(view View) error {
	if g.view == "" {
		return nil
	}
	return WriteView(g.view, view)
}

// dismissGuests is for the runs whose launches were killed.
func (s *server) dismissGuests() {
	for _, g := range s.currentGuests() {
		s.leave(g)
	}
}

func (s *server) currentGuests() []*guest {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.guests
}

// namesPort reports whether a port of the host is meant for another server than one inside.
func (s *server) namesPort(port uint16) bool {
	isReservedBy := func(g *guest) bool { return slices.Contains(g.reserved, port) }
	return s.gateway.NamesPort(port) || slices.ContainsFunc(s.currentGuests(), isReservedBy)
}

// keepRecords saves at once when a connection is made or refused, and each second for the bytes. It ends with the process.
func (s *server) keepRecords() {
	const rest = 100 * time.Millisecond
	for ticks := time.Tick(time.Second); ; time.Sleep(rest) {
		select {
		case <-ticks:
		case <-s.news:
		}
		s.saveAll()
	}
}

func (s *server) saveAll() {
	for _, g := range s.currentGuests() {
		s.save(g)
	}
}

func (s *server) viewOf(g *guest) View {
	return View{Network: record.Network{Rules: s.gateway.Rules(), Hosts: s.gateway.Hosts(g.run)}, Ports: s.forwarder.Ports()}
}

func (s *server) showView(g *guest) error {
	g.saving.Lock()
	defer g.saving.Unlock()
	return g.show(s.viewOf(g))
}

// save writes what has changed. If that fails, as on a full disk, the next call tries again.
func (s *server) save(g *guest) {
	g.saving.Lock()
	defer g.saving.Unlock()
	now := s.viewOf(g)
	if g.gone || (g.saved != nil && g.saved.equal(now)) {
		return
	}
	viewErr := g.show(now)
	if g.doings.SaveNetwork(now.Network) == nil && viewErr == nil {
		g.saved = &now
	}
}
