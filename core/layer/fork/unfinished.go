package fork

import (
	"bytes"
	"context"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/threeway"
	"example.com/quarters/core/layer/fork/mirror"
	"example.com/quarters/core/text/linediff"
)

// A fork that has stopped in a rebase or a merge has only a part of its work checked out, and maybe git's conflict markers.

func (f *opened) findUnfinished() map[string]string {
	operations := map[string]string{}
	for _, r := range f.record.Repositories {
		if operation := mirror.Unfinished(f.space, r); operation != "" {
			operations[string(r.Path)] = operation
		}
	}
	return operations
}

// gainsMarkers reports a conflict that the fork has left in a file. git stash pop leaves no other trace of one.
func (c *comparison) gainsMarkers(ctx context.Context, d pool.Difference) bool {
	count := func(v threeway.Version) int {
		text, _ := c.Read(ctx, v, d.Path, linediff.MaxBytes) // git puts none in what is not text
		atLineStart := func(marker string) int {
			if bytes.HasPrefix(text, []byte(marker)) {
				return 1 + bytes.Count(text, []byte("\n"+marker))
			}
			return bytes.Count(text, []byte("\n"+marker))
		}
		return min(atLineStart("<<<<<<< "), atLineStart(">>>>>>> "))
	}
	found := count(c.Wanted)
	return found > 0 && found > count(c.Base)
}

// checkFinished refuses to make a branch of such a state.
func (f *opened) checkFinished(b *bringing) error {
	const remedy = "have it finish or abort that; or do so yourself, after: quarters enter %s"
	if operation := mirror.Unfinished(f.space, *b.repository); operation != "" {
		return fault.New(fault.Conflict, "the fork is in the middle of a %s in %s, so no branch was changed", operation, b.Repository).WithHint(remedy, f.space.Name)
	}
	if b.unmerged != "" {
		return fault.New(fault.Conflict, "the fork has yet to resolve a conflict in %s, so no branch was changed", f.name(b.unmerged)).WithHint(remedy, f.space.Name)
	}
	return nil
}
