package sshadapter

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/launch/environ"
)

// Settings are the values that ssh would use for one connection, by keyword in lower case.
type Settings map[string][]string

// Get returns the first value of a keyword, or nothing.
func (s Settings) Get(keyword string) string {
	if len(s[keyword]) == 0 {
		return ""
	}
	return s[keyword][0]
}

// Resolve asks ssh how it would connect from the HOME of an environment, which needs no launch. It connects to nothing.
func Resolve(env hostenv.Env, args ...string) (Settings, error) {
	scratch, err := os.MkdirTemp("", "quarters-ssh-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	home := env["HOME"]
	a := adapter{env: env, runtime: scratch, home: environ.PlainHome(scratch, home), search: filepath.SplitList(env["PATH"])}
	if a.home != home {
		if err := os.Symlink(home, a.home); err != nil {
			return nil, err
		}
	}
	program, err := a.real("ssh")
	if err != nil {
		return nil, err
	}
	if args, err = a.ssh(program, append([]string{"-G", "-T"}, args...)); err != nil {
		return nil, err
	}
	output, err := a.ask(program, args)
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		complaint, _, _ := strings.Cut(strings.TrimSpace(string(failed.Stderr)), "\n")
		return nil, errors.New(cmp.Or(strings.TrimSpace(complaint), err.Error()))
	}
	settings := Settings{}
	for line := range strings.Lines(string(output)) {
		keyword, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		values := []string{value}
		if keyword == "userknownhostsfile" {
			values = strings.Fields(value) // before the home, which may have a space, is put back
		}
		for _, value := range values {
			settings[keyword] = append(settings[keyword], strings.ReplaceAll(value, a.home, home))
		}
	}
	return settings, err
}

func (a adapter) ask(program string, args []string) ([]byte, error) {
	cmd := exec.Command(program, args...)
	cmd.Env = a.env.List()
	return cmd.Output()
}
