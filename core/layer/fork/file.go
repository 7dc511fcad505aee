package fork

import (
	"context"
	"crypto/sha256"
	"os"

	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/threeway"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer/fork/state"
	"example.com/quarters/core/text/linediff"
	"example.com/quarters/platform/disk"
)

// file is one version of a path, as git sees it: a regular file, a link, or, as the zero value, nothing.
type file struct {
	source pool.Piece
	data   []byte // of a regular file that is small enough, or a link's target
	sum    pool.Digest
	kind   disk.Mode
	runs   bool
}

func fileOf(ctx context.Context, source pool.Piece, contents threeway.Contents) file {
	e := source.Entry
	if !e.IsLeaf() {
		return file{}
	}
	found := file{source: source, kind: e.Mode.Type()}
	if e.Is(disk.Symlink) {
		return found.with([]byte(e.Target))
	}
	found.runs = e.Mode&0o100 != 0
	if data, err := contents.Read(ctx, e, linediff.MaxBytes); err == nil {
		return found.with(data)
	}
	found.sum = contents.Sum(e)
	return found
}

func savedFile(ctx context.Context, saved *pool.Tree, path string) file {
	return fileOf(ctx, pool.Piece{Entry: saved.Find(path), Saved: saved}, saved)
}

func (f file) with(data []byte) file {
	f.data, f.sum = append([]byte{}, data...), sha256.Sum256(data)
	return f
}

func (f file) isText() bool {
	return f.kind == disk.Regular && f.data != nil && linediff.IsText(f.data)
}

func (f file) hasContentsOf(other file) bool { return f.kind == other.kind && f.sum == other.sum }

// mergeFiles makes both sides' changes to a file. Where they overlap it takes theirs.
func mergeFiles(before, ours, theirs file) (merged file) {
	switch {
	case ours.hasContentsOf(before), ours.hasContentsOf(theirs):
		merged = theirs
	case theirs.hasContentsOf(before):
		merged = ours
	case before.isText() && ours.isText() && theirs.isText():
		text, _ := linediff.MergeOrTheirs(before.data, ours.data, theirs.data)
		merged = theirs.with(text)
	default:
		return theirs
	}
	merged.runs = theirs.runs
	if theirs.runs == before.runs && ours.kind == disk.Regular {
		merged.runs = ours.runs
	}
	return merged
}

// piece is the file for a tree. Git keeps no more of a mode than whether it runs, so the rest is that of the copy's file.
func (f file) piece(inCopy file) pool.Piece {
	if f.data == nil {
		return f.source
	}
	e := withText(f.source.Entry, f.data)
	switch {
	case f.kind == disk.Symlink:
		e.Target = string(f.data)
		return pool.Piece{Entry: e}
	case f.hasContentsOf(inCopy) && f.runs == inCopy.runs:
		e = inCopy.source.Entry // with its times, a list need not read it again
	case inCopy.kind == disk.Regular && f.runs == inCopy.runs:
		e.Mode = inCopy.source.Entry.Mode
	case f.runs:
		e.Mode = disk.Regular | 0o755
	default:
		e.Mode &^= 0o111
	}
	return pool.Piece{Entry: e, Text: f.data}
}

// openDirs has, by their paths, the directories from which files were taken.
type openDirs map[string]disk.Dir

// file follows no link on the way. It gives nothing for what it cannot reach.
func (dirs openDirs) file(ctx context.Context, top, path string) file {
	root, isOpen := dirs[top]
	if !isOpen {
		var err error
		if root, err = disk.OpenDir(top); err != nil {
			return file{}
		}
		dirs[top] = root
	}
	e := &tree.Entry{Path: path, Status: statusIn(top, path)}
	switch e.Mode.Type() {
	case disk.Symlink:
		e.Target, _ = os.Readlink(top + "/" + path) // it is used only in checkouts, which no run can change
	case disk.Regular:
		state.AwaitRest(tree.List{e}) // it may be saved with its times
	default:
		return file{}
	}
	return fileOf(ctx, pool.Piece{Entry: e, Root: root}, liveFiles{root: top, entries: tree.List{e}})
}

func (dirs openDirs) close() {
	for _, dir := range dirs {
		dir.Close()
	}
}
