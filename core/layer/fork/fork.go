// Package fork is what a person does with a fork: see what has changed in its copy of the project, bring those
// files to the real work tree, take that back, and bring its commits over as a branch. The fork's programs may run meanwhile.
//
// A run can make anything of the copy. So it is only read through the copy engine, which follows no link,
// and git sees its repositories only through package mirror. Real files change in Apply and Undo alone.
package fork

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/change"
	"example.com/quarters/core/home/secret"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/fork/state"
	"example.com/quarters/core/layer/history"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/lease"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/lock"
)

// Commit is one that a fork has made.
type Commit = state.Commit

// Changes are what a fork has that the real project lacks, at one moment.
type Changes struct {
	Space   space.Space
	Branch  string       // that the copy has checked out; empty if none
	Commits []Commit     // newest first
	Rows    []change.Row // with the real project's paths; what can run code comes first
	// LeftOut are the packages, caches and large ignored files, as ~/x. They are compared only when they are named.
	LeftOut []string
	Remarks []string // sentences on what could not be read

	*opened
	*comparison
}

// opened is a fork whose record has been read.
type opened struct {
	store  space.Store
	space  space.Space
	record *state.Record
	home   string // what ~ stands for
	masker secret.Masker
	// gitTrouble says why its commits are unknown, if they are.
	gitTrouble error
}

// Choice names some of a fork's changes.
type Choice struct {
	Dir   string   // the working directory, from which relative paths start if it is in the project
	Paths []string // none means all
}

// Open compares. It keeps launches and applies waiting only while it reads the record.
// The choice matters only if it names something that is left out.
func Open(ctx context.Context, store space.Store, sp space.Space, choice Choice) (*Changes, error) {
	f, l, err := open(ctx, store, sp)
	if err != nil {
		return nil, err
	}
	l.Close()
	return f.changes(ctx, choice)
}

// open locks the layer, finishes an interrupted transaction, and brings the record up to date with the commits on both sides.
func open(ctx context.Context, store space.Store, sp space.Space) (f *opened, l *layer.Layer, err error) {
	if err := state.Check(sp); err != nil {
		return nil, nil, err
	}
	if l, err = layer.Open(store, sp); err != nil {
		return nil, nil, err
	}
	f = &opened{store: store, space: sp, masker: l.Ledger.Masker()}
	if err = history.Resume(l); err == nil {
		f.record, err = state.Load(sp)
	}
	if err == nil {
		f.home, err = l.Store.Host.RealHome()
	}
	if err != nil {
		l.Close()
		return nil, nil, err
	}
	f.gitTrouble = f.followCommits(ctx)
	return f, l, nil
}

// openToChange is open for a command that writes. It also keeps the space from being removed or renamed meanwhile.
func openToChange(ctx context.Context, store space.Store, sp space.Space) (f *opened, l *layer.Layer, release func(), err error) {
	shared, err := lease.Share(sp)
	if err != nil {
		return nil, nil, nil, err
	}
	turn, err := awaitTurn(sp)
	if err == nil {
		f, l, err = open(ctx, store, sp)
	}
	if err != nil {
		turn.Release()
		shared.Release()
		return nil, nil, nil, err
	}
	return f, l, func() { l.Close(); turn.Release(); shared.Release() }, nil
}

// awaitTurn keeps the other forks of a project from changing it meanwhile.
func awaitTurn(sp space.Space) (*lock.Lock, error) {
	turn, err := lock.Within(string(sp.Project), lock.Exclusive, time.Minute)
	switch {
	case errors.Is(err, lock.ErrBusy):
		return nil, fault.New(fault.SpaceActive, "another command has kept %s locked for a minute", sp.Project).WithHint("try again when it has ended")
	case err != nil:
		return nil, nil // the project has gone, which a later step says, or its file system has no locks
	}
	return turn, nil
}

func (f *opened) changes(ctx context.Context, choice Choice) (*Changes, error) {
	compared, err := f.compare(ctx, f.candidates(choice))
	if err != nil {
		return nil, state.Damaged(f.space, err)
	}
	c := &Changes{Space: f.space, opened: f, comparison: compared, Rows: compared.rows(compared.Items, true)}
	if f.gitTrouble == nil {
		c.Branch, c.Commits = string(f.record.Seen.Branch), f.record.Seen.Commits
	} else {
		c.Remarks = append(c.Remarks, fmt.Sprintf("Its commits cannot be listed: %v.", f.gitTrouble))
	}
	for _, top := range slices.Sorted(maps.Keys(compared.unfinished)) {
		c.Remarks = append(c.Remarks, fmt.Sprintf("It is in the middle of a %s in %s, so this may not be all of its work.", compared.unfinished[top], f.name(top)))
	}
	for _, path := range slices.Sorted(maps.Keys(compared.leftOut)) {
		c.LeftOut = append(c.LeftOut, f.name(path))
	}
	for _, path := range slices.Sorted(maps.Keys(compared.unreadable)) {
		c.Remarks = append(c.Remarks, fmt.Sprintf("%s cannot be read in the fork, so it was not compared.", f.name(path)))
	}
	return c, nil
}

// name spells a path of the project as rows do.
func (f *opened) name(path string) string {
	return human.Tilde(filepath.Join(string(f.space.Project), path), f.home)
}

// Summary is a fork in a few figures. It does not count the files that git ignores.
type Summary struct {
	Branch         string
	Commits, Files int
	Added, Removed int // lines
}

// Summary reads the changed text files.
func (c *Changes) Summary(ctx context.Context) Summary {
	s := Summary{Branch: c.Branch, Commits: len(c.Commits)}
	for _, row := range c.Rows {
		if !c.IsIgnored(row) {
			added, removed, _ := c.Lines(ctx, row)
			s.Files, s.Added, s.Removed = s.Files+1, s.Added+added, s.Removed+removed
		}
	}
	return s
}

// Summarize is Open and Summary.
func Summarize(ctx context.Context, store space.Store, sp space.Space) (Summary, error) {
	c, err := Open(ctx, store, sp, Choice{})
	if err != nil {
		return Summary{}, err
	}
	return c.Summary(ctx), nil
}
