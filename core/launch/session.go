package launch

import (
	"context"
	"fmt"
	"slices"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/finder"
	"example.com/quarters/core/launch/environ"
	"example.com/quarters/core/launch/keeper"
	"example.com/quarters/core/launch/lend"
	"example.com/quarters/core/launch/services"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/remotes"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/binding"
	"example.com/quarters/core/space/hostenv"
	"example.com/quarters/core/space/settings"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc"
	"example.com/quarters/platform/sandbox"
	"example.com/quarters/platform/work"
)

// session is one launch under way.
type session struct {
	Request
	rules       settings.Settings
	spec        environ.Spec
	bindings    binding.Table
	plan        sandbox.Plan
	dir         string            // the program's working directory; empty for the caller's
	spelled     map[string]string // the caller's, for each home
	written     []string          // the project and the writable shares of a layered run
	found       finder.Result     // in the home, for a layered run
	safe        safeguard
	obstacle    *string     // why the working directory cannot be saved, once that is known
	readOnly    []string    // such a directory outside the home
	mountPoints mountPoints // of a home view
	notices     []string
	told        int
	leaveRoster func()
	loan        *lend.Loan     // nil if nothing is lent
	watch       *remotes.Watch // nil unless the space is layered
	ground      *ground        // nil unless the space is a layer on a clean one
	supervisor  *proc.Supervisor
	keeper      *keeper.Keeper                   // nil unless the space is layered
	services    func() (services.Sockets, error) // being looked for meanwhile
	difference  layer.Difference                 // from the view of the runs that were there first
}

func newSession(req Request) (*session, error) {
	stored, err := settings.Load(req.Space.SettingsPath())
	if err != nil {
		return nil, err
	}
	s := &session{Request: req, rules: stored.With(req.Flags), spelled: map[string]string{}, leaveRoster: func() {}}
	if req.AsGround {
		s.rules.HomeView, s.rules.Confine = false, false
	}
	s.spec = environ.Spec{
		Store: req.Store, Space: req.Space, Home: req.Space.Home(),
		RuntimeDir: req.Store.RuntimeDir(req.Space), Confined: s.rules.Confine, Notice: s.notice,
		Inherit: environ.Inherited(s.rules.Inherit, req.Store.Host.Env), Values: s.rules.Env,
	}
	layered := req.Space.Kind == space.Layered
	switch {
	case layered && s.rules.HomeView:
		err = fault.New(fault.Unsupported, "a home view is for clean spaces, and %q is layered", req.Space.Name).
			WithHint("leave it out: the overlay backend already covers the home at its own path")
	case !layered && (s.rules.Backend != "" || s.rules.Unguarded):
		err = fault.New(fault.Unsupported, "%q is a clean space, so it has no backend and no guard", req.Space.Name).
			WithHint("leave out backend and --unguarded")
	case !layered && s.rules.Agents != nil:
		err = fault.New(fault.Unsupported, "%q is a clean space, so its agents have logins of their own", req.Space.Name).
			WithHint("leave out agents and --agent")
	case !layered && len(s.rules.Lend) > 0:
		err = fault.New(fault.Unsupported, "%q is a clean space, which has credentials of its own and is lent none", req.Space.Name).
			WithHint("leave out lend, or use a layered space")
	case s.rules.Confine && s.rules.Unguarded:
		err = fault.New(fault.InvalidInput, "confinement needs the guard").WithHint("leave out either --confine or --unguarded")
	case layered:
		s.spec.Seal, s.spec.ReadOnlyOutside = hostenv.Layer, s.isReadOnlyOutside
	case s.rules.HomeView:
		s.spec.Seal = hostenv.HomeView
		s.spec.Home, err = passwdHome(s.rules.KeepGroups)
	case s.rules.Confine:
		s.spec.Seal = hostenv.Confined
	}
	return s, err
}

// prepare builds the environment, and makes what it names.
func (s *session) prepare() (hostenv.Env, error) {
	env, err := s.environment()
	if err != nil {
		return nil, err
	}
	if err := s.spec.Furnish(); err != nil {
		return nil, err
	}
	return env, s.furnishBindings(env)
}

// supervise starts the program by the plan, calls started, and waits.
func (s *session) supervise(env hostenv.Env, started func(pid int)) (proc.Exit, error) {
	program, err := s.program(env)
	if err != nil {
		return proc.Exit{}, err
	}
	if program.Dir = s.dir; !s.plan.Empty() {
		s.plan.Source, s.plan.Scratch, s.plan.StandIns = s.Space.MountSource(), s.scratchDir(), sshStandIns()
		if err := disk.MakePrivate(s.plan.Scratch); err != nil {
			return proc.Exit{}, err
		}
	}
	s.leaveRoster()
	leave, err := proc.Enrol(s.Space.RosterPath())
	if err != nil {
		return proc.Exit{}, err
	}
	s.leaveRoster = leave
	return s.supervisor.Run(func() (pid int, err error) {
		s.tell()
		if s.plan.Empty() {
			pid, err = program.Start()
		} else {
			pid, err = s.plan.Start(program)
		}
		if err != nil {
			return 0, err
		}
		if started(pid); s.Started != nil {
			s.Started()
		}
		return pid, nil
	})
}

// From outside, the scratch directory is always empty.
func (s *session) scratchDir() string { return s.runtimeShare().Path + "/mounts" }

func (s *session) working(label string, task func(context.Context, work.Progress) error) error {
	if s.Working == nil {
		return task(context.Background(), nil)
	}
	return s.Working(label, task)
}

func (s *session) notice(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(s.notices, text) {
		s.notices = append(s.notices, text)
	}
}

// tell passes on the notices that have not been heard yet; a launch may be tried twice.
func (s *session) tell() {
	for ; s.Notice != nil && s.told < len(s.notices); s.told++ {
		s.Notice(s.notices[s.told])
	}
}
