// Package change is how a difference between two versions of the user's files is told: as rows, and as a diff with no secret in it.
// A layer's review, a project's changes and a snapshot's all use it.
package change

import (
	"errors"

	"example.com/quarters/core/fault"
)

// Action is what applying a change does to its path.
type Action string

// The actions.
const (
	Added    Action = "added"
	Modified Action = "modified"
	Deleted  Action = "deleted"
)

// Sign is the action in one character.
func (a Action) Sign() string { return map[Action]string{Added: "+", Modified: "~", Deleted: "-"}[a] }

// Type is what is at a path.
type Type string

// The types.
const (
	File    Type = "file"
	Dir     Type = "dir"
	Symlink Type = "symlink"
)

// Version differs whenever either side of a change does.
type Version string

// Row is one line of a review: a path, or a whole tree.
type Row struct {
	Path        string // such as "~/.zshrc"; raw bytes
	Action      Action
	Type        Type
	RunsAtStart bool
	Conflict    bool
	Cache       bool   // it is nothing but a tool's cache
	Flag        string // why applying everything leaves it waiting
	Entries     int    // the files and links of a tree
	Bytes       int64
	Notes       []string // what to know of a row of the project
	By          []Author // those that could have made it
	Version     Version
	// ReplacesSecret says that it has a new token for one of the user's, which may be dead by now.
	ReplacesSecret bool

	// Members are the lister's own numbers for the paths that the row stands for.
	Members []int
}

// ErrStale says that a change is no longer what was shown.
var ErrStale = errors.New("has changed since it was shown")

// Stale is ErrStale for a path, as the user is told it.
func Stale(path string) error {
	return fault.New(fault.Conflict, "%s %w", path, ErrStale).WithHint("look at it again")
}
