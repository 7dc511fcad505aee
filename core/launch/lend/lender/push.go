package lender

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/home/hostgit"
	"example.com/quarters/core/launch/lend/push"
	"example.com/quarters/core/launch/lend/wire"
)

func (l *lender) refusePushing(remote hostgit.Remote) (refusal wire.Result, refused bool) {
	switch {
	case !l.lendsPushes():
		return l.refuse("git:read lends no push to %s. For that, launch with: --lend git", remote.Name), true
	case !remote.Push:
		return l.refuse("%s is lent only for fetching at this address, as its pushes go to another", remote.Name), true
	}
	return wire.Result{}, false
}

// pushGuard stands between git and a server for one push.
type pushGuard struct {
	*lender
	call    *call
	remote  hostgit.Remote
	sent    atomic.Pointer[[]push.Push]
	refusal atomic.Pointer[wire.Result] // of a request that could not be read
}

// pass hands a request on if it is allowed, and else answers it. It reports whether git awaits an answer.
func (g *pushGuard) pass(fromGit io.Reader, toGit, toServer io.Writer) (answered bool) {
	req, err := push.Read(fromGit)
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
		g.refusal.Store(new(g.refuse("the push to %s was not sent: %v", g.remote.Name, err)))
	}
	if len(req.Updates) == 0 {
		return false
	}
	pushes, allowed := push.Judge{
		Remote: g.remote.Name, All: g.lends(settings.LendGitAll), List: g.list, OnlyAdds: g.onlyAdds, OwnTip: g.ownBranches().Tip,
	}.Decide(req)
	if allowed {
		g.sent.Store(&pushes)
		_, _ = io.Copy(toServer, io.MultiReader(bytes.NewReader(req.Raw), fromGit)) // the server reports a push that is cut short
		return true
	}
	g.account.pushed(pushes)
	// git reads the answer only when it has written its objects.
	go func() { _, _ = toGit.Write(req.Rejection(pushes)) }()
	_, _ = io.Copy(io.Discard, fromGit)
	return true
}

// listen hands on all that the server says, and notes what became of the push.
func (g *pushGuard) listen(fromServer io.Reader, toGit io.Writer) {
	verdicts := push.Verdicts(io.TeeReader(fromServer, toGit))
	sent := g.sent.Load()
	if sent == nil {
		return
	}
	pushes := slices.Clone(*sent)
	for i, p := range pushes {
		pushes[i].Outcome = cmp.Or(verdicts[p.Ref], push.Unanswered)
	}
	g.account.pushed(pushes)
	if err := g.ownBranches().Note(pushes); err != nil {
		g.account.add("Could not note which branches this space created, so it may be refused to rewrite them: %v", err)
	}
}

func (g *pushGuard) ownBranches() push.OwnBranches {
	return push.OwnBranchesOf(string(g.SpaceDir), g.remote.Address)
}

func (g *pushGuard) conclude(result wire.Result) wire.Result {
	return *cmp.Or(g.refusal.Load(), &result)
}

func (g *pushGuard) list(patterns ...string) (string, error) {
	url, env := g.hostSetup(g.remote)
	git := g.call.onHost(g.git, append([]string{"ls-remote", "--symref", "--", url}, patterns...)...)
	git.Env, git.Stderr = env, g.call.stderr()
	listing, err := git.Output()
	return string(listing), err
}

// onlyAdds has the space send the commits between an update's two ends. Whatever goes wrong there, the answer is no.
func (g *pushGuard) onlyAdds(update push.Update) bool {
	null, nullErr := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	none, noneErr := os.Open(os.DevNull)
	ids, toIDs, idsErr := os.Pipe()
	commits, toCommits, commitsErr := os.Pipe()
	defer wire.Files{null, none, ids, toIDs, commits, toCommits}.Close()
	if cmp.Or(nullErr, noneErr, idsErr, commitsErr) != nil {
		return false
	}
	var running sync.WaitGroup
	defer running.Wait()
	defer commits.Close()
	running.Go(func() {
		g.call.gitInside(none, toIDs, null, "--no-replace-objects", "rev-list", "--topo-order", "--ancestry-path", update.Old+".."+update.New)
	})
	running.Go(func() { g.call.gitInside(ids, toCommits, null, "--no-replace-objects", "cat-file", "--batch") })
	defer context.AfterFunc(g.call.ctx, func() { commits.Close() })()
	return push.Descends(update, commits)
}
