package journal

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"example.com/quarters/core/fault"
	"example.com/quarters/platform/disk"
)

// errChanged says that the user got to a path between the check and the step.
var errChanged = errors.New("changed meanwhile")

// commit can be repeated. It goes from the deepest path up, so that a directory is
// empty before it goes. On the last try a step that fails is skipped, or one
// immutable file would block the space for good. A full disk is waited out.
func (j *Journal) commit(lastTry bool) error {
	skipped, gone := false, j.goneDirs()
	try := func(step *Step, do func() error) error {
		err := do()
		if skip := errors.Is(err, errChanged) || (lastTry && !fault.Is(err, fault.ResourceLimit)); err != nil && !skip {
			return err
		}
		step.Skipped, skipped = err != nil, skipped || err != nil
		return nil
	}
	for i := range j.Steps {
		if step := &j.Steps[i]; step.arrivesWhole() && !step.Skipped {
			if err := try(step, step.fetch); err != nil {
				return err
			}
			// The stand-in must not arrive with its parent.
			if step.Skipped {
				_ = os.Remove(string(step.Staged)) // if it does, it is an empty directory
			}
		}
	}
	for i := range slices.Backward(j.Steps) {
		if step := &j.Steps[i]; !step.Skipped && !step.ridesAlong() && !gone[step.dir()] {
			if err := try(step, step.take); err != nil {
				return err
			}
		}
	}
	if skipped {
		j.skipBelowSkipped()
		// Once its staged file is gone, only the journal tells a skipped step from a finished one.
		if err := j.save(); err != nil {
			return err
		}
	}
	return j.tidy()
}

// tidy clears away what was staged and has not arrived, and makes the commit durable.
func (j *Journal) tidy() error {
	changedDirs := map[string]bool{}
	for _, step := range j.Steps {
		if step.arrivesWhole() && step.Skipped {
			if err := step.sendBack(); err != nil {
				return err
			}
		}
		if step.leavesWhole() && step.Whole.Seen == "" {
			_ = disk.RemoveTree(string(step.Whole.Outside)) // it is out of the way, which is all that the step promises
		}
		if step.Whole != nil {
			changedDirs[filepath.Dir(string(step.Whole.Outside))] = true
		}
	}
	for _, step := range j.Steps {
		if step.movesIntoPlace() && (step.Skipped || step.From != nil) {
			if err := disk.RemoveTree(string(step.Staged)); err != nil {
				return err
			}
		}
		changedDirs[step.dir()] = true
	}
	if err := j.closeRooms(); err != nil {
		return err
	}
	maps.DeleteFunc(changedDirs, func(dir string, _ bool) bool { return !disk.Writable(dir) })
	if err := j.closeDirs(true); err != nil {
		return err
	}
	// A directory may have been given a mode that lets no one open it.
	if err := disk.SyncAll(slices.Sorted(maps.Keys(changedDirs))); !errors.Is(err, fs.ErrPermission) {
		return err
	}
	return nil
}

// goneDirs lists the directories that an earlier try has removed. A link may be in the
// place of one now, and the steps below it must not be repeated through that link.
func (j *Journal) goneDirs() map[string]bool {
	gone := map[string]bool{}
	for _, step := range j.Steps {
		if path := string(step.Path); step.From.IsDir() && !step.To.IsDir() {
			current, err := disk.Lookup(path)
			gone[path] = gone[filepath.Dir(path)] || (err == nil && (current == nil || !current.IsDir()))
		}
	}
	return gone
}

func (s Step) take() error {
	path, staged := string(s.Path), string(s.Staged)
	current, err := disk.Lookup(path)
	if err != nil {
		return err
	}
	switch {
	case s.To == nil && current == nil, s.To != nil && !s.needsStaging():
		return nil
	case s.To != nil && s.arrived(current):
		return nil
	case s.leavesWhole():
		return s.takeAway()
	case !s.finds(current), s.To != nil && !disk.Exists(staged):
		return errChanged
	case s.To == nil:
		if err := os.Remove(path); !errors.Is(err, syscall.ENOTEMPTY) {
			return err
		}
		return errChanged
	case current == nil:
		if err := disk.Publish(staged, path); !errors.Is(err, fs.ErrExist) {
			return err
		}
		return errChanged
	case current.IsDir() == s.To.IsDir():
		return os.Rename(staged, path)
	}
	return swapTypes(staged, path)
}

// arrived reports whether an earlier try has moved the staged version into place.
// If the old version is still there, then someone has deleted the staged one.
func (s Step) arrived(current fs.FileInfo) bool {
	staged, err := disk.Lookup(string(s.Staged))
	if err != nil || current == nil {
		return false
	}
	exchanged := staged != nil && staged.IsDir() != s.To.IsDir()
	return exchanged || (staged == nil && !s.finds(current))
}

// No rename puts a directory in a file's place or the reverse, but an exchange does.
func swapTypes(staged, path string) error {
	if entries, _ := os.ReadDir(path); len(entries) > 0 {
		if info, err := os.Lstat(path); err != nil || info.IsDir() {
			return errChanged
		}
	}
	err := disk.Exchange(staged, path)
	// A read-only directory can be deleted, but not given another parent.
	if disk.LacksRenameFlag(err) || errors.Is(err, fs.ErrPermission) {
		if err = os.Remove(path); err == nil {
			err = os.Rename(staged, path)
		}
	}
	return err
}

func (j *Journal) skipBelowSkipped() {
	skipped := map[string]bool{}
	for i := range j.Steps {
		step := &j.Steps[i]
		step.Skipped = step.Skipped || (step.ridesAlong() && skipped[step.dir()])
		skipped[string(step.Path)] = step.Skipped
	}
}

// closeDirs gives directories their modes: those that were opened and, after a commit, those of the steps.
func (j *Journal) closeDirs(committed bool) error {
	final := map[string]Step{}
	for _, dir := range j.Opened {
		final[string(dir.Path)] = dir
	}
	for _, step := range j.Steps {
		if committed && !step.Skipped && step.To.IsDir() {
			final[string(step.Path)] = step
		}
	}
	for _, path := range slices.Backward(slices.Sorted(maps.Keys(final))) {
		current, err := disk.Lookup(path)
		if err == nil && current != nil && current.IsDir() {
			err = cmp.Or(dress(path, final[path].To), setTime(path, final[path].To))
		}
		if err != nil && !errors.Is(err, fs.ErrPermission) {
			return err
		}
	}
	return nil
}
