package fork

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/layer/fork/mirror"
	"example.com/quarters/core/layer/fork/state"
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
	}
	if shared := f.sharedCommit(ctx, m, head); shared != f.record.Base.Commit {
		if seen.Base, err = f.baseAt(ctx, m.Real, shared); err != nil {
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
	var input strings.Builder
	for sign, ids := range map[string][]string{"": tips, "^": others} {
		for _, id := range ids {
			if id != "" {
				input.WriteString(sign + id + "\n")
			}
		}
	}
	call.Input = input.String()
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
