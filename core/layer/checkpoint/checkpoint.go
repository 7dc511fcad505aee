// Package checkpoint saves what passes through a layer, so that no run can cost the user a file:
// the project, the writable shares and the agents' state. It only ever reads those trees.
// Whoever calls it holds the layer's lock. docs/formats.md has the format.
package checkpoint

import (
	"path/filepath"
	"slices"
	"time"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/platform/disk"
)

const formatVersion = 1

// Kind says what a checkpoint was made for.
type Kind string

// The kinds.
const (
	Launch   Kind = "launch"
	Interval Kind = "interval" // during a run that lasts
	Return   Kind = "return"   // when a launch returned, and programs of its run stayed
	End      Kind = "end"      // when a run's last program ended
	Restore  Kind = "restore"
	Undo     Kind = "undo"
	Upgrade  Kind = "upgrade" // single files, from a store's list of changes in effect
)

// Checkpoint is checkpoints/NUMBER.json.
type Checkpoint struct {
	statefile.Sealed
	Number int   `json:"-"`
	Damage error `json:"-"` // nil if the record can be read

	Kind          Kind           `json:"kind"`
	CreatedUnixNS int64          `json:"created_unix_ns"`
	Command       statefile.Name `json:"command"`
	Directory     statefile.Name `json:"directory"`
	PID           int            `json:"pid"`            // of the supervisor
	Skip          []string       `json:"skip,omitempty"` // the setting checkpoint_skip
	// Unreached are the real paths of directories inside its trees that the run cannot get at. They are not saved.
	Unreached []statefile.Name `json:"unreached,omitempty"`
	// Off says that checkpoints are turned off, so that it holds only the files that run code.
	Off   bool   `json:"off,omitempty"`
	Trees []Tree `json:"trees"`

	// EndedUnixNS is when the run was settled, or the restore carried out.
	EndedUnixNS int64 `json:"ended_unix_ns,omitempty"`
	// ReturnNumber and EndNumber are the checkpoints of those kinds that belong to this launch's run. Each is zero if none was made.
	ReturnNumber int `json:"return,omitempty"`
	EndNumber    int `json:"end,omitempty"`
	// EndUnknown says that nothing saw the run end, as after a crash, so that any later change may be the user's.
	EndUnknown bool `json:"end_unknown,omitempty"`
	// Idle says that the run changed nothing.
	Idle bool `json:"idle,omitempty"`
	// Covered are the paths at which the run had the layer's version, and so could not reach the real one.
	Covered []Covered `json:"covered,omitempty"`
	// Held are those that were covered when the run began.
	Held []Held `json:"held,omitempty"`
	// BegunFileNS is when the run began, by the clock that stamps files.
	BegunFileNS int64 `json:"begun_file_ns,omitempty"`
	// Unsaved is what the run changed of the paths that were left out.
	Unsaved []Unsaved `json:"unsaved,omitempty"`
	// TakenBack is what restores have dealt with, of the run's changes.
	TakenBack []TakenBack `json:"taken_back,omitempty"`

	// Takes is what a restore deals with, if it is of a run.
	Takes *TakenBack `json:"takes,omitempty"`
	// Staged sums up the entries of each of git's index files that a restore writes, by its real path.
	Staged map[statefile.Name]string `json:"staged,omitempty"`
	// Restored are the real paths that a restore put back, and Undone says that it was taken back.
	Restored []statefile.Name `json:"restored,omitempty"`
	Undone   bool             `json:"undone,omitempty"`
	// Repeats says that an earlier checkpoint holds just the same.
	Repeats bool `json:"repeats,omitempty"`
}

// Covered is a real directory or file. Another one that takes its place is not covered.
type Covered struct {
	Path  statefile.Name `json:"path"`
	Inode uint64         `json:"inode"`
	CTime int64          `json:"ctime,omitempty"` // of a file
}

// Held is a path that was covered when a run began.
type Held struct {
	Path     statefile.Name `json:"path"`
	DirInode uint64         `json:"dir_inode"` // of the directory that it was in
}

// Role says why a tree passes through.
type Role string

// The roles.
const (
	Project Role = "project"
	Share   Role = "share" // or the repository of a linked work tree
	Agent   Role = "agent"
)

// Root is a tree to save.
type Root struct {
	Path statefile.Name `json:"root"`
	Role Role           `json:"role"`
	// Only names the one file to save of the directory, for a share that is a file.
	Only statefile.Name `json:"only,omitempty"`
}

// Abs gives the real path of a path in the tree.
func (r Root) Abs(path string) string { return filepath.Join(string(r.Path), path) }

// Tree is a root as it was saved. Its other paths are relative to the root.
type Tree struct {
	Root
	Index       pool.Digest `json:"index"`
	TakenUnixNS int64       `json:"taken_unix_ns"`
	// Print is a digest of the names, modes, sizes and times. It is zero if a file was too young for its times to tell.
	Print   pool.Digest      `json:"print,omitzero"`
	LeftOut []Note           `json:"left_out,omitempty"`
	Kept    []statefile.Name `json:"kept,omitempty"` // what looks as if it should be left out, and is not
	GitDirs []statefile.Name `json:"git_dirs,omitempty"`
	// Part, if set, has the tops of all that it holds. A restore saves no more than it replaces when the disk is full.
	Part []statefile.Name `json:"part,omitempty"`
}

// Note says why a path was left out.
type Note struct {
	Path   statefile.Name `json:"path"`
	Reason Reason         `json:"reason"`
}

// Created is when the checkpoint was begun.
func (c Checkpoint) Created() time.Time { return time.Unix(0, c.CreatedUnixNS) }

// HasNoEnd reports a run that is over, and was stored before ends were recorded.
func (c Checkpoint) HasNoEnd() bool {
	return c.EndedUnixNS != 0 && c.ReturnNumber == 0 && c.EndNumber == 0 && !c.EndUnknown
}

// CanBeUndone reports whether a restore began with this checkpoint, was carried out, and has not been taken back.
func (c Checkpoint) CanBeUndone() bool { return c.Kind == Restore && c.EndedUnixNS != 0 && !c.Undone }

// Project is the root of the project that passed through, if one did.
func (c Checkpoint) Project() string {
	if len(c.Trees) > 0 && c.Trees[0].Role == Project {
		return string(c.Trees[0].Path)
	}
	return ""
}

// Roots lists the trees that it holds.
func (c Checkpoint) Roots() (roots []Root) {
	for _, t := range c.Trees {
		roots = append(roots, t.Root)
	}
	return roots
}

// GitDirOf returns the outermost git directory that holds a path, or is it, and the rest of the path.
func (t Tree) GitDirOf(path string) (dir, inner string, ok bool) {
	if slices.Contains(t.GitDirs, ".") {
		return ".", path, true
	}
	dir, ok = gitdir.Outermost(path)
	inner, _ = disk.Below(path, dir)
	return dir, inner, ok
}

// Holds reports whether a real path is in one of its trees.
func (c Checkpoint) Holds(path string) bool {
	return slices.ContainsFunc(c.Trees, func(t Tree) bool { return disk.Within(path, string(t.Path)) })
}
