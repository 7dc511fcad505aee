package launch

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"syscall"
	"time"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/finder"
	"example.com/quarters/core/launch/keeper"
	"example.com/quarters/core/launch/lend"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/platform/proc"
	"example.com/quarters/platform/sandbox"
)

// layeredLaunch is one launch of a layered space. Its steps are in attempt, and in the files beside this one.
type layeredLaunch struct {
	*session
	layer  *layer.Layer // locked until the program has started, so that the next launch finds its mount
	ground *ground      // nil for a layer on the user's own home
	agents agentChoice
	// isFirstEntry says that this is the space's first shell or quarters run, which explains the space.
	isFirstEntry bool

	secrets    finder.Result    // in the home
	difference layer.Difference // from the view of the runs that were there first
	written    []string         // the project and the writable shares
	copySeenAt string           // where the run of a fork has its copy
	saved      []checkpoint.Root
	logins     []string // of agents, which are carried both ways while the run lasts

	watch  *runs.Watch // nil until the run is about to start
	keeper *keeper.Keeper
	loan   *lend.Loan // nil if nothing is lent
	limit  limit
}

// runLayered is the whole launch of a layered space.
func runLayered(s *session) (outcome Outcome, err error) {
	if _, err := s.Store.Host.RealHome(); err != nil {
		return outcome, err
	}
	if s.rules.Confine && runtime.GOOS != "linux" {
		return outcome, onlyLinux()
	}
	r := &layeredLaunch{session: s, agents: chooseAgents(s.Request, s.rules)}
	if r.ground, err = standOnGround(s); err != nil {
		return outcome, err
	}
	s.spec.Inherit = append(s.spec.Inherit, r.agents.keys(s.Store.Host.Env)...)
	if r.ground != nil {
		lease, err := r.ground.makeReady()
		if err != nil {
			return outcome, err
		}
		defer lease.Release()
		r.place.UsersHome = r.ground.usersHome
	}
	if r.layer, err = layer.Open(s.Store, s.Space); err != nil {
		return outcome, err
	}
	defer r.layer.Close()
	r.supervisor.AdoptOrphans()
	r.keeper = keeper.New(r.supervisor, s.Store.Host)
	outcome.Exit, err = r.attemptUntilMounted()
	lent := r.loan.End()
	defer r.keeper.Dismiss()
	if err != nil {
		return outcome, errors.Join(err, r.cancelRun())
	}
	r.layer.Close()
	r.watch.ExitStatus = outcome.Exit.Status()
	outcome.Exit = r.supervisor.Afterwards(outcome.Exit, func() { outcome.Aftermath, outcome.Network, outcome.Unsettled = r.afterProgram() })
	outcome.Remarks = slices.Concat(lent, outcome.Remarks)
	outcome.HowToResume = r.howToResume()
	return outcome, nil
}

// The last user of an overlay may be on its way out: too late to join, too early to mount anew.
const unmountPatience = 10 * time.Second

// attemptUntilMounted starts again if the overlay could not be mounted, and that can be helped.
func (r *layeredLaunch) attemptUntilMounted() (proc.Exit, error) {
	deadline := time.Now().Add(unmountPatience)
	recheck := false
	for {
		exit, err := r.attempt(recheck)
		failed, inSetup := errors.AsType[*sandbox.SetupError](err)
		switch {
		case !inSetup || !r.layer.Choice().CoversHome():
			return exit, err
		case errors.Is(err, syscall.EBUSY) && time.Now().Before(deadline):
			time.Sleep(10 * time.Millisecond)
		case errors.Is(err, syscall.EBUSY):
			return exit, fault.New(fault.SpaceActive, "the overlay of %q is mounted where this launch cannot join it", r.Space.Name).
				WithHint("end what runs in it with: quarters stop %s", r.Space.Name)
		case !recheck && failed.Facility != sandbox.Guard:
			recheck = true // it worked before, so something has changed: find out what, and fall back
		default:
			return exit, err
		}
		r.leaveRoster()
		if err := r.cancelRun(); err != nil {
			return exit, err
		}
	}
}

// attempt takes every step from the idle layer to the program's exit. With recheck it finds out anew which backend works.
func (r *layeredLaunch) attempt(recheck bool) (proc.Exit, error) {
	activity, err := runs.CatchUp(r.layer)
	if err != nil {
		return proc.Exit{}, err
	}
	if err := r.startNetwork(activity.Running); err != nil {
		return proc.Exit{}, err
	}
	if err := r.searchForSecrets(); err != nil {
		return proc.Exit{}, err
	}
	if activity.Running {
		err = r.join()
	} else {
		err = r.refresh(recheck)
	}
	if err != nil {
		return proc.Exit{}, err
	}
	r.spec.Home = r.layer.View(r.layer.Choice())
	env, err := r.prepare()
	if err != nil {
		return proc.Exit{}, err
	}
	r.spareRefusals(env)
	r.tellOfWithheldKey(env)
	if err := r.brief(env); err != nil {
		return proc.Exit{}, err
	}
	if err := r.beginRun(); err != nil {
		return proc.Exit{}, err
	}
	if err := r.plan(activity.Mounted, env); err != nil {
		return proc.Exit{}, err
	}
	if err := r.saveAndCover(env); err != nil {
		return proc.Exit{}, err
	}
	if err := r.joinNetwork(env); err != nil {
		return proc.Exit{}, err
	}
	stopAnswering, err := r.terms().Serve(r.Store, r.Space)
	if err != nil {
		return proc.Exit{}, err
	}
	defer stopAnswering()
	ctx, stopTending := context.WithCancel(context.Background())
	defer stopTending()
	return r.supervise(env, func(pid int) {
		// A launch that is refused, or whose program is not found, leaves the explanation to the next.
		if r.isFirstEntry {
			runs.NoteEntry(r.layer)
		}
		r.watch.Tend(ctx, r.layer, func() int { return pid })
		r.layer.Close()
	})
}

// predictLayered finds where a launch would see its home, and changes nothing.
func predictLayered(s *session) error {
	if _, err := standOnGround(s); err != nil {
		return err
	}
	l, err := layer.Open(s.Store, s.Space)
	if err != nil {
		return err
	}
	defer l.Close()
	activity, err := l.Activity()
	choice := l.Choice()
	if err == nil && !activity.Running {
		choice, err = l.Choose(s.rules.Backend, true)
	}
	s.spec.Home = l.View(choice)
	return err
}
