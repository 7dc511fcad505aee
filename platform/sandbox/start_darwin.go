package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc"
)

const (
	guardName   = "Seatbelt"
	sandboxExec = "/usr/bin/sandbox-exec"
)

// Start starts the program under the plan's policy.
func (p Plan) Start(program proc.Program) (pid int, err error) {
	if err := p.Probe(); err != nil {
		return 0, err
	}
	if p.Empty() {
		return program.Start()
	}
	program.Env = slices.Concat(program.Env, p.EnvWithoutMounts)
	path, err := program.Find()
	if err != nil {
		return 0, err
	}
	// sandbox-exec sets argument zero to the path, so a login shell needs its flag.
	args := program.Args[1:]
	if len(program.Args[0]) > 0 && program.Args[0][0] == '-' {
		args = slices.Concat(args, []string{"-l"})
	}
	program.Name, program.Args = sandboxExec, slices.Concat([]string{sandboxExec}, p.Policy.SeatbeltArgs(), []string{"--", path}, args)
	return program.Start()
}

// Probe says why the plan cannot be carried out here, if it cannot.
func (p Plan) Probe() error {
	if p.View != nil {
		return &SetupError{Facility: Namespaces, Step: "macOS has no mount namespaces", Err: errors.ErrUnsupported}
	}
	if p.Empty() {
		return nil
	}
	return p.Policy.prove()
}

// CheckNamespaces says why views cannot be made here.
func CheckNamespaces() error { return Plan{View: &View{}}.Probe() }

// CheckGuard says why policies cannot be enforced here, if they cannot.
func CheckGuard() error { return (&Policy{}).prove() }

// CheckSockets says why sockets cannot be taken away here, if they cannot.
func CheckSockets() error { return CheckGuard() }

// Apple does not document Seatbelt, so a canary proves the policy: with a directory
// added to its refusals, a write there must fail, and one to a subdirectory allowed again must not.
func (p *Policy) prove() error {
	dir, err := os.MkdirTemp("", "quarters-canary-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return err
	}
	if err := os.Mkdir(dir+"/allowed", 0o700); err != nil {
		return err
	}
	trial := *p
	trial.NoWrite, trial.Write = slices.Concat(p.NoWrite, []string{dir}), slices.Concat(p.Write, []string{dir + "/allowed"})
	script := []string{"--", proc.Shell, "-c", `(: >"$1/refused") 2>&-; : >"$1/allowed/file"`, "canary", dir}
	if output, err := exec.Command(sandboxExec, slices.Concat(trial.SeatbeltArgs(), script)...).CombinedOutput(); err != nil {
		return &SetupError{Facility: Guard, Step: "run sandbox-exec", Err: fmt.Errorf("%w: %s", err, bytes.TrimSpace(output))}
	}
	if disk.Exists(dir + "/refused") {
		return &SetupError{Facility: Guard, Step: "Seatbelt let a canary write through", Err: errors.ErrUnsupported}
	}
	return nil
}

// CheckAbstractSockets succeeds, as macOS has no such sockets.
func CheckAbstractSockets() error { return nil }
