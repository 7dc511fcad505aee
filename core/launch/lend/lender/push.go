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

// pushCheck stands between git and a server for one push.
type pushCheck struct {
	*lender
	call    *call
	remote  hostgit.Remote
	sent    atomic.Pointer[[]push.Push]
	refusal atomic.Pointer[wire.Result] // of a request that could not be read
}

// pass hands a request on if it is allowed, and else answers it. It reports whether git awaits an answer.
func (p *pushCheck) pass(fromGit io.Reader, toGit, toServer io.Writer) (answered bool) {
	req, err := push.Read(fromGit)
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
		p.refusal.Store(new(p.refuse("the push to %s was not sent: %v", p.remote.Name, err)))
	}
	if len(req.Updates) == 0 {
		return false
	}
	pushes, allowed := push.Judge{
		Remote: p.remote.Name, All: p.lends(settings.LendGitAll), List: p.list, OnlyAdds: p.onlyAdds, OwnTip: p.ownBranches().Tip,
	}.Decide(req)
	if allowed {
		p.sent.Store(&pushes)
		_, _ = io.Copy(toServer, io.MultiReader(bytes.NewReader(req.Raw), fromGit)) // the server reports a push that is cut short
		return true
	}
	p.account.pushed(pushes)
	p.recorder.pushed(pushes)
	// git reads the answer only when it has written its objects.
	go func() { _, _ = toGit.Write(req.Rejection(pushes)) }()
	_, _ = io.Copy(io.Discard, fromGit)
	return true
}

// listen hands on all that the server says, and notes what became of the push.
func (p *pushCheck) listen(fromServer io.Reader, toGit io.Writer) {
	verdicts := push.Verdicts(io.TeeReader(fromServer, toGit))
	sent := p.sent.Load()
	if sent == nil {
		return
	}
	pushes := slices.Clone(*sent)
	for i, p := range pushes {
		pushes[i].Outcome = cmp.Or(verdicts[p.Ref], push.Unanswered)
	}
	p.account.pushed(pushes)
	p.recorder.pushed(pushes)
	if err := p.ownBranches().Note(pushes); err != nil {
		p.account.add("Could not note which branches this space created, so it may be refused to rewrite them: %v", err)
	}
}

func (p *pushCheck) ownBranches() push.OwnBranches {
	return push.OwnBranchesOf(string(p.SpaceDir), p.remote.Address)
}

func (p *pushCheck) conclude(result wire.Result) wire.Result {
	return *cmp.Or(p.refusal.Load(), &result)
}

func (p *pushCheck) list(patterns ...string) (string, error) {
	url, env := p.hostSetup(p.remote)
	git := p.call.onHost(p.git, append([]string{"ls-remote", "--symref", "--", url}, patterns...)...)
	git.Env, git.Stderr = env, p.call.stderr()
	listing, err := git.Output()
	return string(listing), err
}

// onlyAdds has the space send the commits between an update's two ends. Whatever goes wrong there, the answer is no.
func (p *pushCheck) onlyAdds(update push.Update) bool {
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
		p.call.gitInside(none, toIDs, null, "--no-replace-objects", "rev-list", "--topo-order", "--ancestry-path", update.Old+".."+update.New)
	})
	running.Go(func() { p.call.gitInside(ids, toCommits, null, "--no-replace-objects", "cat-file", "--batch") })
	defer context.AfterFunc(p.call.ctx, func() { commits.Close() })()
	return push.Descends(update, commits)
}
