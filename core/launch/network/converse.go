package network

import (
	"os"
	"slices"

	"example.com/quarters/core/launch/lend/wire"
)

// conversation is the keeper's side of one connection: a launch's, or a command's.
type conversation struct {
	*server
	joined *guest // nil until the launch has joined
}

func (s *server) converse(conn *wire.Conn) {
	defer s.release()
	if !s.hold() {
		return
	}
	for c := (conversation{server: s}); ; {
		var r request
		if _, err := conn.Receive(&r); err != nil {
			return
		}
		answer, files, err := c.answer(r)
		if err != nil {
			answer, files = reply{Problem: err.Error()}, nil
		}
		if conn.Send(answer, files...) != nil {
			return
		}
	}
}

func (c *conversation) answer(r request) (answer reply, files []*os.File, err error) {
	if c.failure != nil {
		return answer, nil, c.failure
	}
	switch {
	// A launch with other rules sees from the reply that they differ.
	case r.Join != nil && slices.Equal(r.Join.Rules, c.gateway.Rules()):
		c.joined, answer.Taken, err = c.join(*r.Join)
		user, network := c.namespace.Files()
		answer.Resolver, files = c.joined.run.Resolver, []*os.File{user, network}
	case r.Allow != nil:
		answer.Taken, err = c.gateway.Allow(r.Allow)
		c.followServers() // a new rule may name the port that one of them has on the host
		c.saveAll()
	case r.Save && c.joined != nil:
		c.namespace.CatchUp()
		c.save(c.joined)
	case r.Leave && c.joined != nil:
		c.leave(c.joined)
	}
	answer.Rules, answer.Ports = c.gateway.Rules(), c.forwarder.Ports()
	return answer, files, err
}
