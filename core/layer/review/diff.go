package review

import (
	"io/fs"
	"os"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/text/linediff"
)

// Diff compares the two sides of a change. It fails with ErrStale if either has changed since the review was opened.
func (r *Review) Diff(c change.Row) (change.Diff, error) {
	var d change.Diff
	if c.Flag != "" {
		d.Notes = append(d.Notes, "flagged: it "+c.Flag)
	}
	it := r.items[c.Members[0]]
	if len(c.Members) > 1 || pathOf(it.name) != c.Path {
		d.Notes = append(d.Notes, r.treeNotes(c)...)
		if c.Type == change.Dir {
			return d, nil
		}
	}
	ours, theirs, isText, err := r.sides(it)
	if err != nil && !it.blocked {
		return d, r.explainRead(it, err)
	}
	d.Notes = append(d.Notes, r.notes(it, ours, theirs, isText)...)
	base, kept := it.Original()
	if it.HoldsRealSecrets() {
		ours, _ = r.layer.Ledger.Masker().Mask(it.MaskedAs(), ours)
		base, _ = r.layer.Ledger.Masker().Mask(it.MaskedAs(), base)
	}
	if isText && it.Conflict && kept {
		d.Hunks, d.Theirs = change.Hunks(r.layer.Ledger.Masker(), it.name, base, ours), change.Hunks(r.layer.Ledger.Masker(), it.name, base, theirs)
	} else if isText {
		d.Hunks = change.Hunks(r.layer.Ledger.Masker(), it.name, theirs, ours)
	}
	return d, r.explainRead(it, nil)
}

// Lines counts the lines that a change to one text file adds and removes.
func (r *Review) Lines(c change.Row) (added, removed int, ok bool) {
	if c.Type != change.File || len(c.Members) != 1 || c.Bytes > quickSearchLimit {
		return 0, 0, false
	}
	d, err := r.Diff(c)
	added, removed = linediff.Count(d.Hunks)
	return added, removed, err == nil && len(d.Hunks) > 0
}

// sides returns the contents of the two versions. What is not a file has none.
func (r *Review) sides(it item) (ours, theirs []byte, isText bool, err error) {
	for _, info := range []fs.FileInfo{it.Stored, it.Real} {
		if info != nil && info.Size() > linediff.MaxBytes && !info.IsDir() {
			return nil, nil, false, nil
		}
	}
	if it.StoredFile() {
		ours, err = it.Ours()
	}
	if err == nil && it.Real != nil && it.Real.Mode().IsRegular() {
		theirs, err = it.Theirs()
	}
	return ours, theirs, err == nil && linediff.IsText(ours) && linediff.IsText(theirs), err
}

// explainRead reports a side that is no longer the one listed, which is also why most reads fail.
func (r *Review) explainRead(it item, cause error) error {
	for path, listed := range map[string]fs.FileInfo{r.layer.Ledger.Path(it.Rel): it.Stored, it.Target(): it.Real} {
		if now, _ := os.Lstat(path); listed != nil && string(appendVersion(nil, now)) != string(appendVersion(nil, listed)) {
			return change.Stale(pathOf(it.name))
		}
	}
	return cause
}

// MayMerge reports whether a conflict is in a file whose earlier text was kept, so that a merge is worth trying.
func (r *Review) MayMerge(c change.Row) bool {
	if len(c.Members) != 1 {
		return false
	}
	it := r.items[c.Members[0]]
	_, kept := it.Original()
	return it.BothFiles() && (kept || it.Base == nil)
}
