package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/secret"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/space/statefile"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/proc"
	"example.com/quarters/platform/sandbox"
)

// The last user of an overlay may be on its way out: too late to join, too early to mount anew.
const unmountPatience = 10 * time.Second

func (s *session) runLayered() (outcome Outcome, err error) {
	if _, err := s.Store.Host.RealHome(); err != nil {
		return outcome, err
	}
	if s.rules.Confine && runtime.GOOS != "linux" {
		return outcome, onlyLinux()
	}
	if err := s.standOnGround(); err != nil {
		return outcome, err
	}
	if s.ground != nil {
		release, err := s.ground.ready()
		if err != nil {
			return outcome, err
		}
		defer release()
	}
	// The layer stays locked until the program has started, so that the next launch finds its mount.
	l, err := layer.Open(s.Store, s.Space)
	if err != nil {
		return outcome, err
	}
	defer l.Close()
	s.supervisor.AdoptOrphans()
	outcome.Exit, err = s.startLayered(l)
	lent := s.loan.End()
	defer s.endWatch()
	defer func() { s.keeper.Dismiss() }()
	if err != nil {
		return outcome, errors.Join(err, s.cancelRun(l))
	}
	l.Close()
	outcome.Exit = s.supervisor.Afterwards(outcome.Exit, func() { outcome.Aftermath, outcome.Unsettled = s.settle(l) })
	outcome.Remarks = append(lent, outcome.Remarks...)
	return outcome, nil
}

func (s *session) startLayered(l *layer.Layer) (proc.Exit, error) {
	recheck := false
	for deadline := time.Now().Add(unmountPatience); ; {
		exit, err := s.tryLayered(l, recheck)
		failed, ok := errors.AsType[*sandbox.SetupError](err)
		switch {
		case !ok || !l.Choice().CoversHome():
			return exit, err
		case errors.Is(err, syscall.EBUSY) && time.Now().Before(deadline):
			time.Sleep(10 * time.Millisecond)
		case errors.Is(err, syscall.EBUSY):
			return exit, fault.New(fault.SpaceActive, "the overlay of %q is mounted where this launch cannot join it", s.Space.Name).
				WithHint("end what runs in it with: quarters stop %s", s.Space.Name)
		case !recheck && failed.Facility != sandbox.Guard:
			recheck = true // it worked before, so something has changed: find out what, and fall back
		default:
			return exit, err
		}
		s.leaveRoster()
		if err := s.cancelRun(l); err != nil {
			return exit, err
		}
	}
}

func (s *session) tryLayered(l *layer.Layer, recheck bool) (proc.Exit, error) {
	activity, err := runs.CatchUp(l)
	if err != nil {
		return proc.Exit{}, err
	}
	if err := s.search(l); err != nil {
		return proc.Exit{}, err
	}
	first := !l.Used()
	if err := s.present(l, activity, recheck); err != nil {
		return proc.Exit{}, err
	}
	if first {
		s.announceFinds(l.Survey())
	}
	s.spec.Home = l.View(l.Choice())
	env, err := s.prepare()
	if err != nil {
		return proc.Exit{}, err
	}
	if err := s.encloseLayer(l, activity.Mounted, env); err != nil {
		return proc.Exit{}, err
	}
	if err := s.beginRun(l, env); err != nil {
		return proc.Exit{}, err
	}
	ctx, stopTending := context.WithCancel(context.Background())
	defer stopTending()
	return s.supervise(env, func(pid int) {
		s.safe.watch.Tend(ctx, l, func() int { return pid })
		l.Close()
	})
}

// present refreshes an idle layer. One that is in use is shared as it is.
func (s *session) present(l *layer.Layer, activity layer.Activity, recheck bool) error {
	if activity.Running {
		if cmp.Or(s.rules.Backend, l.Choice().Backend) != l.Choice().Backend {
			return fault.New(fault.SpaceActive, "%q is running on the %s backend", s.Space.Name, l.Choice().Backend).
				WithHint("use that one, or end what runs with: quarters stop %s", s.Space.Name)
		}
		return s.join(l)
	}
	s.difference = layer.Difference{}
	choice, err := l.Choose(s.rules.Backend, recheck)
	if err == nil && !choice.CoversHome() && !s.rules.Unguarded && runtime.GOOS == "linux" {
		// Before the work of building the layer.
		if missing := sandbox.CheckGuard(); missing != nil && sandbox.CheckNamespaces() != nil {
			if err = fault.ExplainSetup(missing); choice.Fallback != "" {
				err = fmt.Errorf("%s, and %w", choice.Fallback, err)
			}
		}
	}
	if err != nil {
		return err
	}
	s.announceFallback(l, choice)
	return l.Refresh(choice, s.rules, s.conceal, s.caught())
}

// predictView finds where a launch would see its home, and changes nothing.
func (s *session) predictView() error {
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

// describe names the run for its notes and checkpoints.
func (s *session) describe(l *layer.Layer) runs.Run {
	const longest = 2000
	cwd, _ := s.workingDir(l.Survey().RealHome) // the view was planned from it
	line := filepath.Base(cmp.Or(s.Shell, s.Space.DefaultShell))
	if len(s.Command) > 0 {
		// It is stored, and shown beside each change.
		line = human.CommandLine(secret.RedactCommand(s.Command))
	}
	return runs.Run{Command: statefile.Name(line[:min(len(line), longest)]), Directory: statefile.Name(cwd)}
}
