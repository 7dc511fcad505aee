package links

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// Below this size, writing the bytes that were read for the digest beats a clone.
const worthCloning = 64 << 10

// buildAll makes the directories in order, and what goes in them at once.
func (b Backend) buildAll(pieces []piece) error {
	var dirs, leaves []piece
	for _, p := range pieces {
		if p.as != asDir {
			leaves = append(leaves, p)
			continue
		}
		dirs = append(dirs, p)
		err := b.Ledger.Files().EditAt(p.rel, func(path string) error { return os.MkdirAll(path, 0o700) })
		if err != nil {
			return err
		}
	}
	type placed struct {
		record ledger.Record
		err    error
	}
	for i, made := range work.Map(leaves, func(p piece) (made placed) {
		made.record, made.err = b.build(p)
		return made
	}) {
		if errors.Is(made.err, fs.ErrPermission) {
			made.err = b.Ledger.Files().EditAt(leaves[i].rel, func(string) (err error) {
				made.record, err = b.build(leaves[i])
				return err
			})
		}
		if made.err == nil {
			b.Ledger.Put(leaves[i].rel, made.record)
		} else if !disk.Missing(made.err) {
			return made.err
		}
	}
	for _, p := range slices.Backward(dirs) {
		b.Ledger.Put(p.rel, ledger.RecordOf(p.actual))
		if err := os.Chmod(b.Ledger.Path(p.rel), ledger.Permissions(p.actual.Mode())); err != nil {
			return err
		}
	}
	return nil
}

func (b Backend) build(p piece) (record ledger.Record, err error) {
	path := b.Ledger.Path(p.rel)
	var shown []byte
	if p.as == asCopy {
		record, shown, err = b.Ledger.TakeForRun(p.rel, p.actual)
		// A large file has not been read yet.
		if err == nil && shown == nil && ledger.IsFile(p.actual) && !disk.Readable(b.Ledger.Survey().Real(p.rel)) {
			err = fs.ErrPermission
		}
	}
	switch {
	case p.as == asPointer || errors.Is(err, fs.ErrPermission):
		record = ledger.RecordOf(p.actual)
		record.Pointer, err = true, os.Symlink(b.pointer(p.rel), path)
	case err != nil:
	case ledger.IsLink(p.actual):
		target := b.Ledger.Views().Aim(p.rel, string(shown), b.Ledger.Space.Home())
		record.Sum, err = ledger.Digest([]byte(target)), os.Symlink(target, path)
	default:
		err = b.copyIn(p, shown, record.MaskedAs != "")
	}
	if err != nil {
		return record, err
	}
	made, err := os.Lstat(path)
	if err == nil {
		record.Placed = disk.StampOf(made)
	}
	return record, err
}

func (b Backend) copyIn(p piece, shown []byte, masked bool) (err error) {
	path := b.Ledger.Path(p.rel)
	if masked {
		shown = b.Shown(p.rel, p.actual, shown)
	}
	if masked || (shown != nil && len(shown) < worthCloning) {
		err = os.WriteFile(path, shown, 0o600)
	} else {
		err = disk.CopyFile(b.Ledger.Survey().Real(p.rel), path)
	}
	if err != nil {
		return err
	}
	if err := os.Chmod(path, ledger.Permissions(p.actual.Mode())); err != nil {
		return err
	}
	return os.Chtimes(path, p.actual.ModTime(), p.actual.ModTime())
}
