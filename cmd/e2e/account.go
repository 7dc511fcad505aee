package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/lock"
)

// HostMark is in every setting and key of a marked account's own home.
const HostMark = "hostmark"

// MarkedAccount is a world whose home is that of a new passwd entry, and is full of marked
// settings. With a session it has a /run/user directory, as after a login under systemd.
func MarkedAccount(t *testing.T, session bool) *World {
	t.Helper()
	if os.Getuid() != 0 {
		t.Skip("only root can add an account; the run as root covers this")
	}
	Need(t, "useradd", "ssh-keygen")
	root := ShortTempDir(t)
	w := &World{T: t, Dir: root + "/work", Home: root + "/home"}
	name := filepath.Base(root)
	admin := func(args ...string) string {
		// useradd gives up if another is at work, and each package's tests are a process of their own.
		held, err := lock.Wait("/etc")
		Must(t, err)
		defer held.Release()
		output, err := exec.Command(args[0], args[1:]...).CombinedOutput()
		if err != nil {
			t.Fatalf("%q: %v\n%s", args, err, output)
		}
		return strings.TrimSpace(string(output))
	}
	// The password * matches nothing, yet unlike a locked one it lets sshd accept a key.
	admin("useradd", "--no-create-home", "--user-group", "--home-dir", w.Home, "--shell", "/bin/sh", "--password", "*", name)
	t.Cleanup(func() { admin("userdel", "--force", name) })
	uid, _ := strconv.Atoi(admin("id", "-u", name))
	gid, _ := strconv.Atoi(admin("id", "-g", name))
	w.User = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	runtimeDir := root + "/run"
	if session {
		runtimeDir = "/run/user/" + strconv.Itoa(uid)
		Must(t, os.MkdirAll("/run/user", 0o755))
	}
	Must(t, os.Chmod(root, 0o755))
	for _, dir := range []string{w.Dir, w.Home, runtimeDir} {
		Must(t, os.Mkdir(dir, 0o700))
		Must(t, os.Chown(dir, uid, gid))
	}
	t.Cleanup(func() { Must(t, disk.RemoveTree(runtimeDir)) })
	w.Env = append(worldEnv(w.Home, runtimeDir), "USER="+name)
	t.Cleanup(w.stopAll)
	w.Sh(strings.ReplaceAll(markedHome, "MARK", HostMark))
	return w
}

const markedHome = `cd; put() { mkdir -p "$(dirname "$1")"; printf "$2\n" >"$1"; }
put .ssh/config 'User MARK'; chmod 700 .ssh
ssh-keygen -qt ed25519 -N '' -C MARK -f .ssh/id_ed25519
put .ssh/known_hosts "known.invalid $(cat .ssh/id_ed25519.pub)"
put .gitconfig '[user]\nname = MARK\nemail = MARK@example.com'
put .gnupg/gpg.conf 'default-key MARK'; chmod 700 .gnupg
for rc in .profile .bashrc .zshenv .config/fish/config.fish; do put $rc 'echo MARK'; done
put .tmux.conf 'set -g @from MARK'
put .curlrc 'write-out = MARK'
put .npmrc 'init-author-name=MARK'
put .config/gh/config.yml 'editor: MARK'
put .config/pip/pip.conf '[global]\nclient-cert = MARK'
put .config/go/env 'GOPRIVATE=MARK'
put .vimrc 'set titlestring=MARK'
put .config/nvim/init.vim 'set titlestring=MARK'
put .m2/settings.xml '<settings><localRepository>'"$PWD"'/MARK</localRepository></settings>'
`
