// Package keeper is the one side process of a layered launch. It runs on the host, with no terminal,
// and is no child of the supervisor, so it can go on through Ctrl-Z and after the launch has returned.
// It is started only when there is work for it: a lend, or programs that outlive their launch.
//
// This file is the supervisor's side. The process itself is in serve.go.
package keeper

import (
	"errors"
	"os"
	"time"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/launch/lend/wire"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/proc"
)

// Word is the first argument by which Quarters is started as a keeper. It is no command for people.
const Word = "__keep"

// order is one piece of work. Just one of its fields is set.
type order struct {
	BeginLend *wire.Terms
	EndLend   bool
	TakeOver  *handover
}

// handover is a run whose launch is about to return. Its note comes with it, as an open file.
type handover struct {
	Store    statefile.Name
	Space    string
	Watch    *runs.Watch
	Programs []int
}

// answer follows each order but a handover.
type answer struct {
	Problem string
	Ready   wire.Ready
	Remarks []string
}

// Keeper is the supervisor's hold on its side process, which the first order starts.
type Keeper struct {
	supervisor *proc.Supervisor
	env        hostenv.Env
	conn       *wire.Conn
}

// New starts nothing yet.
func New(supervisor *proc.Supervisor, env hostenv.Env) *Keeper {
	return &Keeper{supervisor: supervisor, env: env}
}

// BeginLend returns when the run can borrow.
func (k *Keeper) BeginLend(terms wire.Terms) (wire.Ready, error) {
	reply, err := k.ask(order{BeginLend: &terms})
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
func (k *Keeper) TakeOver(store space.Store, sp space.Space, watch *runs.Watch, programs []proc.Process) error {
	defer watch.Note.Close()
	run := handover{Store: statefile.Name(store.Root), Space: sp.Name, Watch: watch}
	for _, program := range programs {
		run.Programs = append(run.Programs, program.PID)
	}
	return k.send(order{TakeOver: &run}, watch.Note)
}

// Dismiss lets the keeper end, as soon as it has done what it was told. It does nothing to a nil one.
func (k *Keeper) Dismiss() {
	if k != nil && k.conn != nil {
		k.conn.Close()
	}
}

func (k *Keeper) ask(o order) (reply answer, err error) {
	if err := k.send(o); err != nil {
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
	defer far.Close()
	k.conn = conn
	return k.supervisor.StartAside([]string{self, Word}, k.env.List(), far)
}
