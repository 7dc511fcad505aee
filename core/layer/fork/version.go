package fork

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"maps"
	"os"
	"path"
	"slices"

	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/rollback"
	"example.com/quarters/core/files/threeway"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer/fork/state"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// version is one state of the project's files: a saved tree, or a directory as it was scanned.
type version struct {
	entries tree.List
	threeway.Contents
	// unknown has the paths for which it cannot say what it had, and since is when that was.
	unknown map[string]bool
	since   int64
}

// wantedEntry is what an item's path is to become, as the fork has it in an apply. It is nil for a deletion. Items are
// differences from the real project, and a difference calls the side that is not the directory itself Was.
func wantedEntry(item pool.Difference) *tree.Entry { return item.Was }

func savedVersion(saved pool.Tree) version { return version{entries: saved.Entries, Contents: saved} }

// liveFiles reads the files of a directory that programs may be changing. A read fails unless it gets the file that the
// scan saw, so no link that has appeared since can lead it elsewhere.
type liveFiles struct {
	root    string
	entries tree.List
	// texts stand in for the contents of some files.
	texts map[string][]byte
}

func (l liveFiles) read(e *tree.Entry, use func(disk.Dir, *tree.Entry) error) error {
	root, err := disk.OpenDir(l.root)
	if err != nil {
		return err
	}
	defer root.Close()
	scanned := *l.entries.Find(e.Path)
	return use(root, &scanned)
}

func (l liveFiles) Size(e *tree.Entry) int64 { return e.Size }

// Sum is unlike any other for a file that cannot be read.
func (l liveFiles) Sum(e *tree.Entry) (sum pool.Digest) {
	if text, given := l.texts[e.Path]; given {
		return sha256.Sum256(text)
	}
	err := l.read(e, func(root disk.Dir, e *tree.Entry) (err error) {
		sum, err = pool.SumOf(context.Background(), root, e)
		return err
	})
	if err != nil {
		return sha256.Sum256([]byte(rand.Text()))
	}
	return sum
}

func (l liveFiles) Read(_ context.Context, e *tree.Entry, limit int64) (data []byte, err error) {
	if text, given := l.texts[e.Path]; given {
		return text, nil
	}
	if e.Size > limit {
		return nil, disk.ErrTooLarge
	}
	err = l.read(e, func(root disk.Dir, e *tree.Entry) (err error) {
		data, err = tree.ReadAll(root, e)
		return err
	})
	if err != nil {
		return nil, err
	}
	return data, nil
}

// Object names nothing, since no other program may be sent to a path that a run controls.
func (liveFiles) Object(*tree.Entry) string { return "" }

func (l liveFiles) WriteFile(ctx context.Context, e *tree.Entry, path string) error {
	if text, given := l.texts[e.Path]; given {
		return os.WriteFile(path, text, 0o600)
	}
	return l.read(e, func(root disk.Dir, e *tree.Entry) error {
		return tree.Read(root, e, func(source tree.Source) error {
			file, err := disk.WorkingDir().Create(path, 0o600)
			if err != nil {
				return err
			}
			return errors.Join(source.CopyTo(ctx, file, e.Size, tree.InPlace, nil), file.Close())
		})
	})
}

// realFiles is as much of the real project as bears on some paths.
type realFiles struct {
	liveFiles
	// unknown has what was not looked into, and so must stay.
	unknown map[string]bool
}

// scanReal lists those paths, the directories above them, and all that is in those of them that wanted does not have as directories.
func (f *opened) scanReal(ctx context.Context, paths []string, wanted tree.List) (found realFiles, err error) {
	if err := state.CheckProject(f.space); err != nil {
		return found, err
	}
	project := string(f.space.Project)
	root, err := disk.OpenDir(project)
	if err != nil {
		return found, err
	}
	defer root.Close()
	listed, opened := pathtable.SetOf(paths), map[string]bool{}
	for _, path := range paths {
		pathtable.AddParents(listed, path)
		opened[path] = !wanted.Find(path).Is(disk.Directory)
	}
	sift := func(e *tree.Entry) string {
		switch {
		case !listed[e.Path] && !pathtable.AtOrBelow(opened, e.Path):
			return tree.Forget
		case gitdir.IsGitName(path.Base(e.Path)):
			return "a repository"
		}
		return ""
	}
	listing, err := tree.Scan(ctx, root, func(string) func(*tree.Entry) string { return sift })
	found = realFiles{liveFiles{root: project, entries: listing.Entries}, pathtable.SetOf(slices.Collect(maps.Keys(listing.Shut)))}
	for _, note := range listing.Skipped {
		found.unknown[note.Path] = true
	}
	return found, err
}

// beside tells a version by how it differs from the real files, at those and at some more paths.
func (v version) beside(actual realFiles, paths []string) threeway.Version {
	all := pathtable.SetOf(paths)
	for _, path := range paths {
		pathtable.AddParents(all, path)
	}
	for _, e := range actual.entries {
		all[e.Path] = true
	}
	delete(all, ".")
	told := threeway.Version{Contents: v.Contents, Unknown: v.unknown, TakenUnixNS: v.since}
	differences := work.Map(slices.SortedFunc(maps.Keys(all), tree.Compare), func(path string) pool.Difference {
		own, now := v.entries.Find(path), actual.entries.Find(path)
		if v.unknown[path] || v.agrees(own, now, actual) {
			return pool.Difference{}
		}
		return pool.Difference{Path: path, Was: own, Now: now}
	})
	told.Differences = slices.DeleteFunc(differences, func(d pool.Difference) bool { return d.Path == "" })
	return told
}

func (v version) agrees(own, now *tree.Entry, actual realFiles) bool {
	switch {
	case own == nil || now == nil:
		return own == now
	case own.Mode != now.Mode || own.Target != now.Target:
		return false
	}
	return !own.Is(disk.Regular) || (own.Size == now.Size && v.Sum(own) == actual.Sum(now))
}

// carry sets the change from base to wanted, at some paths, against the real project.
func (f *opened) carry(actual realFiles, paths []string, base, wanted version) rollback.ThreeWay {
	three := threeway.Tree{Root: actual.root, Now: actual.entries, Wanted: wanted.beside(actual, paths), Base: base.beside(actual, paths)}
	three.Wanted.Unknown = actual.unknown
	isChanged := pathtable.SetOf(paths)
	shown := rollback.Of(threeway.New(three, func(path string) bool { return isChanged[path] }), f.home)
	shown.Plain.Backwards = true
	for _, d := range shown.Items {
		if pathtable.AtOrBelow(actual.unknown, d.Path) {
			shown.Amend(d.Path).Obstacle = "cannot be read in the real project"
		}
	}
	return shown
}
