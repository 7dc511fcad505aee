// Package shellhook lets the working directory pick the space of an interactive shell.
//
// Before each prompt the host's shell looks its directory up in the list of bindings. In a bound
// one it runs the space's shell as a child. That one watches the same list and, once it is
// outside, writes down where it is and ends. The host's shell then goes there, and looks again.
// A line that goes on after such a cd is stopped, since the rest would run in the wrong shell.
package shellhook

import (
	"cmp"
	"embed"
	"errors"
	"os"
	"slices"
	"strconv"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/launch/environ"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/binding"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
)

//go:embed follow.sh follow.fish line.bash line.zsh line.fish
var scripts embed.FS

// Shells are those that the hook serves.
var Shells = []string{"bash", "zsh", "fish"}

const (
	// supervisorVar holds the pid of the Quarters that runs a space's shell for the hook.
	supervisorVar = "QUARTERS_HOOK"
	// previousVar holds the directory that `cd -` is to lead back to.
	previousVar = "QUARTERS_HOOK_OLDPWD"
)

// Script returns the code that a start-up file evaluates.
func Script(h hostenv.Host, root, shell string) (string, error) {
	if !slices.Contains(Shells, shell) {
		return "", fault.New(fault.InvalidInput, "there is no hook for the shell %q", shell).WithHint("choose bash, zsh or fish")
	}
	// A space may run the host's start-up files. One that was launched with --anywhere is to stay, and a sealed one cannot leave.
	if h.Space != "" && (h.Seal != "" || !binding.GitIsRestricted(h)) {
		return "", nil
	}
	store, err := space.Locate(root, h)
	if err != nil {
		return "", err
	}
	return script(store, shell == "fish")
}

func script(store space.Store, fish bool) (string, error) {
	program, err := store.Host.Program()
	read := func(name string) string {
		text, readErr := scripts.ReadFile(name)
		err = cmp.Or(err, readErr)
		return string(text)
	}
	set := func(name, value string) string {
		if fish {
			return "set -g _quarters_" + name + " " + human.ShellWord(value) + "\n"
		}
		return "_quarters_" + name + "=" + human.ShellWord(value) + "\n"
	}
	text := set("program", program) + set("store", store.Root)
	if fish {
		text += read("follow.fish") + read("line.fish")
	} else {
		text += set("for_bash", read("line.bash")) + set("for_zsh", read("line.zsh")) + read("follow.sh")
	}
	return text, err
}

// Install gives the hook to the shell of a launch that the hook began, whatever that space's start-up files hold.
func Install(store space.Store, runtimeDir string, env hostenv.Env) error {
	env[supervisorVar], env[previousVar] = strconv.Itoa(os.Getpid()), store.Host.Caller[previousVar]
	env["PWD"] = store.Host.Caller["PWD"]
	for follow, hook := range map[string]string{"follow.sh": assets.ShellHook, "follow.fish": assets.FishHook} {
		text, err := script(store, hook == assets.FishHook)
		// The runtime directory may date from a Quarters whose hook does not load this one.
		loader, readErr := assets.Files.ReadFile("runtime/" + hook)
		if err := cmp.Or(err, readErr); err != nil {
			return err
		}
		if err := cmp.Or(environ.Put(runtimeDir+"/"+follow, []byte(text), 0o600), environ.Put(runtimeDir+"/"+hook, loader, 0o700)); err != nil {
			return err
		}
	}
	return nil
}

// PassOn hands the host's shell, in a file, the directory for which the space's shell left. After an exit there is none.
func PassOn(runtimeDir, file string) (left bool, err error) {
	note := runtimeDir + "/next-" + strconv.Itoa(os.Getpid())
	dir, err := disk.Read(note, disk.LongestPath)
	if disk.Missing(err) {
		return false, nil
	}
	if err == nil {
		err = os.WriteFile(file, dir, 0o600)
	}
	return true, errors.Join(err, os.Remove(note))
}
