package history

import (
	"cmp"
	"os"
	"slices"
	"time"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/journal"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/layer/live"
	"example.com/quarters/core/layer/scan"
)

// While programs run, a transaction never takes an entry out of the layer, since one may have written to it
// since. It moves the entry's base instead, and the next launch into an idle layer clears what is no change.

func concludeLiveApply(l *layer.Layer, j *journal.Journal, number int) error {
	kept, err := publishRecord(l.Space, number, j)
	if err != nil {
		return err
	}
	for _, step := range kept.Steps {
		rel := string(step.Rel)
		if step.Skipped || step.Merged {
			continue
		}
		if err := rebase(l, rel, step.Step); err != nil {
			return err
		}
		if record, ok := l.Ledger.Records()[rel]; ok {
			record.Applied = record.Applied || (step.To.IsDir() && !step.From.IsDir())
			if !step.Partial {
				record.Idle = step.Stored
			}
			l.Ledger.Put(rel, record)
		}
	}
	return l.Ledger.Save()
}

// KeepInView readies a layer for an undo while programs run. They go on seeing what was applied, as the layer's own.
func KeepInView(l *layer.Layer, dir string, list []Reversal, newer []int) error {
	left, err := l.Editing(func(editor *live.Editor) error {
		for i, step := range list {
			_, isNewer := slices.BinarySearch(newer, i)
			if err := keepInView(l, editor, dir, step, isNewer); err != nil {
				return err
			}
		}
		return nil
	})
	for i, step := range list {
		_, isNewer := slices.BinarySearch(newer, i)
		rel := step.waitsAt(l)
		mustWait := step.To != nil && !isNewer
		if err == nil && mustWait && left[rel] && scan.Stored(l.Ledger, rel) == nil {
			err = fault.New(fault.SpaceActive, "~/%s cannot wait again while programs run in %q, so nothing was undone", rel, l.Space.Name).
				WithHint("end them with: quarters stop %s", l.Space.Name)
		}
	}
	return cmp.Or(err, l.Ledger.Save())
}

func keepInView(l *layer.Layer, editor *live.Editor, dir string, step Reversal, newer bool) error {
	rel := step.waitsAt(l)
	switch {
	case step.Buried || newer:
		return nil
	case step.To == nil:
		return editor.Own(pathtable.Parent(rel))
	case step.To.IsDir():
		return cmp.Or(editor.Own(rel), editor.Claim(rel))
	}
	if err := editor.Claim(rel); err != nil || (!l.Ledger.Records()[rel].Pointer && scan.Stored(l.Ledger, rel) != nil) {
		return err
	}
	// What the layer only points to, or does not show yet, is put there.
	version := &live.Version{Mode: step.To.Mode, Source: LayerPath(dir, step.Number), ModTime: time.Unix(0, step.To.ModTime)}
	if !step.To.IsFile() {
		target, err := os.Readlink(version.Source)
		if err != nil {
			return err
		}
		version.Data = []byte(target)
	}
	return editor.Set(rel, version, scan.Stored(l.Ledger, rel))
}

// waitsAt is a link's target, unless the layer still has the file that a run put in the link's place.
func (s Reversal) waitsAt(l *layer.Layer) string {
	if ledger.IsFile(scan.Stored(l.Ledger, string(s.Rel))) {
		return string(s.Rel)
	}
	return string(s.Taken)
}

func waitAgainLive(l *layer.Layer, j *journal.Journal, list []Reversal, p Purpose) error {
	_, err := l.Editing(func(editor *live.Editor) (err error) {
		for i, step := range list {
			if step.To == nil && !j.Steps[i].Skipped && l.Choice().CoversHome() {
				err = cmp.Or(err, editor.MarkDeleted(string(step.Taken)))
			}
		}
		return err
	})
	for i, step := range list {
		if err == nil && !j.Steps[i].Skipped && !slices.Contains(p.Conflicting, i) {
			err = rebase(l, step.waitsAt(l), j.Steps[i])
		}
	}
	return err
}
