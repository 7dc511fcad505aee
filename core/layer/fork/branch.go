package fork

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer/fork/mirror"
	"example.com/quarters/core/layer/fork/state"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

// Branch brings the fork's commits to the real repository as a branch, with what it has not committed as a last commit. An
// empty name means the fork's. The project's repository comes first, and then each submodule in which the fork has worked.
func Branch(ctx context.Context, store space.Store, sp space.Space, name string) (done []Branched, err error) {
	f, l, release, err := openToChange(ctx, store, sp)
	if err != nil {
		return nil, err
	}
	defer release()
	name = cmp.Or(name, sp.Name)
	if err := f.checkBranchName(ctx, name); err != nil {
		return nil, err
	}
	all, err := f.prepareAll(ctx, name)
	defer closeAll(all)
	if err != nil {
		return nil, err
	}
	for _, b := range all {
		if err := f.checkFinished(b); err != nil {
			return nil, err
		}
	}
	all = slices.DeleteFunc(slices.Clone(all), func(b *bringing) bool { return b.repository.Path != "." && b.Tip == b.repository.Start })
	// No branch moves until all can.
	for _, b := range all {
		if err := f.checkMovable(ctx, b); err != nil {
			return nil, err
		}
		b.countDropped(ctx)
		if err := f.noteBrought(b); err != nil {
			return nil, err
		}
		if err := b.fetch(ctx); err != nil {
			return nil, err
		}
	}
	for _, b := range slices.Backward(all) {
		if err := runs.TellOfWrites(l, []string{string(b.repository.Real) + "/refs/heads/" + name}); err != nil {
			return nil, err
		}
		if err := f.move(ctx, b); err != nil {
			return nil, err
		}
		done = slices.Insert(done, 0, b.Branched)
	}
	return done, nil
}

func (f *opened) checkBranchName(ctx context.Context, name string) error {
	top := f.record.Top()
	switch {
	case top == nil:
		return fault.New(fault.Unsupported, "%s is no git repository, so it has no branches", f.name(".")).
			WithHint("bring the files with: quarters fork %s apply --all", f.space.Name)
	case !disk.Exists(string(top.Real) + "/HEAD"):
		return fault.New(fault.NotFound, "the repository of %q is no longer at %s", f.space.Name, top.Real).WithHint("move it back there")
	}
	git := mirror.Git{Host: f.store.Host, Dir: state.EmptyGitDir(f.space)}
	if spelled, _ := git.Ask(ctx, "check-ref-format", "--branch", name); spelled != name {
		return fault.New(fault.InvalidInput, "git allows no branch named %q", name).WithHint("choose a name such as fix-login")
	}
	return nil
}

// checkMovable refuses to take commits of the user's off a branch, or to move one from under a work tree.
func (f *opened) checkMovable(ctx context.Context, b *bringing) error {
	brought := b.repository.Branches[statefile.Name(b.Branch)]
	another := "name another with: quarters fork " + f.space.Name + " branch NAME"
	switch {
	case b.Tip == "":
		return fault.New(fault.NotFound, "%q has no commit and no file to make a branch of", f.space.Name).WithHint("let it do some work first")
	case b.Was == b.Tip:
		return nil
	case b.Was != "" && brought == nil:
		return fault.New(fault.Conflict, "%s has a branch %s already, which is not this fork's", b.Repository, b.Branch).WithHint("%s", another)
	case b.Was != "" && !slices.Contains(brought, b.Was) && !b.IsAncestor(ctx, b.Was, b.Tip):
		return fault.New(fault.Conflict, "you have committed on the branch %s, so it was left as it is", b.Branch).
			WithHint("have the fork run git fetch host and merge host/%s; or %s", b.Branch, another)
	}
	workTrees, err := b.Real.Ask(ctx, "worktree", "list", "--porcelain")
	if slices.Contains(strings.Split(workTrees, "\n"), "branch refs/heads/"+b.Branch) {
		return fault.New(fault.Conflict, "the branch %s is checked out, so it was left as it is", b.Branch).WithHint("switch to another first; or %s", another)
	}
	if b.isBeingReworked() {
		return fault.New(fault.Conflict, "you are rebasing or bisecting the branch %s, so it was left as it is", b.Branch).WithHint("finish that first; or %s", another)
	}
	return err
}

// isBeingReworked reports a real branch that a work tree has left for a while, and will come back to.
func (b *bringing) isBeingReworked() bool {
	common := string(b.repository.Real)
	linked, _ := filepath.Glob(pathtable.Escape(common) + "/worktrees/*") // the pattern is well formed
	for _, dir := range append(linked, common) {
		for _, file := range []string{"rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START"} {
			name, _ := disk.Read(dir+"/"+file, disk.LongestPath) // mostly there is none
			if strings.TrimPrefix(strings.TrimSpace(string(name)), "refs/heads/") == b.Branch {
				return true
			}
		}
	}
	return false
}

// countDropped counts what the real branch is about to lose. A commit that was only rebased is no loss, nor is the last one.
func (b *bringing) countDropped(ctx context.Context) {
	if b.Was == "" {
		return
	}
	dropped, _ := b.Ask(ctx, "rev-list", "--count", "--left-only", "--cherry-pick", "--invert-grep", "--extended-regexp", "--grep="+lastCommitPattern, b.Was+"..."+b.Tip)
	b.Dropped, _ = strconv.Atoi(dropped) // the branch's reflog has them in any case
}

// fetch gives the real repository the objects, each of which git checks.
func (b *bringing) fetch(ctx context.Context) error {
	const ref = "refs/quarters/tip"
	if b.Was == b.Tip {
		return nil
	}
	if _, err := b.Ask(ctx, "update-ref", "--no-deref", ref, b.Tip); err != nil {
		return err
	}
	_, err := b.Real.Run(ctx, mirror.Call{Env: []string{"GIT_ALLOW_PROTOCOL=file"}, Args: []string{
		"-c", "fetch.fsckObjects=true", "-c", "fetch.writeCommitGraph=false", "-c", "gc.auto=0", "-c", "maintenance.auto=false",
		"fetch", "--quiet", "--no-tags", "--no-prune", "--no-recurse-submodules", "--no-write-fetch-head", b.Dir, ref,
	}})
	return err
}

// move records the new commit first, so that the branch counts as the fork's own wherever a kill leaves it.
func (f *opened) move(ctx context.Context, b *bringing) error {
	r, name := b.repository, statefile.Name(b.Branch)
	if b.Was == b.Tip {
		return nil
	}
	if r.Branches == nil {
		r.Branches = map[statefile.Name][]string{}
	}
	r.Branches[name] = []string{b.Tip, b.Was}
	if err := f.record.Save(f.space); err != nil {
		return err
	}
	// With the old value given, git refuses if the user has committed just now.
	_, err := b.Real.Run(ctx, mirror.Call{
		Args: []string{"update-ref", "--create-reflog", "-m", "quarters fork " + f.space.Name + " branch", "refs/heads/" + b.Branch, b.Tip, b.Was},
		Env:  b.identity(),
	})
	if err != nil {
		return fault.New(fault.Conflict, "the branch %s was left as it is: %w", b.Branch, err).WithHint("try again, or name another")
	}
	b.Moved = true
	return nil
}

// identity has git write as the project's author.
func (b *bringing) identity() []string {
	name, email := cmp.Or(b.repository.Name, "Quarters"), cmp.Or(b.repository.Email, "quarters@localhost")
	return []string{"GIT_AUTHOR_NAME=" + name, "GIT_AUTHOR_EMAIL=" + email, "GIT_COMMITTER_NAME=" + name, "GIT_COMMITTER_EMAIL=" + email}
}
