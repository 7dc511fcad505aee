package status

import (
	"context"
	"reflect"
	"slices"
	"time"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/layer/fork"
	"example.com/quarters/core/space"
)

// Fork is what a fork has that its real project lacks, at one moment. It never changes.
type Fork struct {
	Changes *fork.Changes // nil if it could not be compared
	Summary fork.Summary
	Err     error
	Comparison
}

// CompareFork scans a fork's copy. Its programs may run meanwhile.
func CompareFork(ctx context.Context, store space.Store, sp space.Space, saved Saved) *Fork {
	f := &Fork{Comparison: Comparison{At: time.Now(), saved: saved}}
	f.Changes, f.Err = fork.Open(ctx, store, sp, fork.Choice{})
	if f.Err == nil {
		f.Summary = f.Changes.Summary(ctx)
	}
	f.took = time.Since(f.At)
	return f
}

// Rows lists the fork's changed files. A fork that is yet to be compared has none.
func (f *Fork) Rows() []change.Row {
	if f == nil || f.Changes == nil {
		return nil
	}
	return f.Changes.Rows
}

// ShowsTheSame reports whether an earlier comparison found just what this one did.
func (f *Fork) ShowsTheSame(earlier *Fork) bool {
	if earlier == nil || f.Changes == nil || earlier.Changes == nil {
		return false
	}
	now, was := f.Changes, earlier.Changes
	return now.Branch == was.Branch && slices.Equal(now.Commits, was.Commits) && slices.Equal(now.Remarks, was.Remarks) &&
		reflect.DeepEqual(now.Rows, was.Rows)
}
