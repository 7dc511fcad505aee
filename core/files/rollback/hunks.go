package rollback

import (
	"bytes"
	"cmp"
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
	text, partly, err := t.TextWithHunks(ctx, d, numbers, masker)
	if err == nil && partly {
		t.Replace(d.Path, text)
	}
	return partly, err
}

// TextWithHunks gives an item's text with only those hunks carried over. It gives none if no hunk is left out.
func (t ThreeWay) TextWithHunks(ctx context.Context, d pool.Difference, numbers []int, masker secret.Masker) (text []byte, partly bool, err error) {
	diff, err := t.Diff(ctx, d, masker)
	if err != nil {
		return nil, false, err
	}
	if len(diff.Hunks) == 0 || t.About(d.Path).Group != "" {
		return nil, false, threeway.ErrNotText
	}
	for _, n := range numbers {
		if n < 1 || n > len(diff.Hunks) {
			return nil, false, fmt.Errorf("%w %d: the diff has %d", ErrNoSuchHunk, n, len(diff.Hunks))
		}
	}
	var picked, others []linediff.Hunk
	for i, hunk := range diff.Hunks {
		if slices.Contains(numbers, i+1) {
			picked = append(picked, hunk)
		} else {
			others = append(others, hunk)
		}
	}
	if len(others) == 0 {
		return nil, false, nil
	}
	// Where the diff leads to the wanted version, it is the other hunks that are taken back from that.
	undone := picked
	if t.Plain.Backwards {
		undone = others
	}
	from, to := t.ends(t.sides(ctx, d))
	if err := cmp.Or(from.err, to.err); err != nil {
		return nil, false, err
	}
	text, err = takeBack(undone, human.Tilde(t.Abs(d.Path), t.Plain.Home), from.text, to.text, masker)
	return text, true, err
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
