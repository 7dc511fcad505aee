package review

import (
	"cmp"
	"os"
	"slices"
	"time"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/files/change"
	"example.com/quarters/core/files/journal"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/history"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// recorder builds the record of an apply while its files are staged.
type recorder struct {
	layer  *layer.Layer
	dir    string
	live   bool
	writes []*write
	record Record
	steps  history.Steps

	links  map[int]string    // as in a journal's plan
	names  map[fileID]uint64 // how many names of a layer's file are applied
	copies copier
	sums   digests
}

func (a applier) newRecorder(writes []*write, changes []change.Row) (*recorder, error) {
	l := a.layer
	numbers, err := history.Numbers(l.Space)
	if err != nil {
		return nil, err
	}
	r := &recorder{
		layer: l, live: a.live, dir: history.UnpublishedDir(l.Space), steps: history.Steps{Summed: true}, names: map[fileID]uint64{},
		record: Record{Number: slices.Max(append(numbers, 0)) + 1, At: time.Now(), Changes: changes},
	}
	for _, w := range writes {
		if w.Spares {
			r.steps.Spared = append(r.steps.Spared, statefile.Name(w.Rel))
			continue
		}
		if id, shared := sharedID(w.Stored); shared && !w.composed {
			r.names[id]++
		}
		// What waits again does so at a link's target only if that goes by the link's name.
		taken := w.Taken()
		if a.home.Name(taken) == taken {
			taken = w.Rel
		}
		step := history.KeptStep{Step: w.step, Rel: statefile.Name(w.Rel), Taken: statefile.Name(taken), Partial: w.partial, Moved: w.fingerprint}
		switch {
		case w.Stored == nil:
			step.DeletedUnixNS = w.Times()[0]
		case a.live && !w.StoredDir():
			step.Stored, step.Merged = disk.StampOf(w.Stored), w.merged()
		}
		r.writes = append(r.writes, w)
		r.steps.Steps = append(r.steps.Steps, step)
	}
	r.links = a.hardLinks(r.writes)
	if err := disk.MakePrivate(l.Space.KeptDir()); err != nil {
		return nil, err
	}
	return r, os.Mkdir(r.dir, 0o700)
}

func (r *recorder) journalSteps() []journal.Step {
	steps := make([]journal.Step, len(r.writes))
	for i, w := range r.writes {
		steps[i] = w.step
		if w.inside != nil {
			steps[i].Whole = &journal.Whole{Outside: statefile.Name(r.layer.Ledger.Path(w.Rel))}
		}
	}
	return steps
}

// stage writes the new version of file i, and notes its digest.
func (r *recorder) stage(i int, path string) (err error) {
	if w := r.writes[i]; w.unmasked != nil {
		err = os.WriteFile(path, w.unmasked, 0o600)
	} else {
		err = w.WriteOut(path)
	}
	if err == nil {
		r.steps.Steps[i].Sum, err = r.sums.of(path)
	}
	return err
}

// keep saves all that an undo needs, durably.
func (r *recorder) keep() error {
	if err := r.sumLinks(); err != nil {
		return err
	}
	indexes := make([]int, len(r.writes))
	for i := range indexes {
		indexes[i] = i
	}
	if err := work.Each(indexes, r.keepStep); err != nil {
		return err
	}
	if r.live {
		if err := checkStill(r.layer, r.writes); err != nil {
			return err
		}
	}
	if err := r.record.save(r.dir); err != nil {
		return err
	}
	if err := r.steps.Save(r.dir); err != nil {
		return err
	}
	return disk.SyncFileSystem(r.dir)
}

// sumLinks notes the digests of the files that were staged as links.
func (r *recorder) sumLinks() (err error) {
	written := map[fileID]string{}
	for i, w := range r.writes {
		id, shared := sharedID(w.Stored)
		if !shared || w.unmasked != nil {
			continue
		}
		step := &r.steps.Steps[i]
		step.Sum = cmp.Or(step.Sum, written[id])
		if step.Sum == "" {
			if step.Sum, err = r.sums.of(r.links[i]); err != nil {
				return err
			}
		}
		written[id] = step.Sum
	}
	return nil
}

func (r *recorder) keepStep(i int) (err error) {
	w, step := r.writes[i], &r.steps.Steps[i]
	if step.From.IsFile() {
		if err := r.copies.copy(w.Target(), w.Real, history.OldPath(r.dir, i)); err != nil {
			return err
		}
		if step.OldSum, err = r.sums.of(history.OldPath(r.dir, i)); err != nil {
			return err
		}
	}
	if w.inside != nil {
		return history.WriteTree(r.dir, i, w.inside)
	}
	if w.Stored == nil || w.StoredDir() {
		return nil
	}
	kept := history.LayerPath(r.dir, i)
	if err := r.keepWaiting(w, kept); err != nil || !w.StoredFile() || (w.unmasked == nil && !r.layer.Ledger.Views().Any()) {
		return err
	}
	sum, err := r.sums.of(kept)
	if sum != step.Sum {
		step.LayerSum = sum
	}
	return err
}

// keepWaiting saves the version that is to wait again after an undo.
func (r *recorder) keepWaiting(w *write, kept string) (err error) {
	waiting := r.layer.Ledger.Path(w.Rel)
	switch id, shared := sharedID(w.Stored); {
	case w.composed:
		err = os.WriteFile(kept, w.text, 0o600)
	case r.live && !w.StoredFile():
		target, err := os.Readlink(waiting)
		return cmp.Or(err, os.Symlink(target, kept))
	case r.live:
		err = r.copies.copy(waiting, w.Stored, kept) // a program may go on writing to it
	case !shared:
		return disk.Link(waiting, kept)
	case r.names[id] == uint64(disk.Raw(w.Stored).Nlink) && disk.Link(waiting, kept) == nil:
		return nil
	default:
		err = r.copies.copy(waiting, w.Stored, kept) // a later run could write to it by a name that stays
	}
	if err != nil {
		return err
	}
	return os.Chmod(kept, w.step.To.Mode)
}
