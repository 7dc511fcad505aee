package holders

import (
	"bufio"
	"crypto/sha1"
	"encoding/base32"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/quarters/assets"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc"
)

// IsHelper reports whether a process is one that its tool starts again when it is needed.
func IsHelper(process proc.Process) bool {
	return process.Command == "ssh-agent" || slices.Contains(assets.GnuPGDaemons, process.Command)
}

// controlSocket reads the title of an ssh that ControlPersist keeps. That title has overwritten its environment.
func controlSocket(title string) (path string, ok bool) {
	path, isSSH := strings.CutPrefix(title, "ssh: ")
	path, isMaster := strings.CutSuffix(path, " [mux]")
	return path, isSSH && isMaster
}

// connectionsOf lists the ssh connections whose control sockets are in a space, or in its runtime directories.
func (c Census) connectionsOf(sp space.Space) (pids []int) {
	for pid, socket := range c.connections {
		holdsSocket := func(dir string) bool { return disk.Within(socket, dir) }
		if holdsSocket(sp.Root) || slices.ContainsFunc(c.runtimeDirs[sp.Key()], holdsSocket) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// servers lists who listens on a space's sockets. Agents make themselves
// unreadable in /proc, so their sockets are the only sign of them.
func servers(sp space.Space, runtimeDir string) (pids []int) {
	uid := strconv.Itoa(os.Getuid())
	tmux := runtimeDir + "/" + assets.TmuxDir + "/tmux-" + uid + "/default"
	for _, socket := range []string{runtimeDir + "/" + assets.SSHAgentSocket, tmux} {
		if !isSocket(socket) {
			continue
		}
		if pid, ok := proc.SocketOwner(socket); ok {
			pids = append(pids, pid)
		}
	}
	// The links are not followed: outside a launch's mounts, some lead to the host's own .gnupg.
	dirs := []string{sp.Home() + "/.gnupg"}
	entries, _ := os.ReadDir(runtimeDir)
	for _, entry := range entries {
		if link := runtimeDir + "/" + entry.Name(); strings.HasPrefix(entry.Name(), assets.GnuPGLink) {
			dirs = append(dirs, GnuPGSocketDir(link))
		}
	}
	for _, dir := range dirs {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() {
			pids = append(pids, gnupgServers(dir, runtimeDir)...)
		}
	}
	return pids
}

// A link in a socket's place may lead to a server of the host.
func isSocket(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().Type() == fs.ModeSocket
}

// GnuPGSocketDir is where GnuPG keeps the sockets for a home, if there is a /run/user.
func GnuPGSocketDir(home string) string {
	sum := sha1.Sum([]byte(home))
	name := base32.NewEncoding("ybndrfg8ejkmcpqxot1uwisza345h769").EncodeToString(sum[:15])
	return fmt.Sprintf("/run/user/%d/gnupg/d.%s", os.Getuid(), name)
}

func gnupgServers(dir, runtimeDir string) (pids []int) {
	// The path of a space's home may be too long for a socket address, unlike the link to it.
	short := runtimeDir + "/" + assets.GnuPGLink
	if target, _ := os.Readlink(short); target == dir {
		dir = short
	}
	for _, daemon := range assets.GnuPGDaemons {
		if socket := filepath.Join(dir, "S."+daemon); isSocket(socket) {
			// A forwarded socket answers with a pid of another machine.
			if process, ok := proc.Lookup(askPID(socket)); ok && process.Command == daemon {
				pids = append(pids, process.PID)
			}
		}
	}
	return pids
}

// askPID asks in the Assuan protocol. These servers fork after they listen, so the kernel names one that is gone.
func askPID(socket string) (pid int) {
	conn, err := proc.Dial(socket)
	if err != nil {
		return 0
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(time.Second))
	for lines := bufio.NewScanner(conn); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "OK") {
			fmt.Fprintln(conn, "GETINFO pid")
		} else if !strings.HasPrefix(lines.Text(), "#") {
			pid, _ = strconv.Atoi(strings.TrimPrefix(lines.Text(), "D "))
			break
		}
	}
	return pid
}
