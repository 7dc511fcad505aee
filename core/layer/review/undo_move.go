package review

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/files/journal"
	"example.com/quarters/core/layer/history"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// stepsToUndo loads the steps of an apply. A tree that was moved home and cannot simply
// move back is first recorded as if it had been copied, so that each entry is judged by itself.
func (u undoer) stepsToUndo(dir string) (history.Steps, error) {
	file, err := history.LoadSteps(dir)
	for _, step := range history.Reversals(file) {
		if err == nil && step.Moved != "" && !u.canMoveBack(step) {
			err = u.recordAsCopied(dir, &file, step)
		}
	}
	return file, err
}

func (u undoer) canMoveBack(step history.Reversal) bool {
	if !u.CoversHome() || u.live || disk.Exists(u.layer.Ledger.Path(string(step.Rel))) {
		return false
	}
	if now, err := journal.Fingerprint(string(step.Path)); err != nil || now != step.Moved {
		return false
	}
	scratch, err := u.layer.Store.Scratch()
	if err != nil {
		return false
	}
	defer scratch.Close()
	return disk.CanMove(filepath.Dir(string(step.Path)), scratch.Dir+"/trial")
}

// moveBack is the step that takes a moved tree out of the home again.
func moveBack(dir string, step history.Reversal) journal.Step {
	whole := &journal.Whole{Outside: statefile.Name(history.LayerPath(dir, step.Number)), Seen: step.Moved}
	return journal.Step{Path: step.Path, From: step.To, Whole: whole}
}

// recordAsCopied adds the steps, and the kept files, of all that is in a moved tree. It fails if the user has changed any.
func (u undoer) recordAsCopied(dir string, file *history.Steps, top history.Reversal) error {
	inside, err := history.StepsInside(dir, top)
	if err != nil {
		return err
	}
	top.Moved = ""
	list := []history.Reversal{top}
	for i, step := range inside {
		list = append(list, history.Reversal{KeptStep: step, Number: len(file.Steps) + i})
	}
	if _, err := u.reverseAll(dir, list); err != nil {
		return err
	}
	var copies copier
	kept := history.Steps{Summed: true}
	if err = work.Each(list, func(step history.Reversal) error { return keepReal(dir, step, &copies) }); err == nil {
		err = checkKept(dir, kept, list)
	}
	if err == nil {
		err = disk.SyncFileSystem(dir)
	}
	if err != nil {
		for _, step := range list {
			_ = os.Remove(history.LayerPath(dir, step.Number)) // they may be what fills the disk
		}
		return err
	}
	file.Steps = append(file.Steps, inside...)
	file.Steps[top.Number].Moved = ""
	return file.Save(dir)
}

// keepReal copies an applied file or link into the record, as the version that is to wait again.
func keepReal(dir string, step history.Reversal, copies *copier) error {
	path, kept := string(step.Path), history.LayerPath(dir, step.Number)
	// A try that was killed may have left one.
	if err := disk.RemoveTree(kept); err != nil || step.To.IsDir() {
		return err
	}
	if !step.To.IsFile() {
		return os.Symlink(string(step.To.Link), kept)
	}
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	if err := copies.copy(path, info, kept); err != nil {
		return err
	}
	return errors.Join(os.Chmod(kept, step.To.Mode), os.Chtimes(kept, time.Time{}, info.ModTime()))
}
