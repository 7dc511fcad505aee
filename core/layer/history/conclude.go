package history

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"example.com/quarters/core/files/journal"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/core/layer/worktrees"
	"example.com/quarters/platform/disk"
)

// concludeApply publishes the record, and takes what was applied out of the layer.
func concludeApply(l *layer.Layer, j *journal.Journal, number int) error {
	kept, err := publishRecord(l.Space, number, j)
	if err != nil {
		return err
	}
	found, err := scanForEdits(l)
	if err != nil {
		return err
	}
	var rels []string
	for _, rel := range kept.Spared {
		rels = append(rels, string(rel))
	}
	for _, step := range kept.Steps {
		rel, taken := string(step.Rel), string(step.Taken)
		if step.Skipped {
			continue
		}
		if step.Partial {
			// The rest waits on, at the link's target if the run had replaced a link.
			if info, _ := disk.Lookup(l.Ledger.Path(rel)); taken != rel && info != nil && info.Mode().IsRegular() {
				mode := info.Mode()
				if err := l.Idle().Restore(taken, &mode, l.Ledger.Path(rel)); err != nil {
					return err
				}
			}
			if err := rebase(l, taken, step.Step); err != nil {
				return err
			}
		}
		if !step.Partial || taken != rel {
			rels = append(rels, rel)
		}
	}
	return l.Idle().Forget(found, rels)
}

// concludeUndo makes the changes wait again, and deletes the record.
func concludeUndo(l *layer.Layer, j *journal.Journal, p Purpose) error {
	dir := Dir(l.Space, p.Undo)
	if !disk.Exists(dir) {
		return nil
	}
	file, err := LoadSteps(dir)
	if err != nil {
		return err
	}
	list := Reversals(file)
	list = list[:min(len(list), len(j.Steps))]
	if p.Live {
		err = waitAgainLive(l, j, list, p)
	} else {
		err = waitAgain(l, j, dir, list, p)
	}
	if err != nil {
		return err
	}
	for _, step := range list {
		if record, ok := l.Ledger.Records()[string(step.Taken)]; ok && step.To == nil {
			record.DeletedUnixNS = step.DeletedUnixNS
			l.Ledger.Put(string(step.Taken), record)
		}
	}
	if err := disk.SyncFileSystem(dir); err != nil {
		return err
	}
	if err := l.Ledger.Save(); err != nil {
		return err
	}
	if found, err := l.Skim(); err != nil {
		return err
	} else if err := worktrees.Lock(l, found); err != nil {
		return err
	}
	// With a step skipped, the record holds the only copy of what that step replaced.
	if _, skipped := j.FirstSkipped(); skipped {
		return os.Rename(dir, fmt.Sprintf("%s-partly-undone-%d", dir, time.Now().Unix()))
	}
	if err := os.Rename(dir, UnpublishedDir(l.Space)); err != nil {
		return err
	}
	return disk.RemoveTree(UnpublishedDir(l.Space))
}

func waitAgain(l *layer.Layer, j *journal.Journal, dir string, list []Reversal, p Purpose) error {
	if _, err := scanForEdits(l); err != nil {
		return err
	}
	for i, step := range list {
		if j.Steps[i].Skipped || slices.Contains(p.Conflicting, i) {
			continue
		}
		// The home has changed by now, so a kept file that has gone since the check must not block the space.
		lost := step.To != nil && !step.To.IsDir() && !disk.Exists(LayerPath(dir, step.Number))
		if step.Moved != "" {
			if err := l.Idle().RestoreTree(string(step.Taken), LayerPath(dir, step.Number)); err != nil {
				return err
			}
		} else if _, isNewer := slices.BinarySearch(p.Newer, i); !isNewer && !lost {
			var mode *fs.FileMode
			if step.To != nil {
				mode = &step.To.Mode
			}
			if err := l.Idle().Restore(string(step.Taken), mode, LayerPath(dir, step.Number)); err != nil {
				return err
			}
		}
		if err := rebase(l, string(step.Taken), j.Steps[i]); err != nil {
			return err
		}
	}
	return nil
}

// rebase makes what a step has written the base of a path. If the user has changed that again already, there is a conflict.
func rebase(l *layer.Layer, rel string, step journal.Step) error {
	applied := l.Ledger.Records()[rel].Applied
	if err := l.Ledger.Rebase(rel, string(step.Path)); err != nil {
		return err
	}
	if record, ok := l.Ledger.Records()[rel]; ok {
		record.Applied = applied && record.Mode.IsDir()
		if step.To == nil || (step.To.IsFile() && !sameTime(record.Real.MTime, step.To.ModTime)) {
			record.Stale, record.Sum = true, ""
		}
		l.Ledger.Put(rel, record)
	}
	return nil
}

// sameTime allows for a file system that rounds the times that it is given down.
func sameTime(kept, given int64) bool { return kept <= given && given-kept < int64(2*time.Second) }

// scanForEdits scans a layer and makes it ready for edits.
func scanForEdits(l *layer.Layer) (*scan.Result, error) {
	found, err := l.Scan()
	if err != nil {
		return nil, err
	}
	return found, l.Idle().Prepare(found)
}
