package lender

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"syscall"

	"example.com/quarters/core/launch/lend/wire"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc"
)

// become is the line of a script that runs Quarters in a role.
func (l *lender) become(role wire.Role, args ...string) string {
	line := "exec"
	for _, word := range slices.Concat([]string{l.self, wire.Word, string(role)}, args) {
		line += " " + human.ShellWord(word)
	}
	return line + ` "$@"`
}

// writeScript forks nothing meanwhile: a child that had the file open would keep it from being run.
func writeScript(path, text string) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, []byte("#!"+proc.Shell+"\n"+text+"\n"), 0o700)
}

// standInForGit makes a directory for a host program's PATH. The git there hands the subcommands
// that match a shell pattern to handle, unless they match the exception, and is real for the rest.
func (l *lender) standInForGit(c *call, pattern, exception string, handle func(*call) wire.Result) (dir string, remove func(), err error) {
	name := strconv.FormatInt(l.calls.Add(1), 10)
	dir = string(l.Private) + "/" + name
	script := fmt.Sprintf("case $1 in %s) ;; %s) %s ;; esac\nexec %s \"$@\"", exception, pattern, l.become(wire.AsGit, dir), human.ShellWord(l.git))
	if err := cmp.Or(os.Mkdir(dir, 0o700), writeScript(dir+"/git", script)); err != nil {
		return "", nil, err
	}
	ctx, cancel := context.WithCancel(c.ctx)
	stop, err := wire.Listen(name+"/"+wire.Socket, func(conn *wire.Conn) {
		l.answer(ctx, conn, os.Getpid(), func(git *call) wire.Result {
			git.conn = c.conn // tasks go to the space
			return handle(git)
		})
	})
	if err != nil {
		cancel()
		return "", nil, err
	}
	return dir, func() { cancel(); stop(); _ = disk.RemoveTree(dir) }, nil // what is left goes with the launch
}
