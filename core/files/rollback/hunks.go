package rollback

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/threeway"
	"example.com/quarters/core/home/secret"
	"example.com/quarters/core/text/human"
	"example.com/quarters/core/text/linediff"
)

// Why hunks cannot be picked.
var (
	ErrNoSuchHunk = errors.New("there is no hunk")
	ErrLinesMoved = errors.New("it has a secret of several lines, so its hunks do not fit the real file")
)

// PickHunks narrows an item to the hunks with those numbers, as Diff gives them. It reports whether any hunk is left out.
func (t ThreeWay) PickHunks(ctx context.Context, d pool.Difference, numbers []int, masker secret.Masker) (partly bool, err error) {
	diff, err := t.Diff(ctx, d, masker)
	if err != nil {
		return false, err
	}
	if len(diff.Hunks) == 0 || t.About(d.Path).Group != "" {
		return false, threeway.ErrNotText
	}
	numbers = slices.Compact(slices.Sorted(slices.Values(numbers)))
	var picked []linediff.Hunk
	for _, n := range numbers {
		if n < 1 || n > len(diff.Hunks) {
			return false, fmt.Errorf("%w %d: the diff has %d", ErrNoSuchHunk, n, len(diff.Hunks))
		}
		picked = append(picked, diff.Hunks[n-1])
	}
	if len(picked) == len(diff.Hunks) {
		return false, nil
	}
	wanted, now := t.sides(ctx, d)
	text, err := takeBack(picked, human.Tilde(t.Abs(d.Path), t.Plain.Home), wanted.text, now.text, masker)
	if err == nil {
		t.Replace(d.Path, text)
	}
	return true, err
}

// takeBack undoes some hunks in the changed text. They are those of the masked texts, so only their line numbers are used.
func takeBack(hunks []linediff.Hunk, name string, wanted, changed []byte, masker secret.Masker) ([]byte, error) {
	for _, text := range [][]byte{wanted, changed} {
		if masked, _ := masker.Mask(name, text); bytes.Count(masked, []byte("\n")) != bytes.Count(text, []byte("\n")) {
			return nil, ErrLinesMoved
		}
	}
	oldLines, newLines := slices.Collect(bytes.Lines(wanted)), slices.Collect(bytes.Lines(changed))
	var lines [][]byte
	done := 0
	for _, hunk := range hunks {
		// A side with no lines starts at the line before.
		start := hunk.NewStart - min(hunk.NewCount, 1)
		lines = append(lines, newLines[done:start]...)
		for _, line := range hunk.Lines {
			switch line.Op {
			case linediff.Same:
				lines = append(lines, newLines[line.New-1])
			case linediff.Removed:
				lines = append(lines, oldLines[line.Old-1])
			case linediff.Added:
			}
		}
		done = start + hunk.NewCount
	}
	return bytes.Join(append(lines, newLines[done:]...), nil), nil
}
