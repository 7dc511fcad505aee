package e2e

import (
	"fmt"
	"net"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// StartSSHD serves the world's own account on loopback, and logs each key that is offered.
func StartSSHD(t *testing.T, w *World) (port int) {
	t.Helper()
	Need(t, "sshd")
	path, _ := exec.LookPath("sshd")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	port = listener.Addr().(*net.TCPAddr).Port
	Must(t, listener.Close())
	w.Sh(fmt.Sprintf(`ssh-keygen -qt ed25519 -N '' -f server-key; cp ~/.ssh/id_ed25519.pub authorized; : >~/.profile
		printf '%%s\n' 'ListenAddress 127.0.0.1:%d' "HostKey $PWD/server-key" "AuthorizedKeysFile $PWD/authorized" \
			'StrictModes no' 'PidFile none' 'LogLevel DEBUG2' 'AuthenticationMethods publickey' 'Subsystem sftp internal-sftp' >sshd_config`, port))
	server := w.Command(path, "-D", "-f", w.Dir+"/sshd_config", "-E", w.Dir+"/sshd.log")
	Must(t, server.Start())
	t.Cleanup(func() { _ = server.Process.Signal(syscall.SIGTERM); _ = server.Wait() })
	Eventually(t, "sshd to listen", func() bool { return strings.Contains(w.Sh(`cat sshd.log || :`), "Server listening") })
	return port
}
