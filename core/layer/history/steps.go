package history

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/files/journal"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

// Steps is home-kept/NUMBER/steps.json. For step i, old-i holds the bytes that
// it replaced, and layer-i the masked version that waits again after an undo.
type Steps struct {
	statefile.Sealed
	Steps []KeptStep `json:"steps"`
	// Summed says that the steps have the digests of their kept files.
	Summed bool `json:"summed,omitempty"`
	// Spared are deleted directories that had to stay. They leave the layer with the steps.
	Spared []statefile.Name `json:"spared,omitempty"`
}

// KeptStep is one step of an apply.
type KeptStep struct {
	journal.Step
	Rel      statefile.Name `json:"place"`
	Taken    statefile.Name `json:"taken"`
	Sum      string         `json:"sum,omitempty"` // of the bytes that were written
	Partial  bool           `json:"partial,omitempty"`
	OldSum   string         `json:"old_sum,omitempty"`
	LayerSum string         `json:"layer_sum,omitempty"` // only if it is not Sum
	// DeletedUnixNS is when a run deleted the path, by which an undo still knows the run.
	DeletedUnixNS int64 `json:"deleted_unix_ns,omitempty"`
	// Stored is the version of the layer that was applied while programs ran, and Merged says that the home got more than that.
	Stored disk.Stamp `json:"stored,omitzero"`
	Merged bool       `json:"merged,omitempty"`
	// Moved is the fingerprint of a directory that went home whole. Its Tree stands for the steps inside it.
	Moved string `json:"moved,omitempty"`
}

// WaitingSum is the digest of the version that waits again.
func (s KeptStep) WaitingSum() string { return cmp.Or(s.LayerSum, s.Sum) }

// OldPath holds the bytes that a step replaced.
func OldPath(dir string, step int) string { return fmt.Sprintf("%s/old-%d", dir, step) }

// LayerPath holds the version that waits again after an undo.
func LayerPath(dir string, step int) string { return fmt.Sprintf("%s/layer-%d", dir, step) }

// Save writes the steps into a record.
func (f *Steps) Save(dir string) error {
	return statefile.Save(dir+"/steps.json", Version, f)
}

// LoadSteps reads the steps of a record.
func LoadSteps(dir string) (file Steps, err error) {
	if err := Load(dir+"/steps.json", &file); err != nil {
		return file, err
	}
	unsound := func(step KeptStep) bool {
		// Undo would take a replaced file for an added one, and delete it with its kept bytes.
		lostItsPast := step.OldSum != "" && !step.From.IsFile()
		movedNoNewDir := step.Moved != "" && (step.From != nil || !step.To.IsDir())
		leavesLayer := !step.Rel.IsRelative() || !step.Taken.IsRelative()
		return lostItsPast || movedNoNewDir || leavesLayer || !step.Sound()
	}
	if slices.ContainsFunc(file.Steps, unsound) || slices.ContainsFunc(file.Spared, func(rel statefile.Name) bool { return !rel.IsRelative() }) {
		return file, statefile.Damaged(dir+"/steps.json", errors.New("it has a step that makes no sense"))
	}
	return file, nil
}

// publishRecord gives the record of a committed apply its number, unless an earlier try has.
func publishRecord(sp space.Space, number int, j *journal.Journal) (Steps, error) {
	dir := Dir(sp, number)
	if !disk.Exists(dir) {
		if err := os.Rename(UnpublishedDir(sp), dir); err != nil {
			return Steps{}, err
		}
	}
	if err := disk.Sync(sp.KeptDir()); err != nil {
		return Steps{}, err
	}
	file, err := LoadSteps(dir)
	if _, skipped := j.FirstSkipped(); err != nil || !skipped || len(file.Steps) != len(j.Steps) {
		return file, err
	}
	for i := range file.Steps {
		file.Steps[i].Skipped = j.Steps[i].Skipped
	}
	return file, file.Save(dir)
}

// Reversal is a step of an apply, and its number there.
type Reversal struct {
	KeptStep
	Number int
	Buried bool // its directory is gone, or a link is there: nothing can be at its path
}

// Reversals lists the steps that an undo takes back.
func Reversals(file Steps) (list []Reversal) {
	notDirs := map[string]bool{}
	for i, step := range file.Steps {
		if !step.Skipped {
			list = append(list, Reversal{step, i, notDirs[filepath.Dir(string(step.Path))]})
			notDirs[string(step.Path)] = !step.To.IsDir()
		}
	}
	return list
}
