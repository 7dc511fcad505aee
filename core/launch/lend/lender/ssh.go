package lender

import (
	"cmp"
	"io"
	"os"
	"os/exec"
	"strings"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/hostgit"
	"example.com/quarters/core/launch/lend/push"
	"example.com/quarters/core/launch/lend/wire"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/proc"
)

// connect joins git in the space to one of the project's remotes.
func (l *lender) connect(c *call) wire.Result {
	remote, found := l.project.Remotes.Find(c.Address)
	_, known := l.project.All.Find(c.Address)
	switch {
	case l.gitCore == "":
		return l.notLent(c, "%s", wire.LendGitHint)
	case !found && known:
		return l.notLent(c, "%s is not lent: it became a remote during a run. If you trust it, run on the host: git config --global --add %s %s",
			c.Address, hostgit.ConfirmKey, human.ShellWord(c.Address.String()))
	case !found:
		return l.notLent(c, "%s is not lent: it was no remote of the project at launch", c.Address)
	case c.files == nil:
		return wire.Result{}
	case remote.Address.Scheme != hostgit.SSH:
		return l.connectHTTP(c, remote)
	}
	switch service := strings.Join(statefile.Paths(c.Args), " "); service {
	case hostgit.UploadPack, hostgit.UploadArchive:
		ssh := sshTo(c, remote, service)
		// The data goes straight between git and ssh.
		ssh.Stdin, ssh.Stdout = c.stdin(), c.stdout()
		return explainSSH(wire.ResultOf(ssh, ssh.Run()))
	case hostgit.ReceivePack:
		if refusal, refused := l.refusePushing(remote); refused {
			return refusal
		}
		return l.pushSSH(c, remote)
	}
	return wire.Failure("git has no such service")
}

// sshCommand is the host's ssh, as git would choose it, for a shell to read. It starts
// no master connection: that would be a new socket with the user's login behind it.
func sshCommand(remote hostgit.Remote) string {
	chosen := cmp.Or(os.Getenv("GIT_SSH_COMMAND"), remote.Config.Get(hostgit.SSHCommand), human.ShellWord(cmp.Or(os.Getenv("GIT_SSH"), "ssh")))
	return chosen + " -o ControlMaster=no"
}

func sshTo(c *call, remote hostgit.Remote, service string) *exec.Cmd {
	args, env := remote.Address.SSHArgs(service), os.Environ()
	if c.Version2 && service == hostgit.UploadPack {
		args, env = append([]string{"-o", "SendEnv=GIT_PROTOCOL"}, args...), append(env, "GIT_PROTOCOL=version=2")
	}
	ssh := c.onHost(proc.Shell, append([]string{"-c", sshCommand(remote) + ` "$@"`, "ssh"}, args...)...)
	ssh.Env, ssh.Stderr = env, c.stderr()
	return ssh
}

func explainSSH(result wire.Result) wire.Result {
	const ownFailure = 255
	if result.Exit.Code == ownFailure {
		result.Problem = "ssh failed on the host, where it cannot ask you anything. If the key has a passphrase, run ssh-add there; if the server is new, connect once"
	}
	return result
}

func (l *lender) pushSSH(c *call, remote hostgit.Remote) wire.Result {
	ssh := sshTo(c, remote, hostgit.ReceivePack)
	toServer, inErr := ssh.StdinPipe()
	fromServer, outErr := ssh.StdoutPipe()
	if err := cmp.Or(inErr, outErr, ssh.Start()); err != nil {
		return wire.ResultOf(ssh, err)
	}
	// If ssh fails, git sends nothing until it has heard so.
	check := &pushCheck{lender: l, call: c, remote: remote}
	go func() {
		defer toServer.Close()
		check.pass(c.stdin(), c.stdout(), toServer)
		if check.sent.Load() == nil {
			_, _ = io.WriteString(toServer, push.Flush) // an empty push, which the server takes quietly
		}
	}()
	check.listen(fromServer, c.stdout())
	fromServer.Close()
	return check.conclude(explainSSH(wire.ResultOf(ssh, ssh.Wait())))
}
