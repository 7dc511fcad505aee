// Package journal changes a set of real paths as one transaction.
//
// Every new version is first built out of sight, and synced. A failure or a
// kill up to then is rolled back. After the journal is marked committed, each
// path changes by one rename, and whoever finds the journal finishes the job.
package journal

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

const formatVersion = 1

// Journal is a transaction.
type Journal struct {
	statefile.Sealed
	Committed bool            `json:"committed"`
	Purpose   json.RawMessage `json:"purpose,omitempty"` // the caller's, for what it must do afterwards
	Steps     []Step          `json:"steps"`             // parents first
	// Opened are the read-only directories that were made writable, and their modes.
	Opened []Step `json:"opened,omitempty"`
	// Rooms are the directories for staging, as they are made. Most are then moved beside the journal.
	Rooms []statefile.Name `json:"rooms,omitempty"`

	path   string
	secret string // in the names of what is staged
}

// Plan is a transaction that has not begun.
type Plan struct {
	Steps   []Step
	Purpose any
	// Home is the tree in which read-only directories may be opened. Elsewhere, as in the Nix store, they mean no.
	Home string
	// Write creates the new contents of step i at path, with mode 0600. Calls may be concurrent.
	Write func(i int, path string) error
	// Links makes step i another name of the file at a real path, or of its new version if an earlier step
	// has that path. Where the file system cannot link the two, Write is called after all.
	Links  map[int]string
	Riders Riders
	// Prepared runs when all is staged, before the commit.
	Prepared func() error
	Progress work.Progress
}

// Run carries out a plan, with its journal at path. The caller then does what
// follows from the steps that were not skipped, and calls Finish.
func Run(ctx context.Context, path string, plan Plan) (*Journal, error) {
	purpose, err := json.Marshal(plan.Purpose)
	if err != nil {
		return nil, err
	}
	j := &Journal{Purpose: purpose, Steps: slices.Clone(plan.Steps), path: path}
	if err := j.layOut(plan.Home); err != nil {
		return nil, err
	}
	if err = j.save(); err == nil {
		err = j.stage(ctx, plan)
	}
	if err == nil {
		j.Committed = true
		if err = j.save(); err != nil {
			// The mark may have reached the disk, and a commit must never find its files half removed.
			j.Committed = false
			if j.markedOnDisk() {
				return nil, unfinished(err)
			}
		}
	}
	if err != nil {
		return nil, errors.Join(err, j.rollBack())
	}
	if err := j.commit(false); err != nil {
		return nil, unfinished(err)
	}
	return j, nil
}

// Resume deals with the journal of an interrupted command. It returns one that
// is now carried out, as Run would have, and nil if there was none or it was rolled back.
func Resume(path string) (*Journal, error) {
	if err := statefile.Tidy(path); err != nil {
		return nil, err
	}
	j := &Journal{path: path}
	if found, err := statefile.Load(path, formatVersion, j); err != nil || !found {
		return nil, err
	}
	if err := j.check(); err != nil {
		return nil, statefile.Damaged(path, err)
	}
	j.findRooms()
	if !j.Committed {
		return nil, j.rollBack()
	}
	if err := j.commit(true); err != nil {
		return nil, unfinished(err)
	}
	return j, nil
}

// ReadPurpose reads what the journal at path is for, and reports whether there is one.
func ReadPurpose(path string, into any) (found bool, err error) {
	var j Journal
	if found, err = statefile.Load(path, formatVersion, &j); err != nil || !found {
		return found, err
	}
	return true, json.Unmarshal(j.Purpose, into)
}

// FirstSkipped returns the path of a step that was left undone, if there is one.
func (j *Journal) FirstSkipped() (path string, ok bool) {
	i := slices.IndexFunc(j.Steps, func(step Step) bool { return step.Skipped })
	if i < 0 {
		return "", false
	}
	return string(j.Steps[i].Path), true
}

// Skipped lists the paths of all the steps that were left undone.
func (j *Journal) Skipped() (paths []statefile.Name) {
	for _, step := range j.Steps {
		if step.Skipped {
			paths = append(paths, step.Path)
		}
	}
	return paths
}

// Finish deletes the journal.
func (j *Journal) Finish() error {
	if err := disk.RemoveTree(j.path); err != nil {
		return err
	}
	return disk.Sync(filepath.Dir(j.path))
}

// check makes sure that a damaged journal deletes nothing but what a transaction staged.
func (j *Journal) check() error {
	for _, step := range j.Steps {
		staged := step.Staged.IsAbs() && strings.Contains(string(step.Staged), "/"+stagingPrefix)
		if !step.Sound() || staged != step.needsStaging() || (!staged && step.Staged != "") {
			return errors.New("it has a step that makes no sense")
		}
	}
	for _, room := range j.Rooms {
		if !room.IsAbs() || !strings.HasPrefix(filepath.Base(string(room)), stagingPrefix) {
			return errors.New("it stages in a directory that is not its own")
		}
	}
	for _, dir := range j.Opened {
		if !dir.Sound() || !dir.To.IsDir() {
			return errors.New("it has a directory with no mode")
		}
	}
	return nil
}

func (j *Journal) save() error { return statefile.Save(j.path, formatVersion, j) }

func (j *Journal) markedOnDisk() bool {
	var saved Journal
	_, err := statefile.Load(j.path, formatVersion, &saved)
	return err != nil || saved.Committed
}

func (j *Journal) rollBack() (err error) {
	for _, step := range j.Steps {
		if step.movesIntoPlace() {
			err = errors.Join(err, disk.RemoveTree(string(step.Staged)))
		}
	}
	if err = errors.Join(err, j.closeRooms(), j.closeDirs(false)); err != nil {
		return err
	}
	return j.Finish()
}

func unfinished(cause error) error {
	return fault.New(fault.Of(cause).Kind, "the change was begun and could not be finished: %w", cause).
		WithHint("no file is half written; mend the cause, and the next command on this space finishes it")
}
