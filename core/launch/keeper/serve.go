package keeper

import (
	"os"
	"os/signal"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/launch/lend/lender"
	"example.com/quarters/core/launch/lend/wire"
	"example.com/quarters/core/launch/network"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/proc"
)

// Serve is the keeper's own process. It carries out the supervisor's orders, and returns when there is nothing left to do.
func Serve() error {
	supervisor, err := wire.Adopt(os.NewFile(3, "supervisor"))
	if err != nil {
		return fault.New(fault.InvalidInput, "%s is only for Quarters' own use: %w", Word, err)
	}
	defer supervisor.Close()
	proc.HandOverFiles() // or the caller's pipes would stay open for as long as the run
	// The shell that started this process ignores both, and so would every lent command.
	signal.Notify(make(chan os.Signal, 1), unix.SIGINT, unix.SIGQUIT)
	// A network may outlast its launch, and serve other launches of the space.
	var networks sync.WaitGroup
	dismissed := make(chan struct{})
	defer networks.Wait()
	defer close(dismissed)
	var s server
	defer s.endLend() // a lend ends with its launch, even one that is killed
	for {
		var o order
		files, err := supervisor.Receive(&o)
		if o.Env != nil {
			takeEnvironment(o.Env)
		}
		switch {
		case err != nil:
			return nil
		case o.TakeOver != nil:
			return o.TakeOver.follow(files)
		case o.ServeNetwork != nil:
			networks.Go(func() { network.Serve(files[0], *o.ServeNetwork, dismissed) })
		case o.BeginLend != nil:
			err = supervisor.Send(s.beginLend(*o.BeginLend))
		case o.EndLend:
			err = supervisor.Send(s.endLend())
		}
		if err != nil {
			return err
		}
	}
}

func takeEnvironment(entries []statefile.Name) {
	os.Clearenv()
	for _, entry := range entries {
		name, value, _ := strings.Cut(string(entry), "=")
		_ = os.Setenv(name, value) // it was a variable of the supervisor's
	}
}

type server struct {
	stopLender func() (remarks []string) // nil unless a lend is under way
}

func (s *server) beginLend(terms wire.Terms) (reply answer) {
	var err error
	if reply.Ready, s.stopLender, err = lender.Begin(terms); err != nil {
		reply.Problem = err.Error()
	}
	return reply
}

func (s *server) endLend() (reply answer) {
	if s.stopLender != nil {
		reply.Remarks = s.stopLender()
		s.stopLender = nil
	}
	return reply
}

func (h handover) follow(files wire.Files) (err error) {
	defer files.Close()
	var member *network.Member
	if len(files) > 1 {
		if member, err = network.AdoptMember(files[1]); err != nil {
			return err
		}
		defer member.Close()
	}
	store := space.Store{Root: string(h.Store), Host: hostenv.Current()}
	sp, err := store.Open(h.Space)
	if err != nil {
		return err
	}
	var programs []proc.Process
	for _, pid := range h.Programs {
		if program, running := proc.Lookup(pid); running {
			programs = append(programs, program)
		}
	}
	// The run must be followed even if its questions cannot be answered.
	if stopAnswering, err := h.Terms.Serve(store, sp); err == nil {
		defer stopAnswering()
	}
	h.Watch.Note = files[0]
	return h.Watch.Follow(store, sp, programs, func() { _ = member.Leave() }) // the record then stays as it was last saved
}
