package wire

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"os/exec"
	"reflect"
	"syscall"
	"testing"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/space/spacetest"
	"example.com/quarters/platform/proc"
)

func connected(t *testing.T) (near *Conn, far *os.File) {
	t.Helper()
	near, far, err := Pair()
	spacetest.Must(t, err)
	t.Cleanup(func() { near.Close(); far.Close() })
	return near, far
}

func TestACallArrivesWholeWithItsFiles(t *testing.T) {
	sender, far := connected(t)
	receiver, err := Adopt(far)
	spacetest.Must(t, err)
	defer receiver.Close()
	r, w, err := os.Pipe()
	spacetest.Must(t, err)
	defer r.Close()

	// The data is more than a socket holds, and the arguments are not all text.
	sent := Call{Kind: Command, Args: []statefile.Name{"", "caf\xe9", `"quoted"`, "a\nb"}, Dir: "/\xff", Data: make([]byte, 1<<20)}
	go func() {
		defer w.Close()
		if err := errors.Join(sender.Send(sent, w), sender.Send(Call{Kind: Done})); err != nil {
			t.Error(err)
		}
	}()
	var first, second Call
	files, err := receiver.Receive(&first)
	if err != nil || len(files) != 1 || !reflect.DeepEqual(first, sent) {
		t.Fatalf("got %q in %q with %d bytes and %d files, %v", first.Args, first.Dir, len(first.Data), len(files), err)
	}
	if more, err := receiver.Receive(&second); err != nil || len(more) > 0 || second.Kind != Done {
		t.Errorf("then came %+v with %d files, %v", second, len(more), err)
	}
	_, err = files[0].WriteString("through")
	spacetest.Must(t, err)
	files.Close()
	if got, _ := io.ReadAll(r); string(got) != "through" {
		t.Errorf("the pipe gave %q", got)
	}
}

func TestABadMessageIsAnErrorAndLeavesNoFileOpen(t *testing.T) {
	framed := func(size int, body string) []byte {
		return append(binary.BigEndian.AppendUint32(nil, uint32(size)), body...)
	}
	for name, message := range map[string][]byte{
		"half a header": {0, 0}, "half a body": framed(9, "{}"), "too long": framed(1<<31-1, "{}"),
		"not JSON": framed(2, "{]"), "another type": framed(10, `{"Kind":1}`),
	} {
		receiver, far := connected(t)
		r, w, err := os.Pipe()
		spacetest.Must(t, err)
		spacetest.Must(t, syscall.Sendmsg(int(far.Fd()), message, syscall.UnixRights(int(w.Fd())), nil, 0))
		Files{w, far}.Close()
		if _, err := receiver.Receive(new(Call)); err == nil {
			t.Fatalf("%s: it was accepted", name)
		}
		_, err = io.ReadAll(r) // which ends only when the receiver has closed its copy too
		spacetest.Must(t, errors.Join(err, r.Close()))
	}
}

func TestOnlyPipesAndSocketsCountAsPipes(t *testing.T) {
	_, socket := connected(t)
	r, w, err := os.Pipe()
	spacetest.Must(t, err)
	defer Files{r, w}.Close()
	if !IsPipe(socket) || !IsPipe(r) || !IsPipe(w) {
		t.Error("a pipe or a socket is refused")
	}
	for _, path := range []string{os.DevNull, t.TempDir(), "wire_test.go"} {
		file, err := os.Open(path)
		spacetest.Must(t, err)
		if IsPipe(file) {
			t.Errorf("%s passes for a pipe", path)
		}
		if _, err := Adopt(file); err == nil {
			t.Errorf("%s passes for a socket", path)
		}
	}
}

func TestAResultSaysHowAProgramEnded(t *testing.T) {
	for want, args := range map[proc.Exit][]string{
		{}:                           {proc.Shell, "-c", ":"},
		{Code: 3}:                    {proc.Shell, "-c", "exit 3"},
		{Signal: syscall.SIGKILL}:    {proc.Shell, "-c", "kill -9 $$"},
		{Code: int(fault.NoCommand)}: {"no-such-program"},
		{Code: int(fault.CannotRun)}: {os.DevNull},
	} {
		cmd := exec.Command(args[0], args[1:]...)
		got, started := ResultOf(cmd, cmd.Run()), args[0] == proc.Shell
		if got.Exit != want || got.OK() != (want == proc.Exit{}) || started != (got.Problem == "") {
			t.Errorf("%q gave %+v, want %+v", args, got, want)
		}
	}
}
