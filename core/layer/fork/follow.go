package fork

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer/fork/mirror"
	"example.com/quarters/core/layer/fork/replica"
	"example.com/quarters/core/layer/fork/state"
	"example.com/quarters/platform/work"
)

// Once a fork has rebased on or merged newer commits of the user's, those are no change of the fork's, and no edit of
// the user's that could conflict. So each repository has a shared commit, at first the one that it started at, and the
// base moves along with that. If the fork drops the commits again, as by aborting a rebase, the base moves back.

// followCommits brings the record up to date if either side has checked out something else since it was written.
func (f *opened) followCommits(ctx context.Context) error {
	seen, shared := f.record.Seen, map[statefile.Name]string{}
	seen.Heads = map[statefile.Name]string{}
	for _, r := range f.record.Repositories {
		seen.Heads[r.Path], shared[r.Path] = mirror.Heads(f.space, r), f.record.CurrentBase().CommitOf(r)
		if seen.Heads[r.Path] == f.record.Seen.Heads[r.Path] {
			continue
		}
		// The files of a submodule that is wrecked or gone are still compared.
		if commit, err := f.lookAt(ctx, r, f.pinnedCommit(ctx, r, shared), &seen); err == nil {
			shared[r.Path] = commit
		} else if r.Path == "." {
			return err
		}
	}
	if maps.Equal(seen.Heads, f.record.Seen.Heads) {
		return nil
	}
	if err := f.rebase(ctx, shared); err != nil {
		return err
	}
	f.record.Seen = seen
	_ = f.record.Save(f.space) // on a full disk, the next command finds the same again
	return nil
}

// lookAt finds a repository's shared commit. For the project's own, it also notes what a list shows.
func (f *opened) lookAt(ctx context.Context, r state.Repository, pinned string, seen *state.Seen) (shared string, err error) {
	m, err := mirror.Open(ctx, f.store, f.space, r)
	if err != nil {
		return "", err
	}
	defer m.Close()
	branch := work.Start(func() string {
		name, _ := m.Ask(ctx, "symbolic-ref", "--quiet", "--short", "HEAD") // it fails for a HEAD that is on none
		return name
	})
	defer branch()
	l, err := readLineage(ctx, m, r)
	switch {
	case err != nil:
		return "", err
	case pinned != "" && l.head == pinned:
		return pinned, nil
	}
	if shared, err = f.sharedCommit(ctx, l); err != nil {
		return "", err
	}
	shared = f.mergedLastCommit(ctx, l, shared)
	if r.Path != "." {
		return shared, nil
	}
	var commitsErr, addedErr error
	seen.Parted = l.partedAt(ctx)
	seen.Branch = statefile.Name(branch())
	seen.Commits, commitsErr = l.describe(ctx, shared)
	seen.Added, addedErr = l.addedFiles(ctx)
	return shared, errors.Join(commitsErr, addedErr)
}

// pinnedCommit is the one that the user's newer commits name for a submodule, if any. That is the user's choice, even if it is an older one.
func (f *opened) pinnedCommit(ctx context.Context, module state.Repository, shared map[statefile.Name]string) string {
	around := statefile.Name(f.workTreeOf(pathtable.Parent(string(module.Path))))
	for _, outer := range f.record.Repositories {
		if module.Path != "." && outer.Path == around && shared[around] != outer.Start {
			path := strings.TrimPrefix(string(module.Path), string(around)+"/")
			files, _ := f.realGit(outer).Files(ctx, shared[around], []string{path}) // without them, it is judged like any repository
			return files[path].ID
		}
	}
	return ""
}

// sharedCommit is the latest of the user's on which the fork's work stands, or of those that the user has checked out too.
// It is never older than the start, so a fork that drops a commit that it started with has changed those files.
func (f *opened) sharedCommit(ctx context.Context, l lineage) (string, error) {
	start, earlier := l.repository.Start, f.record.CurrentBase().CommitOf(l.repository)
	if len(l.inReal) == 0 && !slices.Contains(l.since, earlier) {
		return start, nil
	}
	// A branch that the fork has merged may lack the start. The base would then lose what the fork started with.
	candidates := l.since
	if l.IsAncestor(ctx, start, l.head) {
		var err error
		if candidates, err = l.Between(ctx, []string{l.head}, []string{start}, "--ancestry-path"); err != nil {
			return "", err
		}
	}
	inReal, own, sidelined := pathtable.SetOf(l.inReal), pathtable.SetOf(l.own), pathtable.SetOf(l.sidelined(ctx))
	latest := firstOr(start, candidates, func(id string) bool {
		isPruned := id == earlier && !inReal[id] // the user has amended it, say, and git has since thrown it away
		return isPruned || (!own[id] && !sidelined[id])
	})
	usersHead := f.realGit(l.repository).Commit(ctx, "HEAD")
	unmerged, err := l.Real.Between(ctx, l.inReal, []string{usersHead, start})
	if err != nil {
		return latest, nil // the real repository is gone
	}
	isUnmerged := pathtable.SetOf(unmerged)
	merged := firstOr(latest, l.since, func(id string) bool { return inReal[id] && !isUnmerged[id] })
	if merged == latest || l.IsAncestor(ctx, merged, latest) {
		return latest, nil
	}
	return merged, nil
}

// mergedLastCommit goes on from the shared commit to the last one of a branch, if the user has merged that. The fork never
// has that commit itself, but its files are as good as applied.
func (f *opened) mergedLastCommit(ctx context.Context, l lineage, shared string) string {
	if len(l.repository.Brought) == 0 {
		return shared
	}
	usersHead := f.realGit(l.repository).Commit(ctx, "HEAD")
	// Where git fails, there is none.
	lines, _ := l.Real.Between(ctx, []string{usersHead}, []string{shared}, "--reverse", "--parents", "--extended-regexp", "--grep="+lastCommitPattern)
	for _, line := range lines {
		id, parents, _ := strings.Cut(line, " ")
		if slices.Contains(strings.Fields(parents), shared) && slices.Contains(l.repository.Brought, id) {
			shared = id
		}
	}
	return shared
}

// sidelined lists the real commits that are only on a remote's branch, or on one that this fork has made. The fork's own
// work may be among them or below them, and the user's work tree has yet to get that.
func (l lineage) sidelined(ctx context.Context) []string {
	// Where git fails, none is.
	realTips, _ := l.Real.Tips(ctx)
	ownTips, _ := l.Tips(ctx)
	sidelines, users := []string{}, []string{l.repository.Start}
	for name, id := range realTips {
		branch, isBranch := strings.CutPrefix(name, "refs/heads/")
		switch {
		case isBranch && !l.repository.HasMade(branch):
			users = append(users, id)
		case isBranch, l.repository.Path == ".": // a submodule's commits are seldom on any but a remote's branch
			sidelines = append(sidelines, id)
		}
	}
	for name, id := range ownTips {
		if branch, isFetched := strings.CutPrefix(name, "refs/remotes/"+replica.HostRemote+"/"); isFetched && !l.repository.HasMade(branch) {
			users = append(users, id)
		}
	}
	commits, _ := l.Real.Between(ctx, sidelines, users)
	return commits
}

func firstOr(otherwise string, ids []string, fits func(string) bool) string {
	if at := slices.IndexFunc(ids, fits); at >= 0 {
		return ids[at]
	}
	return otherwise
}
