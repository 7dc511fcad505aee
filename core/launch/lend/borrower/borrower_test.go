package borrower

import (
	"io"
	"os"
	"strings"
	"testing"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/launch/lend/wire"
	"example.com/quarters/core/space/spacetest"
	"example.com/quarters/platform/proc"
)

// answer stands in for the lender in one call.
type answer func(call wire.Call, files wire.Files, borrower *wire.Conn) wire.Result

// newBorrower has files for its input, its output and its errors, and a lender unless the answer is nil.
func newBorrower(t *testing.T, input string, lend answer) Borrower {
	dir := spacetest.New(t, spacetest.Files{"in": input, "out": "", "err": ""}).Home
	open := func(name string) *os.File {
		file, err := os.OpenFile(dir+"/"+name, os.O_RDWR, 0)
		spacetest.Must(t, err)
		t.Cleanup(func() { file.Close() })
		return file
	}
	if lend != nil {
		stop, err := wire.Listen(dir+"/"+wire.Socket, func(conn *wire.Conn) {
			var call wire.Call
			files, err := conn.Receive(&call)
			if err == nil {
				result := lend(call, files, conn)
				files.Close()
				err = conn.Send(wire.Call{Kind: wire.Done, Result: result})
			}
			if err != nil {
				t.Error(err)
			}
		})
		spacetest.Must(t, err)
		t.Cleanup(stop)
	}
	return Borrower{Dir: dir, Stdin: open("in"), Stdout: open("out"), Stderr: open("err")}
}

func TestALentCommandGetsOnlyPipesAndLeavesTheInputThatItDidNotRead(t *testing.T) {
	b := newBorrower(t, "first\nsecond\n", func(call wire.Call, files wire.Files, _ *wire.Conn) wire.Result {
		if len(files) == 0 {
			return wire.Result{} // it is lent
		}
		for _, file := range files {
			if !wire.IsPipe(file) {
				t.Error("the lender was handed a file")
			}
		}
		_, _ = io.CopyN(files[1], files[0], int64(len("first\n")))
		_, _ = files[2].WriteString(strings.Join(statefile.Paths(call.Args), "|"))
		return wire.Result{Exit: proc.Exit{Code: 3}}
	})
	if got := b.Act(wire.AsCommand, []string{"gh", "pr", "a b"}); got.Exit.Code != 3 {
		t.Errorf("got %+v", got)
	}
	spacetest.WantFiles(t, b.Dir, spacetest.Files{"out": "first\n", "err": "gh|pr|a b"})
	if rest, _ := io.ReadAll(b.Stdin); string(rest) != "second\n" {
		t.Errorf("the input goes on with %q", rest)
	}
}

func TestWhatIsNotLentRunsInTheSpaceAndIsExplainedOnlyIfItFails(t *testing.T) {
	notLent := func(call wire.Call, files wire.Files, _ *wire.Conn) wire.Result {
		if len(files) > 0 {
			t.Error("the lender was handed the input of what it does not lend")
		}
		if call.Failed {
			return wire.Failure("%s is not lent", call.Address)
		}
		return wire.Result{NotLent: true}
	}
	for _, c := range []struct {
		lend    answer
		script  string
		code    int
		problem string
	}{
		{notLent, "exit 0", 0, ""},
		{notLent, "exit 255", 255, "server:repo is not lent"},
		{nil, "exit 0", 0, ""},
		{nil, "exit 255", 255, wire.LendGitHint},
	} {
		own := func() (proc.Program, error) {
			return proc.Program{Name: proc.Shell, Args: []string{"sh", "-c", c.script}}, nil
		}
		got := newBorrower(t, "", c.lend).SSH([]string{"server", "git-upload-pack 'repo'"}, own)
		if got.Exit.Code != c.code || got.Problem != c.problem {
			t.Errorf("%s gave %+v, want %q", c.script, got, c.problem)
		}
	}
}

func TestASignatureGoesWhereGitExpectsIt(t *testing.T) {
	b := newBorrower(t, "piped", func(call wire.Call, _ wire.Files, _ *wire.Conn) wire.Result {
		return wire.Result{Data: append([]byte("signed "), call.Data...), Log: []byte("status")}
	})
	spacetest.Write(t, b.Dir, spacetest.Files{"payload": "in a file"})
	for _, args := range [][]string{{"gpg", "--status-fd=2", "-bsau", "key"}, {"ssh-keygen", "-Y", "sign", "-n", "git", b.Dir + "/payload"}} {
		if got := b.Act(wire.AsSigner, args); !got.OK() {
			t.Errorf("%s gave %+v", args[0], got)
		}
	}
	spacetest.WantFiles(t, b.Dir, spacetest.Files{"out": "signed piped", "err": "status", "payload.sig": "signed in a file"})
}

func TestWithoutItsLenderNothingIsSigned(t *testing.T) {
	b := newBorrower(t, "", nil)
	if got := b.Act(wire.AsSigner, []string{"ssh-keygen", "-Y", "sign", b.Dir + "/in"}); !strings.Contains(got.Problem, "has ended") {
		t.Errorf("got %+v", got)
	}
	if _, signed := spacetest.Read(t, b.Dir)["in.sig"]; signed {
		t.Error("there is a signature")
	}
}

func TestOnlyTheSSHThatGitStartsIsLent(t *testing.T) {
	byGit := hostenv.Env{"GIT_EXEC_PATH": "/git", "PATH": "/git:/bin"}
	fetch := []string{"-p", "22", "server", "git-upload-pack 'repo'"}
	if !IsGitsSSH(fetch, byGit) {
		t.Error("a fetch is not taken for git's")
	}
	if IsGitsSSH(fetch, hostenv.Env{"GIT_EXEC_PATH": "/git", "PATH": "/bin"}) || IsGitsSSH([]string{"server", "ls"}, byGit) || IsGitsSSH(nil, byGit) {
		t.Error("another use of ssh is taken for git's")
	}
}
