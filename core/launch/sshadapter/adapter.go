// Package sshadapter stands in for the OpenSSH commands inside a space. OpenSSH
// takes its home from passwd, so each call gets arguments that name the space's
// files instead. It works from the environment alone: the store may be out of reach.
package sshadapter

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/launch/environ"
	"example.com/quarters/platform/proc"
)

// Ask puts a question to the user, and returns the answer.
type Ask func(question string) string

// Handles reports whether a command's name is that of an adapter.
func Handles(name string) bool { return slices.Contains(assets.Adapters, name) }

// Prepare returns the real command, with the arguments that keep it in the space.
func Prepare(name string, args []string, env hostenv.Env, ask Ask) (proc.Program, error) {
	a, err := locate(name, env)
	if err != nil {
		return proc.Program{}, err
	}
	program, err := a.real(name)
	if err != nil {
		return proc.Program{}, err
	}
	switch name {
	case "ssh":
		args, err = a.ssh(program, args)
	case "ssh-add":
		args, err = a.add(args)
	case "ssh-keygen":
		args, err = a.keygen(args, ask)
	default:
		// scp and sftp run ssh by its full path. A later -S of the user's wins.
		args = append([]string{"-S", a.command("ssh")}, args...)
	}
	if err != nil {
		return proc.Program{}, err
	}
	// ssh reaches a jump host by running its own argument zero, which must be the adapter again.
	return proc.Program{Name: program, Args: append([]string{a.command(name)}, args...), Env: os.Environ()}, nil
}

// adapter is the space that a call is made in.
type adapter struct {
	env     hostenv.Env
	runtime string
	home    string   // by a path that needs no quoting
	search  []string // where the real commands are
}

// locate needs only HOME and PATH, as test runners and agents often pass on little else.
func locate(name string, env hostenv.Env) (adapter, error) {
	a := adapter{env: env, runtime: env[hostenv.RuntimeVar]}
	for _, dir := range filepath.SplitList(cmp.Or(env["PATH"], "/usr/bin:/bin")) {
		if target, _ := os.Readlink(dir + "/ssh"); target == environ.ProgramName {
			// What comes earlier on PATH may be a wrapper, which would call the adapter again.
			a.runtime, a.search = cmp.Or(a.runtime, filepath.Dir(dir)), nil
		} else if filepath.Base(dir) != environ.StandbyName {
			a.search = append(a.search, dir)
		}
	}
	home := cmp.Or(env[hostenv.SpaceHomeVar], env["HOME"])
	if a.runtime == "" || !filepath.IsAbs(home) {
		return a, fault.New(fault.CannotRun, "%s was not run: the environment no longer says which space this is", name).
			WithHint("keep HOME and PATH, or run it with: quarters exec NAME %s", name)
	}
	a.home = environ.PlainHome(a.runtime, home)
	return a, nil
}

func (a adapter) real(name string) (string, error) {
	path, err := proc.Look(name, strings.Join(a.search, ":"))
	if err != nil {
		return "", fault.New(fault.NoCommand, "%s: command not found", name).WithHint("install the OpenSSH client")
	}
	return path, nil
}

func (a adapter) command(name string) string { return a.runtime + "/" + assets.BinDir + "/" + name }

func (a adapter) file(name string) string { return a.home + "/.ssh/" + name }

// untilde expands a ~ that the shell has left, which OpenSSH would take for the passwd home.
func (a adapter) untilde(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return a.home + path[1:]
	}
	return path
}

// defaultKeys lists the space's keys that have the usual names, in the order that ssh tries them.
func (a adapter) defaultKeys(keep func(path string) bool) (keys []string) {
	for _, kind := range []string{"rsa", "ecdsa", "ecdsa_sk", "ed25519", "ed25519_sk", "mldsa44_ed25519", "dsa"} {
		if path := a.file("id_" + kind); keep(path) {
			keys = append(keys, path)
		}
	}
	return keys
}

func makeDir(dir string) error {
	if err := os.Mkdir(dir, 0o700); !errors.Is(err, os.ErrExist) {
		return err
	}
	return nil
}
