package lender

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/secret"
	"example.com/quarters/core/launch/lend/wire"
	"example.com/quarters/platform/disk"
)

// runCommand runs a lent command in the project. Any git that it starts runs in the space instead:
// no option could make git safe on the host in a repository that the run can write.
func (l *lender) runCommand(c *call) wire.Result {
	args := statefile.Paths(c.Args)
	if !slices.ContainsFunc(l.Lends, func(lend settings.Lend) bool { return startsWith(args, lend.Command()) }) {
		return l.notLent(c, "%q is not lent, so it ran without your logins", strings.Join(args[:min(len(args), 3)], " "))
	}
	if c.files == nil {
		return wire.Result{}
	}
	dir, err := filepath.EvalSymlinks(string(l.toHost(c.Dir)))
	if err != nil || !disk.Within(dir, l.workTree()) {
		dir = l.workTree()
	}
	view := runView{guarded: statefile.Paths(l.Guarded), open: func(path string) *os.File { return c.openInside(l.toRun(statefile.Name(path))) }}
	if name, found := view.firstUnreadable(args[1:], dir, os.Getenv("HOME")); found {
		return l.refuse("%s was not run: it names %s, which the space cannot read as the host has it", args[0], name)
	}
	// A login that git hands out must stay on the host.
	standIn, remove, err := l.standInForGit(c, "*", "credential*", l.gitForCommand)
	if err != nil {
		return wire.Failure("%v", err)
	}
	defer remove()
	cmd := c.onHost(args[0], args[1:]...)
	// A git that is run by its full path finds no repository.
	cmd.Env = append(os.Environ(), "PWD="+dir, "PATH="+standIn+":"+os.Getenv("PATH"), "GIT_DIR="+standIn+"/use-the-git-on-PATH")
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, c.stdin(), c.stdout(), c.stderr()
	ended := l.recorder.began(args)
	result := wire.ResultOf(cmd, cmd.Run())
	ended(result)
	return result
}

func startsWith(args, words []string) bool {
	return len(words) > 0 && len(args) >= len(words) && slices.Equal(args[:len(words)], words)
}

func (l *lender) gitForCommand(c *call) wire.Result {
	for _, text := range slices.Concat(c.Args, c.Env) {
		if secret.Holds(".profile", []byte(text)) {
			return l.refuse("a lent command's git runs in the space, and this one was given a secret")
		}
	}
	result, returned := c.inSpace(wire.Call{Kind: wire.BareGit, Args: c.Args, Dir: l.toRun(c.Dir), Env: c.Env}, c.files...)
	returned.Close()
	return result
}

// openInside returns a file as the run sees it, or nil.
func (c *call) openInside(path statefile.Name) *os.File {
	_, files := c.inSpace(wire.Call{Kind: wire.Open, Args: []statefile.Name{path}})
	if len(files) != 1 {
		files.Close()
		return nil
	}
	return files[0]
}
