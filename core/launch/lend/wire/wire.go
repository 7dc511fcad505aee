// Package wire is what the processes of a lend say to each other. The supervisor gives the
// lender its Terms. A borrower makes one Call, runs the tasks that come back, and gets a Result.
package wire

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"syscall"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/hostgit"
	"example.com/quarters/platform/proc"
)

// Word is the first argument by which Quarters takes a Role. It is no command for people.
const Word = "__lend"

// Role is what a process does in a lend.
type Role string

// The roles. Each is followed by the directory of the lender's socket.
const (
	AsCommand Role = "command" // a lent program's name, in the space
	AsHTTP    Role = "http"    // git's helper for HTTP, in the space
	AsSigner  Role = "signer"  // git's program for signatures, in the space
	AsGit     Role = "git"     // git, for a program that the lender runs
)

// DirVar names the launch's lend directory, in the space.
const DirVar = "QUARTERS_SPACE_LEND"

// What a lend directory holds, and the lender's own.
const (
	Socket    = "socket"
	BinDir    = "bin"
	GitConfig = "gitconfig"
	Record    = "record.json"
)

// Terms are all that a lender is told.
type Terms struct {
	Supervisor int // its descendants are the run
	Lends      []settings.Lend
	Project    statefile.Name
	IsWorkTree bool
	Claims     []hostgit.Claim // the user's own
	// Copy is a fork's copy of the project, and CopySeenAt where the run has that.
	Copy, CopySeenAt statefile.Name
	// Writable is where the run's writes are real, and Guarded what it must not read as it is.
	Writable, Guarded []statefile.Name
	Home, View        statefile.Name // the real home, and where the run has its own
	SpaceDir          statefile.Name // in the store, out of the run's reach
	Doings            statefile.Name // there too, where the run's record is kept
	Runtime           statefile.Name // the space's
	Shared            statefile.Name // the lend directory, which the run can write
	Private           statefile.Name // the lender's own, out of the run's reach
}

// Ready is the lender's answer to its terms.
type Ready struct {
	Notices  []string
	GitTools statefile.Name // the run's GIT_EXEC_PATH, if git is lent
}

// Lent is what one launch lends, as its Record has it.
type Lent struct {
	PID     int             `json:"pid"` // of the supervisor
	Lends   []settings.Lend `json:"lends"`
	Project statefile.Name  `json:"project"`
	Remotes []string        `json:"remotes"`
}

// Words lists the lends for people.
func (l Lent) Words() string {
	var words []string
	for _, lend := range l.Lends {
		words = append(words, string(lend))
	}
	return strings.Join(words, ", ")
}

// Kind says what a Call asks for.
type Kind string

// What a borrower asks, then the tasks that it is sent on, then the end.
const (
	Connect Kind = "connect" // to Address; over ssh, Args is the service
	Sign    Kind = "sign"    // Data, for the git directory Dir
	Command Kind = "command" // Args, in Dir

	Git     Kind = "git"      // Args, in the space
	BareGit Kind = "bare git" // the same in Dir with Env, without hooks or the project's commands
	Open    Kind = "open"     // the file Args[0], as the run sees it

	Done Kind = "done"
)

// Call is one request. A program's input, output and errors come with it as files.
// Without them, a Connect or a Command only asks whether it is lent.
type Call struct {
	Kind      Kind
	Args, Env []statefile.Name
	Dir       statefile.Name
	Data      []byte
	Address   hostgit.Address
	Version2  bool // of git's protocol
	// Failed says that the borrower was told NotLent, tried by itself, and failed.
	Failed bool
	Result Result // with Done
}

// Result is how a call ended.
type Result struct {
	Exit      proc.Exit
	Problem   string // one line for the user
	NotLent   bool   // the borrower may try with what the space has
	Data, Log []byte // a signature, and what the signer said
}

// Failure is the result of a call that could not be carried out.
func Failure(format string, args ...any) Result {
	return Result{Exit: proc.Exit{Code: int(fault.CannotRun)}, Problem: fmt.Sprintf(format, args...)}
}

// ResultOf describes how a program ended, from the error of its Run.
func ResultOf(cmd *exec.Cmd, err error) Result {
	if cmd.ProcessState == nil {
		result := Failure("%v", err)
		if errors.Is(err, exec.ErrNotFound) {
			result.Exit.Code = int(fault.NoCommand)
		}
		return result
	}
	if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return Result{Exit: proc.Exit{Signal: status.Signal()}}
	}
	return Result{Exit: proc.Exit{Code: cmd.ProcessState.ExitCode()}}
}

// OK reports whether the call succeeded.
func (r Result) OK() bool { return r.Exit == proc.Exit{} }

// LendGitHint follows a failure of git in a launch that does not lend it.
const LendGitHint = "this space has none of your keys or logins. To let git use them, launch it with: --lend git"
