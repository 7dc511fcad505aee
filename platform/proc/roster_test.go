package proc

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// With TEST_ROSTER set, this binary is a member that stays until its input ends.
func TestMain(m *testing.M) {
	roster := os.Getenv("TEST_ROSTER")
	if roster == "" {
		m.Run()
		return
	}
	leave, err := Enrol(roster)
	if err != nil {
		panic(err)
	}
	defer leave()
	Enrolled(roster) // a look at the roster must not take a member off it
	fmt.Println()
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func startMember(t *testing.T, roster string) *exec.Cmd {
	t.Helper()
	member := exec.Command(os.Args[0])
	member.Env = []string{"TEST_ROSTER=" + roster}
	input, _ := member.StdinPipe()
	output, _ := member.StdoutPipe()
	if err := member.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { input.Close(); _ = member.Wait() })
	if _, err := output.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	return member
}

func TestARosterListsItsLivingMembers(t *testing.T) {
	roster := t.TempDir() + "/roster"
	var want []int
	for i := range 6 {
		if member := startMember(t, roster); i == 2 {
			_ = member.Process.Kill()
			_ = member.Wait()
		} else {
			want = append(want, member.Process.Pid)
		}
	}
	slices.Sort(want)
	if got := Enrolled(roster); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestASignalSparesAReusedPID(t *testing.T) {
	member := startMember(t, t.TempDir()+"/roster")
	process, _ := Lookup(member.Process.Pid)
	earlier := process
	earlier.Started = process.Started.Add(-time.Second)
	if earlier.Signal(unix.SIGKILL) != nil || process.Signal(unix.SIGTERM) != nil {
		t.Fatal("cannot signal")
	}
	if err := member.Wait(); fmt.Sprint(err) != "signal: terminated" || process.Alive() {
		t.Errorf("it ended with %v", err)
	}
}
