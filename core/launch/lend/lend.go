// Package lend lets a layered run use a credential that stays on the host. A launch that lends
// starts a lender, outside the space. Inside, borrowers reach it by a socket that only this launch sees.
package lend

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/home/hostgit"
	"example.com/quarters/core/launch/lend/wire"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/hostenv"
	"example.com/quarters/core/space/settings"
	"example.com/quarters/core/space/statefile"
	"example.com/quarters/platform/proc"
)

// Request asks for the lends of one launch.
type Request struct {
	Store      space.Store
	Space      space.Space
	Lends      []settings.Lend
	Project    string
	IsWorkTree bool            // else git has no remotes to lend
	Claims     []hostgit.Claim // the remotes that are the user's own
	// Writable is where the run's writes are real, and Guarded what it must not read as it is.
	Writable, Guarded []string
	Home, View        string // the real home, and where the run has its own
}

// Loan is a lender at work.
type Loan struct {
	Dir     string // the run must be able to use this
	Notices []string
	lender  *wire.Conn
	tools   string
}

// Begin starts the lender.
func Begin(req Request, supervisor *proc.Supervisor) (*Loan, error) {
	loan := new(Loan)
	if err := loan.startLender(req, supervisor); err != nil {
		loan.End()
		return nil, fault.New(fault.System, "cannot lend: %w", err).WithHint("mend that, or launch without lending")
	}
	return loan, nil
}

// startLender waits until the lender has read the host's set-up.
func (l *Loan) startLender(req Request, supervisor *proc.Supervisor) error {
	sweep(req.Store, req.Space)
	self, err := os.Executable()
	if err != nil {
		return err
	}
	lender, far, err := wire.Pair()
	if err != nil {
		return err
	}
	l.Dir, l.lender = sharedDir(req.Store, req.Space, os.Getpid()), lender
	err = supervisor.StartAside([]string{self, wire.Word, string(wire.AsLender)}, hostEnv(req).List(), far)
	far.Close()
	if err != nil {
		return err
	}
	if err := lender.Send(wire.Terms{
		Lends: req.Lends, Project: statefile.Name(req.Project), IsWorkTree: req.IsWorkTree, Claims: req.Claims,
		Writable: statefile.Names(req.Writable), Guarded: statefile.Names(req.Guarded),
		Home: statefile.Name(req.Home), View: statefile.Name(req.View),
		SpaceDir: statefile.Name(req.Space.Root),
		Runtime:  statefile.Name(req.Store.RuntimeDir(req.Space)), Shared: statefile.Name(l.Dir), Private: statefile.Name(privateDir(req.Space, os.Getpid())),
	}); err != nil {
		return err
	}
	var ready wire.Ready
	if _, err = lender.Receive(&ready); ready.Problem != "" {
		return errors.New(ready.Problem)
	}
	l.Notices, l.tools = ready.Notices, string(ready.GitTools)
	return err
}

// hostEnv is the user's own environment, without what would lead a program to the run's files or to the terminal.
func hostEnv(req Request) hostenv.Env {
	env := maps.Clone(req.Store.Host.Env)
	for name, value := range env {
		if strings.HasSuffix(name, "PATH") && (strings.Contains(value, "/") || name == "PATH") {
			env[name] = strings.Join(slices.DeleteFunc(filepath.SplitList(value), func(dir string) bool {
				return !filepath.IsAbs(dir) || hostgit.LeadsInto(dir, req.Writable)
			}), ":")
		}
	}
	for _, name := range []string{
		"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_CONFIG", "GIT_PROTOCOL", "GPG_TTY", "PWD", "OLDPWD",
	} {
		delete(env, name)
	}
	env["PATH"], env["GIT_TERMINAL_PROMPT"] = cmp.Or(env["PATH"], "/usr/bin:/bin"), "0"
	return env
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
	if l == nil || l.lender == nil {
		return nil
	}
	defer l.lender.Close()
	const patience = 10 * time.Second
	defer time.AfterFunc(patience, l.lender.Close).Stop()
	_ = l.lender.CloseWrite() // a lender that is gone shows below
	if _, err := l.lender.Receive(&remarks); err != nil {
		return []string{"The lender was cut short, so what it pushed is not known."}
	}
	return remarks
}
