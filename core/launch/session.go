package launch

import (
	"context"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/launch/environ"
	"example.com/quarters/core/launch/fence"
	"example.com/quarters/core/launch/homeview"
	"example.com/quarters/core/launch/services"
	"example.com/quarters/core/launch/workplace"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/binding"
	"example.com/quarters/platform/proc"
	"example.com/quarters/platform/work"
)

// session is what every launch has, whatever its kind of space. clean.go and layered.go build on it.
type session struct {
	Request
	rules     settings.Settings // the space's, with the request's flags
	spec      *environ.Spec
	place     *workplace.Place
	fence     *fence.Fence
	bindings  binding.Table
	notices   notices
	firstArgs []string // go before the command's own
	dir       string   // the program's working directory; empty for the caller's

	supervisor   *proc.Supervisor
	usersSockets func() (services.Sockets, error) // being looked for meanwhile
	leaveRoster  func()
}

func newSession(req Request) (*session, error) {
	stored, err := settings.Load(req.Space.SettingsPath())
	if err != nil {
		return nil, err
	}
	return newSessionWith(req, stored.With(req.Flags))
}

func newSessionWith(req Request, rules settings.Settings) (s *session, err error) {
	if err := checkRules(req.Space, rules); err != nil {
		return nil, err
	}
	s = &session{Request: req, rules: rules, leaveRoster: func() {}}
	s.spec = &environ.Spec{
		Store: req.Store, Space: req.Space, Home: req.Space.Home(),
		RuntimeDir: req.Store.RuntimeDir(req.Space), Confined: rules.Confine, Notice: s.notices.add,
		Inherit: environ.Inherited(rules.Inherit, req.Store.Host.Env), Values: rules.Env,
	}
	s.place = workplace.New(s.spec, rules.Share)
	s.place.CatchesProject = req.Trial
	s.fence = fence.New(s.spec, s.place)
	switch {
	case req.Space.Kind == space.Layered:
		s.spec.Seal, s.spec.ReadOnlyOutside = hostenv.Layer, s.place.IsReadOnlyOutside
	case rules.HomeView:
		s.spec.Seal = hostenv.HomeView
		s.spec.Home, err = homeview.PasswdHome(rules.KeepGroups)
	case rules.Confine:
		s.spec.Seal = hostenv.Confined
	}
	return s, err
}

// prepare builds the environment, and makes the files that it names.
func (s *session) prepare() (hostenv.Env, error) {
	env, err := s.environment()
	if err != nil {
		return nil, err
	}
	if err := s.spec.MakeFiles(); err != nil {
		return nil, err
	}
	return env, s.writeBindings(env)
}

// withholdSockets takes the user's servers out of the program's reach, and leaves it those of the project.
func (s *session) withholdSockets(env hostenv.Env, project settings.Shares) error {
	sockets, err := s.usersSockets()
	if err != nil {
		return err
	}
	return s.fence.WithholdSockets(sockets, env, project)
}

// supervise starts the program inside the fence, calls started, and waits.
func (s *session) supervise(env hostenv.Env, started func(pid int)) (proc.Exit, error) {
	program := s.program(env)
	program.Dir = s.dir
	if err := s.fence.Complete(); err != nil {
		return proc.Exit{}, err
	}
	s.leaveRoster()
	leave, err := proc.Enrol(s.Space.RosterPath())
	if err != nil {
		return proc.Exit{}, err
	}
	s.leaveRoster = leave
	return s.supervisor.Run(func() (int, error) {
		s.notices.tell(s.Notice)
		pid, err := s.fence.Launch(program)
		if err != nil {
			return 0, err
		}
		started(pid)
		if s.Started != nil {
			s.Started()
		}
		return pid, nil
	})
}

func (s *session) working(label string, task func(context.Context, work.Progress) error) error {
	if s.Working == nil {
		return task(context.Background(), nil)
	}
	return s.Working(label, task)
}
