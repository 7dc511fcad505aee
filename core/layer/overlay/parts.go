package overlay

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/sandbox"
)

// Every launch mounts each subdirectory of the rebuilt directories, and copies each file.
const (
	mostSubdirs = 400
	mostEntries = 2000
	copyBudget  = 16 << 20 // past this, files are read-only
)

// checkSplit fails for a home that would take too long to rebuild.
func checkSplit(home string, table *pathtable.Table) error {
	s, err := newSplitter(home, table)
	if s == nil {
		return err
	}
	var subdirs, all int
	for dir := range s.rebuilt {
		if table.Of(dir).IsWithheld() {
			continue
		}
		entries, _ := disk.List(filepath.Join(home, dir))
		all += len(entries)
		subdirs += len(slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return !entry.IsDir() }))
	}
	if subdirs > mostSubdirs || all > mostEntries {
		return fault.New(fault.Unsupported, "a file system or a btrfs subvolume is mounted below the home, among more than %d directories or %d files", mostSubdirs, mostEntries).
			WithHint("keep it elsewhere, and link to it")
	}
	return nil
}

// split plans the mount for a home with mounts or subvolumes below it, and makes the upper directories that its parts need.
func (o Backend) split(overlay *sandbox.Overlay) error {
	s, err := newSplitter(o.Ledger.Survey().RealHome, o.Ledger.Survey().Table)
	if s == nil {
		return err
	}
	budget := int64(copyBudget)
	s.addUpper = o.addUpper
	s.addFile = func(rel string, actual fs.FileInfo) error {
		node := sandbox.Node{Mode: actual.Mode(), ModTime: actual.ModTime()}
		var err error
		switch {
		case ledger.IsLink(actual):
			node.Data, err = ledger.ReadNode(o.Ledger.Survey().Real(rel), actual)
		case o.Ledger.Survey().Of(rel).IsMerged():
			node.Data, err = disk.Read(o.Ledger.Survey().Real(rel), ledger.MaxAgentBytes)
		default:
			node.Data, err = disk.Read(o.Ledger.Survey().Real(rel), min(inventory.MaxClone, budget))
			budget -= int64(len(node.Data))
		}
		if err != nil && (disk.Missing(err) || !ledger.IsFile(actual)) {
			return nil
		}
		s.nodes[rel] = node
		if err != nil && !disk.Exists(o.Ledger.Path(rel)) {
			s.parts = append(s.parts, sandbox.Part{Path: rel})
		}
		return nil
	}
	return cmp.Or(s.split(overlay), o.Ledger.Save())
}

func (o Backend) addUpper(rel string, actual fs.FileInfo) error {
	// The scan must be able to enter it, whoever's the real one is.
	record := ledger.RecordOf(actual)
	record.Mode |= 0o500
	o.Ledger.Put(rel, record)
	return o.Ledger.Files().EditAt(rel, func(path string) error {
		return o.Ledger.Files().EndingWithMode(rel, ledger.Permissions(record.Mode), func() error { return os.Mkdir(path, 0o700) })
	})
}

// splitForProbe plans the same mounts with no files in them. Something may be hidden at each of the known paths.
func splitForProbe(home string, known []string, overlay *sandbox.Overlay) error {
	s, err := newSplitter(home, pathtable.New())
	if s == nil {
		return err
	}
	for _, rel := range known {
		pathtable.AddParents(s.guarded, rel)
	}
	s.addFile = func(string, fs.FileInfo) error { return nil }
	s.addUpper = func(rel string, _ fs.FileInfo) error { return os.Mkdir(overlay.Upper+"/"+rel, 0o700) }
	return s.split(overlay)
}
