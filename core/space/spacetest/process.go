package spacetest

import (
	"os/exec"
	"testing"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/space"
)

// Occupy leaves a shell running in a space with no supervisor, as a daemon would be, and
// returns its pid. The shell ends with the test.
func Occupy(t testing.TB, sp space.Space) int {
	t.Helper()
	shell := exec.Command("/bin/sh", "-c", "echo; read line")
	shell.Env = []string{hostenv.SpaceRootVar + "=" + sp.Root}
	input, err := shell.StdinPipe()
	Must(t, err)
	output, err := shell.StdoutPipe()
	Must(t, err)
	Must(t, shell.Start())
	_, err = output.Read(make([]byte, 1))
	ended := make(chan struct{})
	go func() { _ = shell.Wait(); close(ended) }()
	t.Cleanup(func() { input.Close(); <-ended })
	Must(t, err)
	return shell.Process.Pid
}
