package rollback

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/threeway"
	"example.com/quarters/core/home/secret"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/text/human"
	"example.com/quarters/core/text/linediff"
	"example.com/quarters/platform/disk"
)

// side is one version of a path, as far as it could be read.
type side struct {
	entry *tree.Entry
	text  []byte
	err   error
	saved bool
}

func (Changes) savedSide(ctx context.Context, contents threeway.Contents, e *tree.Entry) side {
	s := side{entry: e, saved: true}
	if isFile(e) {
		s.text, s.err = contents.Read(ctx, e, linediff.MaxBytes)
	}
	return s
}

func (c Changes) liveSide(e *tree.Entry) side {
	s := side{entry: e}
	if isFile(e) {
		s.text, s.err = disk.Read(c.Abs(e.Path), linediff.MaxBytes)
	}
	return s
}

// Diff shows one difference, with secrets masked.
func (c Changes) Diff(ctx context.Context, d pool.Difference, masker secret.Masker) (change.Diff, error) {
	from, to := c.savedSide(ctx, c.Saved, d.Was), c.liveSide(d.Now)
	if c.Backwards {
		from, to = to, from
	}
	return c.diff(d.Path, from, to, masker)
}

func (c Changes) diff(path string, from, to side, masker secret.Masker) (diff change.Diff, err error) {
	for _, s := range []side{from, to} {
		if s.saved && s.err != nil && !errors.Is(s.err, disk.ErrTooLarge) {
			return diff, s.err
		}
	}
	switch err := cmp.Or(from.err, to.err); {
	case errors.Is(err, disk.ErrTooLarge):
		diff.Notes = []string{"too large to show"}
	case err != nil:
		diff.Notes = []string{"cannot be read: " + err.Error()}
	case !bytes.Equal(from.text, to.text):
		diff = change.CompareTexts(masker, human.Tilde(c.Abs(path), c.Home), from.text, to.text)
		showPlaceholders(diff.Hunks, to.text, masker)
	}
	switch was, now := inWords(from.entry), inWords(to.entry); {
	case was == now:
	case was == "":
		diff.Notes = slices.Insert(diff.Notes, 0, "new "+now)
	case now == "":
		diff.Notes = slices.Insert(diff.Notes, 0, "deleted "+was)
	default:
		diff.Notes = slices.Insert(diff.Notes, 0, "was "+was+"; now "+now)
	}
	return diff, nil
}

// showPlaceholders tells the added lines that really hold a placeholder from those whose secret is only masked for the diff.
func showPlaceholders(hunks []linediff.Hunk, text []byte, masker secret.Masker) {
	if masker.Count(text) == 0 {
		return
	}
	lines := slices.Collect(bytes.Lines(text))
	for _, hunk := range hunks {
		for i, line := range hunk.Lines {
			if line.Op == linediff.Added && line.New <= len(lines) && masker.Count(lines[line.New-1]) > 0 {
				hunk.Lines[i].Text = strings.ReplaceAll(line.Text, "‹masked›", "‹placeholder›")
			}
		}
	}
}

func inWords(e *tree.Entry) string {
	switch {
	case e == nil:
		return ""
	case e.Is(disk.Symlink):
		return "link to " + e.Target
	case isDir(e):
		return fmt.Sprintf("directory, mode %04o", e.Mode.Perm())
	}
	return fmt.Sprintf("file, mode %04o", e.Mode.Perm())
}
