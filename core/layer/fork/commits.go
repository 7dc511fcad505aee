package fork

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer/fork/mirror"
	"example.com/quarters/core/layer/fork/state"
)

// mostCommits is how many are listed.
const mostCommits = 1000

// lineage is what one of the fork's repositories has checked out, and whose commits lead there. A commit is the user's
// if their repository has it, and Branch did not put it there. No run can forge that, and no move of the user's HEAD changes it.
type lineage struct {
	*mirror.Mirror
	repository state.Repository
	head       string   // empty on a branch with no commit yet
	since      []string // the commits since the start, each before its parents
	inReal     []string // those of them that the real repository has
	own        []string // those of them that the fork has made
}

func readLineage(ctx context.Context, m *mirror.Mirror, r state.Repository) (lineage, error) {
	head, err := headOf(ctx, m)
	if err != nil {
		return lineage{}, err
	}
	return lineageOf(ctx, m, r, head)
}

func lineageOf(ctx context.Context, m *mirror.Mirror, r state.Repository, head string) (l lineage, err error) {
	l = lineage{Mirror: m, repository: r, head: head}
	if head == "" || head == r.Start {
		return l, nil
	}
	if l.since, err = m.Between(ctx, []string{l.head}, []string{r.Start}); err != nil {
		return l, err
	}
	l.inReal = m.Real.Has(ctx, l.since)
	inReal, brought := pathtable.SetOf(l.inReal), pathtable.SetOf(r.Brought)
	l.own = slices.DeleteFunc(slices.Clone(l.since), func(id string) bool { return inReal[id] && !brought[id] })
	return l, nil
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

// describe lists, newest first, the fork's own commits on top of the shared one.
func (l lineage) describe(ctx context.Context, shared string) (commits []Commit, err error) {
	if len(l.own) == 0 {
		return nil, nil
	}
	const longest = 500
	own := pathtable.SetOf(l.own)
	lines, err := l.Between(ctx, []string{l.head}, []string{shared, l.repository.Start}, "--max-count="+strconv.Itoa(mostCommits), "--format=%at%x00%an%x00%s")
	for ; len(lines) >= 2; lines = lines[2:] {
		id, fields := strings.TrimPrefix(lines[0], "commit "), append(strings.SplitN(lines[1], "\x00", 3), "", "")
		seconds, _ := strconv.ParseInt(fields[0], 10, 64) // a made-up commit may have no date
		if own[id] {
			commits = append(commits, Commit{ID: id, UnixS: seconds, Author: fmt.Sprintf("%.*s", longest, fields[1]), Subject: fmt.Sprintf("%.*s", longest, fields[2])})
		}
	}
	return commits, err
}

// partedAt is empty unless the fork has left the commit that it started at, as for a branch from an older one.
// It is then the latest commit that the two have in common.
func (l lineage) partedAt(ctx context.Context) string {
	if l.head == "" || l.head == l.repository.Start {
		return ""
	}
	common, _ := l.Ask(ctx, "merge-base", l.repository.Start, l.head) // there may be none
	if common == l.repository.Start {
		return ""
	}
	return common
}

// addedFiles lists those that have come under git's control since the start.
func (l lineage) addedFiles(ctx context.Context) (added []statefile.Name, err error) {
	if l.head == "" || l.head == l.repository.Start {
		return nil, nil
	}
	edits, err := l.Edits(ctx, l.repository.Start, l.head)
	for _, edit := range edits {
		if edit.IsNew {
			added = append(added, statefile.Name(edit.Path))
		}
	}
	return added, err
}

// noteBrought records the commits that the real repository is about to get, so that they do not pass for the user's there.
func (f *opened) noteBrought(b *bringing) error {
	r := b.repository
	if b.Was == b.Tip {
		return nil
	}
	r.Brought = append(r.Brought, b.own...)
	if b.Tip != b.head {
		r.Brought = append(r.Brought, b.Tip)
	}
	slices.Sort(r.Brought)
	r.Brought = slices.Compact(r.Brought)
	return f.record.Save(f.space)
}
