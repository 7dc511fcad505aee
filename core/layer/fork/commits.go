package fork

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer/fork/mirror"
	"example.com/quarters/core/layer/fork/state"
	"example.com/quarters/core/text/linediff"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// mostCommits is how many are listed.
const mostCommits = 1000

// followCommits brings the record up to date if either side has checked out something else since it was written.
func (f *opened) followCommits(ctx context.Context) error {
	top := f.record.Top()
	if top == nil {
		return nil
	}
	seen := state.Seen{Heads: mirror.Heads(f.space, *top)}
	if seen.Heads == f.record.Seen.Heads {
		return nil
	}
	m, err := mirror.Open(ctx, f.store, f.space, *top)
	if err != nil {
		return err
	}
	defer m.Close()
	branch := work.Start(func() string {
		name, _ := m.Ask(ctx, "symbolic-ref", "--quiet", "--short", "HEAD") // it fails for a HEAD that is on none
		return name
	})
	defer branch()
	head, err := headOf(ctx, m)
	if err != nil {
		return err
	}
	if head != "" && head != top.Start {
		if seen.Commits, seen.Added, err = newCommits(ctx, m, *top, head); err != nil {
			return err
		}
		if err := f.takeInUsersCommits(ctx, m, head); err != nil {
			return err
		}
	}
	seen.Branch = statefile.Name(branch())
	f.record.Seen = seen
	_ = f.record.Save(f.space) // on a full disk, the next command finds the same again
	return nil
}

// headOf is empty for a repository whose branch has no commit yet.
func headOf(ctx context.Context, m *mirror.Mirror) (string, error) {
	if head := m.Commit(ctx, "HEAD"); head != "" {
		return head, nil
	}
	_, lacksValue := m.Ask(ctx, "rev-parse", "--quiet", "--verify", "HEAD")
	if _, err := m.Ask(ctx, "symbolic-ref", "HEAD"); err != nil || lacksValue == nil {
		return "", errors.New("its repository is damaged")
	}
	return "", nil
}

// newCommits lists those that lead to head and are not the user's, and the files that have come under git's control since the fork.
func newCommits(ctx context.Context, m *mirror.Mirror, r state.Repository, head string) (commits []Commit, added []statefile.Name, err error) {
	tips, _ := m.Real.Tips(ctx) // with the real repository gone, all since the start are new
	for branch := range r.Branches {
		delete(tips, "refs/heads/"+string(branch))
	}
	if commits, err = commitsBetween(ctx, m, []string{head}, append(slices.Collect(maps.Values(tips)), r.Start)); err != nil {
		return nil, nil, err
	}
	edits, err := m.Edits(ctx, r.Start, head)
	for _, edit := range edits {
		if edit.IsNew {
			added = append(added, statefile.Name(edit.Path))
		}
	}
	return commits, added, err
}

// commitsBetween lists, newest first, the commits that lead to one of the tips and to none of the others.
func commitsBetween(ctx context.Context, m *mirror.Mirror, tips, others []string) (commits []Commit, err error) {
	call := mirror.Call{Args: []string{"rev-list", "--max-count=" + strconv.Itoa(mostCommits), "--format=%at%x00%an%x00%s", "--ignore-missing", "--stdin"}}
	call.Input = strings.Join(tips, "\n") + "\n"
	for _, other := range others {
		if other != "" {
			call.Input += "^" + other + "\n"
		}
	}
	output, err := m.Run(ctx, call)
	for lines := strings.Split(output, "\n"); len(lines) >= 2; lines = lines[2:] {
		const longest = 500
		fields := append(strings.SplitN(lines[1], "\x00", 3), "", "")
		seconds, _ := strconv.ParseInt(fields[0], 10, 64) // a made-up commit may have no date
		commits = append(commits, Commit{
			ID: strings.TrimPrefix(lines[0], "commit "), UnixS: seconds,
			Author: fmt.Sprintf("%.*s", longest, fields[1]), Subject: fmt.Sprintf("%.*s", longest, fields[2]),
		})
	}
	return commits, err
}

// takeInUsersCommits moves the base on, once the fork has rebased on or merged newer commits of the project's branch.
// Both sides have those then, so they are no change of the fork's, and no edit of the user's that could conflict.
func (f *opened) takeInUsersCommits(ctx context.Context, m *mirror.Mirror, head string) error {
	users := mirror.Git{Host: m.Host, Dir: mirror.RealGitDir(f.space, *f.record.Top())}.Commit(ctx, "HEAD")
	taken := f.record.Base.Commit
	if users == "" || users == taken {
		return nil
	}
	shared, _ := m.Ask(ctx, "merge-base", head, users) // it fails if they share none
	// The user's own repository says what leads to what, and what is in it.
	isNewer := shared != "" && shared != taken && m.Real.IsAncestor(ctx, shared, users) && (taken == "" || !m.Real.IsAncestor(ctx, shared, taken))
	if !isNewer {
		return nil
	}
	edits, err := m.Real.Edits(ctx, taken, shared)
	if err != nil {
		return err
	}
	trees, err := state.Trees(f.space, f.record.Base.Tree)
	if err != nil {
		return err
	}
	base := draftOf(&trees[0])
	if err := f.draftEdits(ctx, m.Real, edits, base); err != nil {
		return err
	}
	if err := state.Tidy(f.space); err != nil {
		return err
	}
	sums, err := state.SaveTrees(ctx, f.space, base.pieces(f.dirsAbove(edits)))
	if err == nil {
		f.record.Base = state.Base{Tree: sums[0], Commit: shared}
	}
	return err
}

// draftEdits makes git's edits to a tree. Git keeps no more of a file's mode than whether it runs, so the rest is that of the copy's file.
func (f *opened) draftEdits(ctx context.Context, git mirror.Git, edits []mirror.Edit, base draft) error {
	edits = slices.DeleteFunc(slices.Clone(edits), func(edit mirror.Edit) bool { return edit.Mode == mirror.Submodule })
	blobs, err := git.Blobs(ctx, edits, linediff.MaxBytes)
	if err != nil {
		return err
	}
	for _, edit := range edits {
		blob, isRead := blobs[edit.ID]
		e := &tree.Entry{Path: edit.Path, Status: disk.Status{Mode: disk.Regular | 0o644, Size: int64(len(blob))}}
		if edit.Mode == mirror.Program {
			e.Mode |= 0o111
		}
		if own := f.statusInCopy(edit.Path); own.Mode.Type() == disk.Regular && own.Mode&0o100 == e.Mode&0o100 {
			e.Mode = own.Mode
		}
		switch {
		case edit.Mode == mirror.Absent:
			delete(base, edit.Path)
		case !isRead: // it stays as it was, which at worst is a conflict
		case edit.Mode == mirror.Link:
			e.Mode, e.Target = disk.Symlink|cmp.Or(f.statusInCopy(edit.Path).Mode.Perm(), 0o777), string(blob)
			base[edit.Path] = pool.Piece{Entry: e}
		default:
			base[edit.Path] = pool.Piece{Entry: e, Text: blob}
		}
	}
	return nil
}

// dirsAbove lists the copy's directories above the edits.
func (f *opened) dirsAbove(edits []mirror.Edit) (dirs tree.List) {
	paths := map[string]bool{}
	for _, edit := range edits {
		pathtable.AddParents(paths, edit.Path)
	}
	for _, path := range slices.SortedFunc(maps.Keys(paths), tree.Compare) {
		dirs = append(dirs, &tree.Entry{Path: path, Status: f.statusInCopy(path)})
	}
	return dirs
}

// statusInCopy is zero for a path that is not there, or lies behind a link.
func (f *opened) statusInCopy(path string) disk.Status {
	root, err := disk.OpenDir(f.space.Copy())
	if err != nil {
		return disk.Status{}
	}
	defer root.Close()
	dir, err := root.Descend(pathtable.Parent(path))
	if err != nil {
		return disk.Status{}
	}
	defer dir.Close()
	status, _ := dir.Lstat(filepath.Base(path))
	return status
}
