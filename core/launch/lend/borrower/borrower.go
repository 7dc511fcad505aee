// Package borrower is the space's side of a lend. It stands in for a lent command, and for the
// programs by which git connects and signs. It has no more rights than the run, and decides nothing.
package borrower

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/hostgit"
	"example.com/quarters/core/launch/lend/wire"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc"
)

// Borrower is one such process.
type Borrower struct {
	Dir                   string // where the lender's socket is; empty if nothing is lent
	Stdin, Stdout, Stderr *os.File
}

// Act takes a role. The arguments are those after the directory.
func (b Borrower) Act(role wire.Role, args []string) wire.Result {
	switch {
	case role == wire.AsGit:
		return b.git(args)
	case len(args) == 0:
	case role == wire.AsCommand:
		return b.command(args)
	case role == wire.AsHTTP:
		return b.http(args)
	case role == wire.AsSigner:
		return b.sign(args[0], args[1:])
	}
	return wire.Failure("%s is only for Quarters' own use", wire.Word)
}

// IsGitsSSH reports whether git has started ssh with these arguments. git puts its helpers first on PATH.
func IsGitsSSH(args []string, env hostenv.Env) bool {
	_, _, ok := hostgit.ParseSSHArgs(args)
	return ok && strings.HasPrefix(env["PATH"], env["GIT_EXEC_PATH"]+":")
}

// SSH connects git to a server: by the host if that is lent, else by the space's own ssh.
func (b Borrower) SSH(args []string, own func() (proc.Program, error)) wire.Result {
	address, service, _ := hostgit.ParseSSHArgs(args)
	call := wire.Call{Kind: wire.Connect, Address: address, Args: []statefile.Name{statefile.Name(service)}, Version2: os.Getenv("GIT_PROTOCOL") == "version=2"}
	return b.borrowOr(call, own, wire.LendGitHint)
}

// http gets the real helper's path, and then git's arguments for it: the remote's name and its URL.
func (b Borrower) http(args []string) wire.Result {
	address, _, _ := hostgit.ParseAddress(args[len(args)-1])
	version := askGit("config", "--default=2", "protocol.version")
	return b.borrowOr(wire.Call{Kind: wire.Connect, Address: address, Version2: version == "2"}, func() (proc.Program, error) {
		return proc.Program{Name: args[0], Args: args, Env: os.Environ()}, nil
	}, "")
}

func (b Borrower) command(args []string) wire.Result {
	dir, _ := syscall.Getwd() // without one, it runs at the top of the project
	return b.borrowOr(wire.Call{Kind: wire.Command, Args: statefile.Names(args), Dir: statefile.Name(dir)}, func() (proc.Program, error) {
		// What comes earlier on PATH may be a wrapper, which would call this again.
		bin, search := b.Dir+"/"+wire.BinDir, filepath.SplitList(os.Getenv("PATH"))
		search = slices.DeleteFunc(search[slices.Index(search, bin)+1:], func(dir string) bool { return dir == bin })
		path, err := proc.Look(args[0], strings.Join(search, ":"))
		return proc.Program{Name: path, Args: args, Env: os.Environ()}, err
	}, "")
}

// git runs on the host, and sends a lent program's git on its way into the space.
func (b Borrower) git(args []string) wire.Result {
	dir, _ := syscall.Getwd()
	call := wire.Call{Kind: wire.Git, Args: statefile.Names(args), Dir: statefile.Name(dir)}
	for _, entry := range os.Environ() {
		for _, prefix := range []string{"GIT_AUTHOR_", "GIT_COMMITTER_", "GIT_INDEX_FILE=", "LANG=", "LC_ALL="} {
			if strings.HasPrefix(entry, prefix) {
				call.Env = append(call.Env, statefile.Name(entry))
			}
		}
	}
	// The store's path may be too long for a socket's address.
	if err := os.Chdir(b.Dir); err != nil {
		return ended()
	}
	b.Dir = "."
	return b.borrow(call)
}

// borrowOr runs the space's own program for what is not lent: a public repository needs no login. If that
// fails, the lender says what is missing. With no lender, the hint does.
func (b Borrower) borrowOr(call wire.Call, own func() (proc.Program, error), hint string) wire.Result {
	lending := b.Dir != "" && disk.Exists(b.Dir+"/"+wire.Socket)
	if lending {
		// Nothing may read the input before it is known whose it is.
		if result := b.ask(call); !result.NotLent {
			return b.borrow(call)
		}
	}
	program, err := own()
	var exit proc.Exit
	if err == nil {
		exit, err = proc.NewSupervisor().Run(program.Start)
	}
	result := wire.Result{Exit: exit}
	switch {
	case err != nil:
		result = wire.Failure("%v", err)
	case exit.Code == 0:
	case lending:
		call.Failed = true
		result.Problem = b.ask(call).Problem
	default:
		result.Problem = hint
	}
	return result
}

func ended() wire.Result { return wire.Failure("the lend has ended with its launch") }

// askGit is empty if git fails.
func askGit(args ...string) string {
	output, _ := exec.Command("git", args...).Output()
	return strings.TrimSuffix(string(output), "\n")
}
