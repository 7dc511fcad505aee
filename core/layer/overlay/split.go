package overlay

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/sandbox"
)

// splitter plans an overlay in parts.
//
// The kernel refuses to lay an overlay over a directory with a mount below it. So the directories on the way
// to each mount are rebuilt in the middle layer, and each of their subdirectories gets an overlay of its own.
// A btrfs subvolume counts as a mount: each numbers its inodes afresh, and one overlay would show two files as the same.
// All keep their changes at the usual path in the one upper directory, so a scan sees no difference.
type splitter struct {
	home    string
	rebuilt map[string]bool
	nodes   map[string]sandbox.Node
	guarded map[string]bool // directories in which something is hidden or masked
	parts   []sandbox.Part
	upper   string
	// addUpper makes a directory in the upper one.
	addUpper func(rel string, actual fs.FileInfo) error
	// addFile takes in a file or a link.
	addFile func(rel string, actual fs.FileInfo) error
}

// boundaries lists the mount points below a home, and the subvolumes that a layer shows.
func boundaries(home string, table *pathtable.Table) ([]string, error) {
	mounts, err := disk.MountsBelow(home)
	if err != nil {
		return nil, err
	}
	found := slices.Clone(mounts)
	for _, top := range append(mounts, home) {
		subvolumes, err := disk.SubvolumesBelow(top)
		if err != nil {
			return nil, err
		}
		for _, subvolume := range subvolumes {
			if rel, _ := disk.Below(subvolume, home); !table.Of(rel).IsWithheld() {
				found = append(found, subvolume)
			}
		}
	}
	return found, nil
}

// newSplitter returns nil for a home that one overlay can show.
func newSplitter(home string, table *pathtable.Table) (*splitter, error) {
	mounts, err := boundaries(home, table)
	if len(mounts) == 0 {
		return nil, err
	}
	s := &splitter{home: home, rebuilt: map[string]bool{".": true}, nodes: map[string]sandbox.Node{}, guarded: map[string]bool{}}
	for _, mount := range mounts {
		rel, _ := disk.Below(mount, home)
		pathtable.AddParents(s.rebuilt, rel)
	}
	return s, nil
}

// split fills the overlay's plan in.
func (s *splitter) split(overlay *sandbox.Overlay) error {
	s.upper = overlay.Upper
	for _, node := range overlay.Middle {
		s.nodes[node.Path] = node
		pathtable.AddParents(s.guarded, node.Path)
	}
	if err := s.rebuild("."); err != nil {
		return err
	}
	overlay.Split, overlay.Parts, overlay.Middle = true, s.parts, nil
	for _, rel := range slices.Sorted(maps.Keys(s.nodes)) {
		// With nothing below it to hide, a whiteout would be listed as an entry.
		if node := s.nodes[rel]; node.Mode != sandbox.Whiteout || !s.rebuilt[pathtable.Parent(rel)] {
			node.Path = rel
			overlay.Middle = append(overlay.Middle, node)
		}
	}
	return nil
}

func (s *splitter) rebuild(dir string) error {
	entries, err := os.ReadDir(filepath.Join(s.home, dir))
	if err != nil {
		return fault.New(fault.Unsupported, "a file system is mounted below the home, in a directory that cannot be read (%w)", err).
			WithHint("unmount it to use the overlay backend")
	}
	for _, entry := range entries {
		rel := filepath.Join(dir, entry.Name())
		node, madeUp := s.nodes[rel]
		if madeUp && (!node.Mode.IsDir() || !entry.IsDir()) {
			continue
		}
		// What has gone, or is a mount whose server has, is left out.
		if actual, _ := entry.Info(); ledger.IsDir(actual) {
			err = s.addDir(rel, actual)
		} else if actual != nil && ledger.Ordinary(actual) {
			err = s.addFile(rel, actual)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *splitter) addDir(rel string, actual fs.FileInfo) error {
	s.nodes[rel] = sandbox.Node{Mode: fs.ModeDir | actual.Mode().Perm()}
	stored, err := disk.Lookup(filepath.Join(s.upper, rel))
	if err != nil || (stored != nil && !stored.IsDir()) {
		return err // a run has deleted or replaced it
	}
	caught := stored != nil || s.guarded[rel] || disk.Writable(filepath.Join(s.home, rel))
	if caught && stored == nil {
		if err := s.addUpper(rel, actual); err != nil {
			return err
		}
	}
	if caught && s.rebuilt[rel] {
		return s.rebuild(rel)
	}
	s.parts = append(s.parts, sandbox.Part{Path: rel, Caught: caught, Guarded: s.guarded[rel]})
	return nil
}
