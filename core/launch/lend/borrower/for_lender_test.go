package borrower

import (
	"io"
	"os/exec"
	"strings"
	"testing"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/launch/lend/wire"
	"example.com/quarters/core/space/spacetest"
	"example.com/quarters/platform/proc/proctest"
)

// readInside has the borrower open a file, as the lender does. It returns nothing if the borrower cannot.
func readInside(t *testing.T, borrower *wire.Conn, path string) []byte {
	answer, far, err := wire.Pair()
	if err == nil {
		defer answer.Close()
		err = borrower.Send(wire.Call{Kind: wire.Open, Args: []statefile.Name{statefile.Name(path)}}, far)
		far.Close()
	}
	if err != nil {
		t.Error(err)
		return nil
	}
	files, err := answer.Receive(new(wire.Result))
	if err != nil {
		return nil
	}
	defer files.Close()
	text, _ := io.ReadAll(files[0])
	return text
}

func TestATaskHandsOverAFileAsTheRunSeesIt(t *testing.T) {
	b := newBorrower(t, "text", func(call wire.Call, _ wire.Files, borrower *wire.Conn) wire.Result {
		return wire.Result{Data: readInside(t, borrower, string(call.Dir))}
	})
	for name, want := range map[string]string{"in": "text", "missing": ""} {
		if got := b.ask(wire.Call{Dir: statefile.Name(b.Dir + "/" + name)}); !got.OK() || string(got.Data) != want {
			t.Errorf("%s gave %+v", name, got)
		}
	}
}

func TestALentCommandsGitHasTheUsersCommandsAndNoneOfTheProjects(t *testing.T) {
	proctest.Need(t, "git")
	home := spacetest.New(t, spacetest.Files{
		".gitconfig":        "[core]\neditor = mine\n[alias]\nown = status\n",
		"app/.git/HEAD":     "ref: refs/heads/main\n",
		"app/.git/objects/": "", "app/.git/refs/": "",
		"app/.git/config": `[core]
			editor = planted
			hooksPath = planted
			fsmonitor = planted
			sshCommand = planted
			abbrev = 9
			[alias] own = !planted
			[alias] other = !planted
			[diff "a"] textconv = planted
			[filter "a"] clean = planted
			[filter "a"] required
			[pager] log = planted`,
	}).Home
	t.Setenv("GIT_CONFIG_GLOBAL", home+"/.gitconfig")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	env, err := withoutCommands(home + "/app")
	spacetest.Must(t, err)
	for key, want := range map[string]string{
		"core.editor": "mine", "core.hooksPath": "/dev/null", "core.fsmonitor": "false", "core.sshCommand": "ssh", "core.abbrev": "9",
		"alias.own": "status", "alias.other": "", "diff.a.textconv": "cat", "filter.a.clean": "", "filter.a.required": "false", "pager.log": "",
	} {
		git := exec.Command("git", "-C", home+"/app", "config", key)
		git.Env = env
		if got, err := git.Output(); err != nil || strings.TrimSpace(string(got)) != want {
			t.Errorf("%s is %q, want %q: %v", key, got, want, err)
		}
	}
}
