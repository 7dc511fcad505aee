package sandbox

import (
	"errors"
	"slices"

	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc"
	"example.com/quarters/platform/sandbox/forkexec"
)

// Start carries out the plan in a child, which then becomes the program.
func (p Plan) Start(program proc.Program) (pid int, err error) {
	start := func(s *forkexec.Script) (err error) {
		s.Topic = string(Entering)
		pid, err = s.Start(program)
		return err
	}
	err = p.carryOut(true, program.Dir, start)
	landlockWillDo := p.View == nil && p.Network == nil
	if failed, ok := errors.AsType[*SetupError](err); ok && landlockWillDo && failed.NoMounts() {
		program.Env = slices.Concat(program.Env, p.EnvWithoutMounts)
		err = p.carryOut(false, program.Dir, start)
	}
	return pid, err
}

// Probe carries out the plan in a child that then exits.
func (p Plan) Probe() error { return p.carryOut(true, "", (*forkexec.Script).Try) }

// CheckNamespaces says why views cannot be made here, if they cannot.
func CheckNamespaces() error {
	s := &forkexec.Script{}
	defer s.Close()
	enterNewNamespaces(s)
	return setupError(s.Try())
}

// carryOut writes the plan as a script, and runs that. Landlock enforces whatever mounts do not.
func (p Plan) carryOut(byMounts bool, workingDir string, run func(*forkexec.Script) error) error {
	table, err := disk.ReadMounts()
	if err != nil {
		return err
	}
	s := &forkexec.Script{}
	defer s.Close()
	complete := false
	if byMounts {
		if complete, err = p.mount(s, table, workingDir); err != nil {
			return err
		}
	}
	if err := p.landlock(s, table, !complete); err != nil {
		return err
	}
	return setupError(run(s))
}

func setupError(err error) error {
	if failed, ok := errors.AsType[*forkexec.Error](err); ok {
		return &SetupError{Facility: Facility(failed.Topic), Step: failed.Step, Err: failed.Err}
	}
	return err
}
