package lender

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/hostgit"
	"example.com/quarters/core/launch/lend/push"
	"example.com/quarters/core/launch/lend/wire"
)

// connectHTTP runs git's own helper on the host, so that logins, proxies and certificates are just as
// there. That helper only speaks HTTP. For the objects it starts git, and that git runs in the space.
func (l *lender) connectHTTP(c *call, remote hostgit.Remote) wire.Result {
	var loggedIn atomic.Bool
	dir, remove, err := l.standInForGit(c, "send-pack|fetch-pack|http-push", "''", func(git *call) wire.Result {
		loggedIn.Store(true)
		switch args := statefile.Paths(git.Args); args[0] {
		case "send-pack":
			return l.pushHTTP(git, remote)
		case "fetch-pack":
			return git.gitInside(git.stdin(), git.stdout(), git.stderr(), args...)
		}
		return l.refuse("%s takes pushes only by WebDAV, which is not lent", remote.Name)
	})
	if err != nil {
		return wire.Failure("%v", err)
	}
	defer remove()
	// A helper that spoke another version than git would list no refs.
	version := hostgit.Setting{Key: "protocol.version", Value: "0"}
	if c.Version2 {
		version.Value = "2"
	}
	url, env := l.hostSetup(remote, version)
	helper := c.onHost(l.gitCore+"/git-remote-"+remote.Address.Scheme, url, url)
	helper.Env = append(env, "PATH="+dir+":"+l.gitCore+":"+os.Getenv("PATH"))
	helper.Stdout, helper.Stderr = c.stdout(), c.stderr()
	commands, err := helper.StdinPipe()
	if err != nil {
		return wire.Failure("%v", err)
	}
	refusals := make(chan wire.Result, 1)
	go func() {
		defer commands.Close()
		if refusal, refused := l.screenCommands(remote, c.stdin(), commands); refused {
			refusals <- refusal
		}
	}()
	result := wire.ResultOf(helper, helper.Run())
	const fatal = 128
	if len(refusals) > 0 {
		return <-refusals
	} else if result.Exit.Code == fatal && !loggedIn.Load() {
		result.Problem = "git failed on the host, where it cannot ask you anything. If it needs a login, put that in a credential helper there"
	}
	return result
}

// screenCommands hands on the helper's commands that fetch or push. Another would get any URL with the user's login.
func (l *lender) screenCommands(remote hostgit.Remote, fromGit io.Reader, toHelper io.Writer) (refusal wire.Result, refused bool) {
	for r := bufio.NewReaderSize(fromGit, 64<<10); ; {
		// Packets follow stateless-connect. If the helper still expects a command, a digit ends it.
		if next, _ := r.Peek(1); string(next) == "0" {
			_, _ = r.WriteTo(toHelper)
			return wire.Result{}, false
		}
		raw, err := r.ReadSlice('\n')
		if err != nil {
			return wire.Result{}, false
		}
		line := strings.TrimSuffix(string(raw), "\n")
		switch verb, _, _ := strings.Cut(line, " "); {
		case verb == "push", line == "list for-push":
			if refusal, refused := l.refusePushing(remote); refused {
				return refusal, true
			}
		case verb == "option", verb == "fetch":
		case !slices.Contains([]string{"", "capabilities", "list", "stateless-connect " + hostgit.UploadPack, "stateless-connect " + hostgit.UploadArchive}, line):
			return l.refuse("only fetches and pushes are lent for %s, and git asked for %.20q", remote.Name, verb), true
		}
		if _, err := toHelper.Write(raw); err != nil {
			return wire.Result{}, false
		}
	}
}

// pushHTTP is git send-pack for the helper. That writes a request, a second flush, and then its results as text.
func (l *lender) pushHTTP(c *call, remote hostgit.Remote) wire.Result {
	gitIn, toGit, inErr := os.Pipe()
	fromGit, gitOut, outErr := os.Pipe()
	ends := wire.Files{toGit, fromGit}
	defer ends.Close()
	if err := cmp.Or(inErr, outErr); err != nil {
		return wire.Failure("%v", err)
	}
	defer context.AfterFunc(c.ctx, ends.Close)()
	check := &pushCheck{lender: l, call: c, remote: remote}
	var result wire.Result
	var running sync.WaitGroup
	running.Go(func() { result = c.gitInside(gitIn, gitOut, c.stderr(), statefile.Paths(c.Args)...) })
	running.Go(func() {
		defer toGit.Close()
		check.listen(c.stdin(), toGit)
	})
	toHelper, request := c.stdout(), push.Unwrap(fromGit)
	answered := check.pass(request, toGit, push.Wrap(toHelper))
	_, _ = io.Copy(io.Discard, request)
	if check.sent.Load() != nil {
		_, _ = io.WriteString(toHelper, push.Flush)
	}
	if answered {
		_, _ = io.Copy(io.Discard, push.Unwrap(fromGit))
	}
	// The last flush is the lender's own, so that no second request can follow the one that was judged.
	_, _ = io.Copy(toHelper, io.MultiReader(strings.NewReader(push.Flush), fromGit))
	running.Wait()
	return check.conclude(result)
}
