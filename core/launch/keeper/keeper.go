// Package keeper is the one side process of a layered launch. It runs on the host, with no terminal,
// and is no child of the supervisor, so it can go on through Ctrl-Z and after the launch has returned.
// It is started only when there is work for it: a lend, a limited network, or programs that outlive their launch.
//
// This file is the supervisor's side. The process itself is in serve.go.
package keeper

import (
	"cmp"
	"errors"
	"os"
	"sync"
	"time"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/launch/inside"
	"example.com/quarters/core/launch/lend/wire"
	"example.com/quarters/core/launch/network"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/proc"
)

// Word is the first argument by which Quarters is started as a keeper. It is no command for people.
const Word = "__keep"

// order is one piece of work. Just one of its fields is set, beside Env.
type order struct {
	Env []statefile.Name // the keeper's from now on, if it is set

	ServeNetwork *[]netrule.Rule // its socket comes with it, as an open file
	BeginLend    *wire.Terms
	EndLend      bool
	TakeOver     *handover
}

// handover is a run whose launch is about to return. Its note comes with it, as an open file, and then its place in the network if it has one.
type handover struct {
	Store    statefile.Name
	Space    string
	Watch    *runs.Watch
	Terms    inside.Terms
	Programs []int
}

// answer follows each order about a lend.
type answer struct {
	Problem string
	Ready   wire.Ready
	Remarks []string
}

// Keeper is the supervisor's hold on its side process, which the first order starts.
type Keeper struct {
	// Env is for a lend and a handover. A network is started before it is known, so the process gets it with those orders.
	Env hostenv.Env

	supervisor *proc.Supervisor
	home       string
	conn       *wire.Conn
	started    func() error // waits until the process has been started; nil until the first order
}

// New starts nothing yet.
func New(supervisor *proc.Supervisor, host hostenv.Host) *Keeper {
	return &Keeper{supervisor: supervisor, home: host.Home()}
}

// ServeNetwork has the keeper serve the space's network at that socket, for as long as any program is in it. It does not wait.
func (k *Keeper) ServeNetwork(socket *os.File, rules []netrule.Rule) error {
	return k.send(order{ServeNetwork: &rules}, socket)
}

// BeginLend returns when the run can borrow.
func (k *Keeper) BeginLend(terms wire.Terms) (wire.Ready, error) {
	reply, err := k.ask(order{Env: statefile.Names(k.Env.List()), BeginLend: &terms})
	return reply.Ready, err
}

// EndLend stops all that the lend runs, and returns what was pushed and refused.
func (k *Keeper) EndLend() ([]string, error) {
	const patience = 10 * time.Second
	defer time.AfterFunc(patience, k.conn.Close).Stop()
	reply, err := k.ask(order{EndLend: true})
	return reply.Remarks, err
}

// TakeOver leaves the rest of a run to the keeper. The note stays locked on its way there, so the run is watched throughout.
func (k *Keeper) TakeOver(store space.Store, sp space.Space, watch *runs.Watch, terms inside.Terms, programs []proc.Process, member *network.Member) error {
	defer watch.Note.Close()
	defer member.Close()
	files := []*os.File{watch.Note}
	if member != nil {
		file, err := member.File()
		if err != nil {
			return err
		}
		defer file.Close()
		files = append(files, file)
	}
	terms.Lent = nil // a lend ends with its launch
	run := handover{Store: statefile.Name(store.Root), Space: sp.Name, Watch: watch, Terms: terms}
	for _, program := range programs {
		run.Programs = append(run.Programs, program.PID)
	}
	return cmp.Or(k.send(order{Env: statefile.Names(k.Env.List()), TakeOver: &run}, files...), k.AwaitStart())
}

// AwaitStart must come before the supervisor starts its program: while it starts the keeper, it adopts no orphans.
func (k *Keeper) AwaitStart() error {
	if k.started == nil {
		return nil
	}
	return k.started()
}

// Dismiss lets the keeper end, as soon as it has done what it was told.
func (k *Keeper) Dismiss() {
	if k.conn != nil {
		_ = k.AwaitStart() // a launch that has failed must not leave a child unreaped
		k.conn.Close()
	}
}

func (k *Keeper) ask(o order) (reply answer, err error) {
	if err := k.send(o); err != nil {
		return reply, err
	}
	if err := k.AwaitStart(); err != nil {
		return reply, err
	}
	if _, err := k.conn.Receive(&reply); err != nil {
		return reply, err
	}
	if reply.Problem != "" {
		return reply, errors.New(reply.Problem)
	}
	return reply, nil
}

func (k *Keeper) send(o order, files ...*os.File) error {
	if k.conn == nil {
		if err := k.start(); err != nil {
			return err
		}
	}
	return k.conn.Send(o, files...)
}

func (k *Keeper) start() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	conn, far, err := wire.Pair()
	if err != nil {
		return err
	}
	// Orders wait in the socket, so the launch need not wait for the process.
	k.conn, k.started = conn, sync.OnceValue(func() error {
		defer far.Close()
		return k.supervisor.StartAside([]string{self, Word}, []string{"HOME=" + k.home}, far)
	})
	go k.started() //nolint:errcheck // whoever waits gets the error
	return nil
}
