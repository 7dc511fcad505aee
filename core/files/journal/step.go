package journal

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/platform/disk"
)

// Node is one version of a path. A nil Node is its absence.
type Node struct {
	Mode    fs.FileMode     `json:"mode"`
	Link    statefile.Name  `json:"link,omitempty"`
	ModTime int64           `json:"mtime,omitempty"`
	Group   *int            `json:"group,omitempty"`
	Attrs   disk.Attributes `json:"attributes,omitempty"`
}

// IsDir reports whether the node is a directory.
func (n *Node) IsDir() bool { return n != nil && n.Mode.IsDir() }

// IsFile reports whether the node is a regular file.
func (n *Node) IsFile() bool { return n != nil && n.Mode.IsRegular() }

// Describe reads the version of a path that info was taken from.
func Describe(path string, info fs.FileInfo) (*Node, error) {
	if info == nil {
		return nil, nil
	}
	node := &Node{Mode: info.Mode()}
	if info.Mode().Type() == fs.ModeSymlink {
		target, err := os.Readlink(path)
		node.Link = statefile.Name(target)
		return node, err
	}
	if !info.IsDir() {
		node.ModTime = info.ModTime().UnixNano()
	}
	if group := int(disk.Raw(info).Gid); group != os.Getegid() {
		node.Group = &group
	}
	var err error
	node.Attrs, err = disk.ReadAttributes(path)
	return node, err
}

// Step takes one path from one version to another.
type Step struct {
	Path statefile.Name `json:"path"`
	From *Node          `json:"from,omitempty"`
	To   *Node          `json:"to,omitempty"`
	// Seen is the stamp of From. If the path has another by the time of the step, it is left alone.
	Seen    disk.Stamp     `json:"seen,omitzero"`
	Staged  statefile.Name `json:"staged,omitempty"`
	Skipped bool           `json:"skipped,omitempty"`
	Whole   *Whole         `json:"whole,omitempty"`
}

// needsStaging is false for a deletion, and for a directory that only changes its mode.
func (s Step) needsStaging() bool { return s.To != nil && (!s.To.IsDir() || !s.From.IsDir()) }

// movesIntoPlace is true for what is staged under a name of its own.
func (s Step) movesIntoPlace() bool {
	name := filepath.Base(string(s.Staged))
	return strings.HasPrefix(name, stagingPrefix) && name != filepath.Base(string(s.Path))
}

// ridesAlong is true for what is staged inside a new directory, and arrives with it.
func (s Step) ridesAlong() bool { return s.Staged != "" && !s.movesIntoPlace() }

func (s Step) dir() string { return filepath.Dir(string(s.Path)) }

// Sound reports whether a step that was read from a file could have been written by a transaction.
func (s Step) Sound() bool {
	ordinary := func(n *Node) bool {
		return n == nil || n.Mode.IsRegular() || n.IsDir() || n.Mode.Type() == fs.ModeSymlink
	}
	if s.Whole != nil && (!s.Whole.Outside.IsAbs() || (!s.arrivesWhole() && !s.leavesWhole())) {
		return false
	}
	// A damaged journal must not name anything of the user's for deletion.
	if s.leavesWhole() && s.Whole.Seen == "" && filepath.Base(filepath.Dir(string(s.Whole.Outside))) != "trash" {
		return false
	}
	return s.Path.IsAbs() && (s.From != nil || s.To != nil) && ordinary(s.From) && ordinary(s.To)
}

// finds reports whether a path is still the version that the step replaces.
func (s Step) finds(current fs.FileInfo) bool {
	switch {
	case current == nil || s.From == nil:
		return current == nil && s.From == nil
	case s.From.IsDir():
		return current.IsDir()
	}
	// Not the ctime: replacing one name of a file changes that of its other names.
	now := disk.StampOf(current)
	now.CTime = s.Seen.CTime
	return now == s.Seen && current.Mode() == s.From.Mode
}
