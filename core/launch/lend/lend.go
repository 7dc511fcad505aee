// Package lend lets a layered run use a credential that stays on the host. A launch that lends has its
// keeper run a lender, outside the space. Inside, borrowers reach it by a socket that only this launch sees.
package lend

import (
	"os"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/home/hostgit"
	"example.com/quarters/core/launch/keeper"
	"example.com/quarters/core/launch/lend/wire"
	"example.com/quarters/core/layer/record"
	"example.com/quarters/core/space"
)

// Request asks for the lends of one launch.
type Request struct {
	Store      space.Store
	Space      space.Space
	Lends      []settings.Lend
	Project    string
	IsWorkTree bool            // else git has no remotes to lend
	Claims     []hostgit.Claim // the remotes that are the user's own
	CopySeenAt string          // where the run of a fork has its copy of the project
	// Writable is where the run's writes are real, and Guarded what it must not read as it is.
	Writable, Guarded []string
	Home, View        string // the real home, and where the run has its own
	Doings            record.Doings
}

// Loan is a lender at work.
type Loan struct {
	Dir     string // the run must be able to use this
	Notices []string
	keeper  *keeper.Keeper
	tools   string
}

// Begin starts the lender, and waits until it has read the host's set-up.
func Begin(req Request, k *keeper.Keeper) (*Loan, error) {
	sweep(req.Store, req.Space)
	if err := req.Doings.Make(); err != nil {
		return nil, err
	}
	shared := sharedDir(req.Store, req.Space, os.Getpid())
	var forksCopy statefile.Name
	if req.Space.Fork {
		forksCopy = statefile.Name(req.Space.Copy())
	}
	ready, err := k.BeginLend(wire.Terms{
		Supervisor: os.Getpid(), Copy: forksCopy, CopySeenAt: statefile.Name(req.CopySeenAt),
		Lends: req.Lends, Project: statefile.Name(req.Project), IsWorkTree: req.IsWorkTree, Claims: req.Claims,
		Writable: statefile.Names(req.Writable), Guarded: statefile.Names(req.Guarded),
		Home: statefile.Name(req.Home), View: statefile.Name(req.View),
		SpaceDir: statefile.Name(req.Space.Root), Doings: statefile.Name(req.Doings),
		Runtime: statefile.Name(req.Store.RuntimeDir(req.Space)), Shared: statefile.Name(shared), Private: statefile.Name(privateDir(req.Space, os.Getpid())),
	})
	if err != nil {
		return nil, fault.New(fault.System, "cannot lend: %w", err).WithHint("mend that, or launch without lending")
	}
	return &Loan{Dir: shared, Notices: ready.Notices, keeper: k, tools: string(ready.GitTools)}, nil
}

// Offer leads a run's commands and its git to the lender.
func (l *Loan) Offer(env hostenv.Env) {
	env[wire.DirVar] = l.Dir
	env["PATH"] = l.Dir + "/" + wire.BinDir + ":" + env["PATH"]
	if l.tools != "" {
		env["GIT_EXEC_PATH"] = l.tools
		env[gitconfig.ParametersVar] += " " + gitconfig.Parameter("include.path", l.Dir+"/"+wire.GitConfig)
	}
}

// End stops the lender and all that it runs, and returns what was pushed and refused. A nil loan has nothing to say.
func (l *Loan) End() (remarks []string) {
	if l == nil {
		return nil
	}
	remarks, err := l.keeper.EndLend()
	if err != nil {
		return []string{"The lender was cut short, so what it pushed is not known."}
	}
	return remarks
}
