package borrower

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/launch/lend/wire"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/proc"
)

// sign stands in for gpg, gpgsm or ssh-keygen. What is no signing, such as a check, is left to that program.
func (b Borrower) sign(program string, args []string) wire.Result {
	bySSH := len(args) > 2 && args[0] == "-Y" && args[1] == "sign"
	if !bySSH && !slices.Contains(args, "-bsau") {
		return wire.Failure("%v", proc.Program{Name: program, Args: append([]string{program}, args...), Env: os.Environ()}.Exec())
	}
	call := wire.Call{Kind: wire.Sign, Dir: statefile.Name(askGit("rev-parse", "--absolute-git-dir"))}
	var err error
	if file := args[len(args)-1]; bySSH {
		call.Data, err = os.ReadFile(file)
	} else {
		call.Data, err = io.ReadAll(b.Stdin)
	}
	if err != nil {
		return wire.Failure("%v", err)
	}
	result := b.ask(call)
	switch {
	case !result.OK() && !bySSH:
		tellPastGit(result.Problem)
	case !result.OK():
	case bySSH:
		err = os.WriteFile(args[len(args)-1]+".sig", result.Data, 0o600)
	default:
		_, logErr := b.Stderr.Write(result.Log)
		_, err = b.Stdout.Write(result.Data)
		err = cmp.Or(err, logErr)
	}
	if err != nil {
		return wire.Failure("%v", err)
	}
	return result
}

// tellPastGit writes to git's own errors where the system allows it, since an older git drops all that gpg says.
func tellPastGit(problem string) {
	if errs, err := os.OpenFile(fmt.Sprintf("/proc/%d/fd/2", os.Getppid()), os.O_WRONLY|os.O_APPEND|unix.O_NONBLOCK|unix.O_NOCTTY, 0); err == nil {
		defer errs.Close()
		fmt.Fprintln(errs, "quarters:", human.Visible(problem))
	}
}
