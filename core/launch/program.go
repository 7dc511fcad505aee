package launch

import (
	"errors"
	"io/fs"
	"slices"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/fault"
	"example.com/quarters/platform/proc"
)

// OnHost replaces this process with a command that has the host's environment.
// It returns only on failure.
func OnHost(h hostenv.Host, command []string) error {
	if err := h.Reachable(); err != nil {
		return err
	}
	return explain(proc.Program{Name: command[0], Args: command, Env: h.Env.List()}.Exec())
}

func (s *session) program(env hostenv.Env) proc.Program {
	if len(s.Command) == 0 {
		return s.shell(s.spec.RuntimeDir, env)
	}
	return proc.Program{Name: s.Command[0], Args: slices.Concat(s.Command[:1], s.firstArgs, s.Command[1:]), Env: env.List()}
}

// explain gives a failed start the exit status that a shell would.
func explain(err error) error {
	failed, ok := errors.AsType[*proc.ExecError](err)
	switch {
	case !ok:
		return err
	case errors.Is(err, proc.ErrNoInterpreter):
		return fault.New(fault.NoCommand, "cannot run %w", err).WithHint("check its #! line, which must not end in CRLF")
	case errors.Is(err, fs.ErrNotExist):
		return fault.New(fault.NoCommand, "%s: command not found", failed.Name).
			WithHint("install it, or give its full path; for a shell, choose another with --shell")
	}
	return fault.New(fault.CannotRun, "cannot run %w", err).WithHint("check that it is a program, and is executable")
}
