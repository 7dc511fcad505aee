package sshadapter

import (
	"os"
	"os/exec"
	"syscall"
	"time"

	"example.com/quarters/assets"
	"example.com/quarters/core/fault"
	"example.com/quarters/platform/lock"
	"example.com/quarters/platform/proc"
)

// startAgent makes sure that the space's agent runs, unless the caller uses another.
func (a adapter) startAgent() error {
	socket := a.runtime + "/" + assets.SSHAgentSocket
	if a.env["SSH_AUTH_SOCK"] != socket || proc.Listening(socket) {
		return nil
	}
	program, err := a.real("ssh-agent")
	if err != nil {
		return err
	}
	held, err := lock.Wait(a.runtime + "/" + assets.BinDir)
	if err != nil {
		return err
	}
	defer held.Release()
	if proc.Listening(socket) {
		return nil
	}
	_ = os.Remove(socket) // left by an agent that was killed
	// Without -D the agent would listen and then fork, and its socket would name a process that is gone.
	agent := exec.Command(program, "-D", "-a", socket)
	agent.Dir, agent.SysProcAttr = "/", &syscall.SysProcAttr{Setsid: true}
	// Nil entries close the caller's other files in the agent, which would hold their pipes open.
	agent.ExtraFiles = make([]*os.File, highestDescriptor())
	if err := agent.Start(); err != nil {
		return err
	}
	for deadline := time.Now().Add(10 * time.Second); !proc.Listening(socket); time.Sleep(time.Millisecond) {
		if _, running := proc.Lookup(agent.Process.Pid); !running || time.Now().After(deadline) {
			_ = agent.Process.Kill()
			return fault.New(fault.System, "the space's ssh-agent did not start").WithHint("see why with: ssh-agent -D -a %s", socket)
		}
	}
	return nil
}

func highestDescriptor() (highest int) {
	for _, fd := range proc.Descriptors() {
		highest = max(highest, fd)
	}
	return highest
}
