// Package launch runs a program in a space: it opens the space, builds the
// environment, takes the lease, starts the program and waits. A set-up step that
// fails stops the launch, so nothing runs with less protection than was asked.
package launch

import (
	"context"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/launch/services"
	"example.com/quarters/core/layer/record"
	"example.com/quarters/core/layer/review"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/lease"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/lock"
	"example.com/quarters/platform/proc"
	"example.com/quarters/platform/work"
)

// Request asks for one launch.
type Request struct {
	Store   space.Store
	Space   space.Space
	Flags   settings.Settings // added to the space's settings
	Command []string          // empty for a shell
	Shell   string            // instead of the space's own
	Login   bool
	// Trial is a launch of quarters try. It catches the project too, and gets no agent's login unasked.
	Trial bool
	// Guided is a launch of quarters run. It explains the space to the user once, and to an agent each time.
	Guided bool
	// Typed is the user's command line up to Command, for suggesting it again with one more flag. It may be nil.
	Typed []string
	// Anywhere lets a space, and its git, into the directories of others.
	Anywhere bool
	// Hooked starts a shell that ends once it is outside the space's directories.
	Hooked bool
	// Notice hears what the user should know before the program starts.
	Notice func(text string)
	// Working runs a step that may take long, and shows how far it has come.
	Working func(label string, task func(context.Context, work.Progress) error) error
	// Started is called once the program runs.
	Started func()
}

// Outcome is how a launch ended.
type Outcome struct {
	Exit proc.Exit
	review.Aftermath
	// Network is where a limited run has connected. A trial's Remarks leave that to the caller.
	Network record.Network
	// HowToResume is a sentence for a person who has watched an agent exit.
	HowToResume string
	// Release gives this process its signals back, if it is to go on after the launch.
	Release func()
	// Unsettled says why a layer could not be settled after its run. The next command tries again.
	Unsettled error
}

// Environment returns what a launch would get, without the values of inherited variables.
func Environment(req Request) (hostenv.Env, error) {
	s, err := newSession(req)
	if err == nil && req.Space.Kind == space.Layered {
		err = predictLayered(s)
	}
	if err != nil {
		return nil, err
	}
	env, err := s.environment()
	if err != nil {
		return nil, err
	}
	for _, name := range s.spec.Inherit {
		env[name] = "<inherited>"
	}
	return env, nil
}

// Run launches, and waits for the program. Meanwhile it passes this process's signals on.
func Run(req Request) (Outcome, error) {
	supervisor := proc.NewSupervisor()
	outcome, err := run(req, supervisor)
	outcome.Release = supervisor.Release
	return outcome, explain(fault.ExplainSetup(err))
}

func run(req Request, supervisor *proc.Supervisor) (Outcome, error) {
	s, err := newSession(req)
	if err == nil {
		err = s.checkDirectory()
	}
	if err != nil {
		return Outcome{}, err
	}
	s.supervisor = supervisor
	if req.Space.Kind == space.Layered || s.rules.Confine {
		s.usersSockets = services.Look(req.Store)
	}
	held, err := takeLease(req.Store, req.Space)
	if err != nil {
		return Outcome{}, err
	}
	defer held.Release()
	defer func() { s.leaveRoster() }()
	req.Space.MarkUsed()
	if req.Space.Kind == space.Layered {
		return runLayered(s)
	}
	exit, err := runClean(s)
	return Outcome{Exit: exit}, err
}

// takeLease shares the space with other launches. No program may see a home in which a restore was cut short, so that is finished first.
func takeLease(store space.Store, sp space.Space) (*lock.Lock, error) {
	held, err := lease.Share(sp)
	if err != nil || !disk.Exists(lifecycle.RestoreJournalPath(sp)) {
		return held, err
	}
	held.Release()
	if _, err := lifecycle.OpenShared(store, sp.Name); err != nil {
		return nil, err
	}
	return lease.Share(sp)
}
