package ledger

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/text/linediff"
	"example.com/quarters/platform/disk"
)

// MaxAgentBytes is the largest file of an agent that is merged. One that holds a login
// can also hold a history, and so outgrow what a review would show.
const MaxAgentBytes = 128 << 20

// TakeForRun is take, and also keeps the text of an agent's file that is too large for that.
func (l *Ledger) TakeForRun(rel string, actual fs.FileInfo) (record Record, shown []byte, err error) {
	record, shown, err = l.take(rel, actual)
	large := IsFile(actual) && actual.Size() > linediff.MaxBytes && actual.Size() <= MaxAgentBytes
	if err != nil || !large || !l.home.Of(rel).IsMerged() {
		return record, shown, err
	}
	if shown, err = disk.Read(l.home.Real(rel), MaxAgentBytes); err == nil {
		record.Sum, err = l.Originals().Keep(shown)
	}
	return record, shown, err
}

// take records a real file or link as the layer is about to show it, and returns
// what to show. The text of a masked file, an agent's settings or git's is kept for merges.
func (l *Ledger) take(rel string, actual fs.FileInfo) (record Record, shown []byte, err error) {
	if file, masked := l.home.Dotfiles[rel]; masked {
		name := l.home.MaskName(rel)
		shown, secrets := l.masker.Mask(name, file.Data)
		record = RecordOf(file.Info)
		record.MaskedAs, record.Secrets = statefile.Name(name), secrets > 0
		record.Sum, err = l.Originals().Keep(shown)
		return record, shown, err
	}
	record = RecordOf(actual)
	if actual.IsDir() || actual.Size() > linediff.MaxBytes {
		return record, nil, nil
	}
	if shown, err = ReadNode(l.home.Real(rel), actual); err != nil {
		return record, nil, err
	}
	record.Sum = Digest(shown)
	isGitConfig := inventory.IsHeld(rel) && gitdir.IsConfig(path.Base(rel))
	if IsFile(actual) && (isGitConfig || l.home.Of(rel).IsMerged()) {
		_, err = l.Originals().Keep(shown)
	}
	return record, shown, err
}

// Rebase makes a real path, as it is now, the base of what waits at a path. The path is the path's own, or its link's target.
func (l *Ledger) Rebase(rel, path string) error {
	actual, err := l.RealAt(rel)
	taken := rel
	if IsLink(actual) && path != l.home.Real(rel) {
		taken = l.home.Relative(path)
		actual, err = disk.Lookup(path)
	}
	if err != nil {
		return err
	}
	if actual == nil {
		l.Unrecord(rel)
		l.state.unseen[rel], l.state.dirty = true, true
		return nil
	}
	record, shown, err := l.take(taken, actual)
	if errors.Is(err, fs.ErrPermission) {
		err = nil // the stamp alone is the base of a file that cannot be read
	}
	version, _ := disk.Lookup(l.Path(rel))
	record.Through, record.Replaced = taken != rel, IsLink(actual) && IsFile(version)
	if err == nil && IsFile(actual) && shown != nil && WorthKeeping(shown) {
		_, err = l.Originals().Keep(shown)
	}
	l.Put(rel, record)
	return err
}

// RealAt looks up a path in the real home. Nothing is at a path below a link:
// following it would find another file, which the layer never showed there.
func (l *Ledger) RealAt(rel string) (fs.FileInfo, error) {
	home, err := l.Home()
	if err != nil {
		return nil, err
	}
	if dir := pathtable.Parent(rel); dir != "." {
		if parent, err := l.RealAt(dir); !IsDir(parent) {
			return nil, err
		}
	}
	return disk.Lookup(home.Real(rel))
}

// ReadNode returns a file's contents or a link's target, and nothing for anything else.
func ReadNode(path string, info fs.FileInfo) ([]byte, error) {
	switch {
	case IsLink(info):
		target, err := os.Readlink(path)
		return []byte(target), err
	case IsFile(info):
		return disk.Read(path, linediff.MaxBytes)
	}
	return nil, nil
}

// RebaseOn makes a text that has just been written to a real file the base of what waits at a path.
// If the user has changed the file again already, there is a conflict, which a merge can settle.
func (l *Ledger) RebaseOn(rel, path string, text []byte) (err error) {
	if err := l.Rebase(rel, path); err != nil {
		return err
	}
	if record, ok := l.state.records[rel]; ok {
		shown, _ := disk.Read(path, MaxAgentBytes)
		if record.MaskedAs != "" {
			shown, _ = l.masker.Mask(string(record.MaskedAs), shown)
		}
		if !bytes.Equal(shown, text) {
			record.Real, record.Stale = disk.Stamp{}, true
		}
		record.Sum, err = l.Originals().Keep(text)
		l.Put(rel, record)
	}
	return err
}
