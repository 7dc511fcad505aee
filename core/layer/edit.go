package layer

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/platform/disk"
)

// IdleEditor changes a layer in which nothing runs.
type IdleEditor struct{ layer *Layer }

// Idle gives that part of the layer.
func (l *Layer) Idle() IdleEditor { return IdleEditor{l} }

// Prepare must come before Restore. It changes nothing that a scan or a run can see.
func (x IdleEditor) Prepare(found *scan.Result) error {
	if err := found.RecordBases(); err != nil {
		return err
	}
	if found.Editable {
		return nil
	}
	found.Editable = true
	return x.layer.backend().PrepareEdits(found)
}

// Restore makes a change wait again: a deletion if mode is nil, else a directory,
// or a file or link that is taken from source. Parents must come first.
func (x IdleEditor) Restore(rel string, mode *fs.FileMode, source string) error {
	inLayer, err := x.makeDirs(pathtable.Parent(rel))
	if err != nil || !inLayer {
		return err
	}
	return x.layer.Ledger.Files().EditAt(rel, func(path string) error {
		if current, _ := os.Lstat(path); mode != nil && mode.IsDir() && ledger.IsDir(current) {
			return os.Chmod(path, *mode)
		}
		if err := disk.RemoveTree(path); err != nil {
			return err
		}
		switch {
		case mode == nil:
			return x.layer.backend().MarkDeleted(rel)
		case mode.IsDir():
			return x.layer.Ledger.Files().EndingWithMode(rel, *mode, func() error { return os.Mkdir(path, 0o700) })
		}
		return disk.Link(source, path)
	})
}

// RestoreTree makes a new directory wait again with all that is in it, unless an earlier try has moved it from source.
func (x IdleEditor) RestoreTree(rel, source string) error {
	if kept, err := disk.Lookup(source); kept == nil {
		return err
	}
	if inLayer, err := x.makeDirs(pathtable.Parent(rel)); err != nil || !inLayer {
		return err
	}
	return x.layer.Ledger.Files().EditAt(rel, func(path string) error { return disk.Publish(source, path) })
}

// Unseal makes a tree of the layer readable, so that a scan can list what is to be discarded.
// What lies too deep for any path to name it is deleted at once.
func (x IdleEditor) Unseal(rel string) error {
	return disk.Walk(x.layer.Ledger.Path(rel), disk.Unbounded, func(below string, entry fs.DirEntry, err error) error {
		path := filepath.Join(x.layer.Ledger.Path(rel), below)
		if disk.Missing(err) && below != "." {
			return nil // it went with a directory that was too deep
		} else if err != nil {
			return err
		}
		if _, err := entry.Info(); errors.Is(err, syscall.ENAMETOOLONG) {
			return cmp.Or(disk.RemoveTree(filepath.Dir(path)), fs.SkipDir)
		}
		if entry.IsDir() && !disk.Writable(path) {
			return os.Chmod(path, 0o700)
		}
		return nil
	})
}

// makeDirs gives the layer a directory of its own at a path. It reports false,
// and does nothing, if the path is inside something that waits as deleted or replaced.
func (x IdleEditor) makeDirs(rel string) (bool, error) {
	if rel == "." {
		return true, nil
	}
	if inLayer, err := x.makeDirs(pathtable.Parent(rel)); err != nil || !inLayer {
		return false, err
	}
	current, err := disk.Lookup(x.layer.Ledger.Path(rel))
	if err != nil || ledger.IsDir(current) {
		return err == nil, err
	}
	record, recorded := x.layer.Ledger.Records()[rel]
	replaced := current != nil && x.layer.backend().Inspect(rel, current) != scan.Untouched
	vanished := current == nil && recorded && !record.Pointer && !x.layer.backend().MarksDeletions()
	if replaced || vanished {
		return false, nil
	}
	actual, err := x.layer.Ledger.RealAt(rel)
	if !ledger.IsDir(actual) {
		return false, err
	}
	x.layer.Ledger.Put(rel, ledger.RecordOf(actual))
	return true, x.layer.Ledger.Files().EditAt(rel, func(path string) error {
		// What is here is one of the backend's own links, and nothing may be written through it.
		if err := disk.RemoveTree(path); err != nil {
			return err
		}
		return x.layer.Ledger.Files().EndingWithMode(rel, ledger.Permissions(actual.Mode()), func() error { return os.Mkdir(path, 0o700) })
	})
}
