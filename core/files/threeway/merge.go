package threeway

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/home/codekeys"
	"example.com/quarters/core/text/linediff"
	"example.com/quarters/platform/disk"
)

// ErrNotText says that a path has no lines to merge or to choose from.
var ErrNotText = errors.New("it is not a text file on both sides")

// OverlapError says that the change and the directory's own edits meet.
type OverlapError struct{ Line int }

func (e OverlapError) Error() string { return fmt.Sprintf("both sides changed it at line %d", e.Line) }

// MayMerge reports whether an item is a plain file in all three versions, so that Merge is worth trying.
func (c *Changes) MayMerge(d pool.Difference) bool {
	about := c.About(d.Path)
	allFiles := d.Was.Is(disk.Regular) && d.Now.Is(disk.Regular) && c.Base.Differences.Has(d.Path) && c.Entry(c.Base, d.Path).Is(disk.Regular)
	return allFiles && !about.Virtual && !about.Opaque && about.Group == ""
}

// Merge resolves a conflict in a text file, by keeping both the change and the directory's own edits.
func (c *Changes) Merge(ctx context.Context, d pool.Difference) error {
	merged, err := c.Merged(ctx, d)
	if err == nil {
		c.Replace(d.Path, merged)
	}
	return err
}

// Merged gives the text that Merge would have written, and resolves nothing.
func (c *Changes) Merged(ctx context.Context, d pool.Difference) ([]byte, error) {
	if !c.MayMerge(d) {
		return nil, ErrNotText
	}
	wanted, base, now, err := c.Texts(ctx, d.Path)
	switch {
	case errors.Is(err, disk.ErrTooLarge):
		return nil, ErrNotText
	case err != nil:
		return nil, err
	case !linediff.IsText(wanted) || !linediff.IsText(base) || !linediff.IsText(now):
		return nil, ErrNotText
	}
	merged, overlaps := linediff.Merge(base, now, wanted)
	if len(overlaps) > 0 {
		return nil, OverlapError{overlaps[0].Line}
	}
	return merged, nil
}

// Replace has an item written with that text, which resolves a conflict.
func (c *Changes) Replace(path string, text []byte) {
	about := c.Amend(path)
	about.Conflict, about.Text = false, append([]byte{}, text...)
}

// ByKeys narrows an item, which is a settings file, to the keys that can run code. It reports whether the base differs from
// the wanted version in any. A file that cannot be read in that format stays an item as a whole, and counts as all code.
func (c *Changes) ByKeys(ctx context.Context, d pool.Difference, format codekeys.Format) (differs bool) {
	wanted, base, now, err := c.Texts(ctx, d.Path)
	if err != nil || !d.Now.Is(disk.Regular) || (d.Was != nil && !d.Was.Is(disk.Regular)) {
		return true
	}
	// Whether a key is harmless depends on the way that it changed, so they are told apart from the wanted version onwards.
	goal, err := format(wanted, base, wanted, codekeys.Harmless)
	if err != nil {
		return true
	}
	text, err := allKeys(format, base, goal, now)
	switch {
	case err != nil:
		return true
	case !format.ChangesCode(wanted, base) || bytes.Equal(text, now):
		return false
	case d.Was == nil && len(bytes.Trim(text, "{} \t\r\n")) == 0:
		return true // nothing is left of a new file, so it goes
	}
	withOwnEdits, err := allKeys(format, base, now, text)
	c.Replace(d.Path, text)
	c.Amend(d.Path).Conflict = err != nil || !bytes.Equal(withOwnEdits, text)
	return true
}

// allKeys makes on onto every change that leads from base to ours.
func allKeys(format codekeys.Format, base, ours, onto []byte) ([]byte, error) {
	onto, err := format(base, ours, onto, codekeys.Code)
	if err != nil {
		return nil, err
	}
	return format(base, ours, onto, codekeys.Harmless)
}
