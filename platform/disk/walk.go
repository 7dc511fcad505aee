package disk

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

// Unbounded lets a Walk see a whole tree.
const Unbounded = math.MaxInt32

// Walk visits root, as ".", and then what is below it, by relative paths. It follows no link and stats
// only the root. After most entries it stops with ErrTooLarge; it goes breadth first, so that this cuts
// off what is deepest. As in fs.WalkDir, a directory is visited before it is listed, and again with the
// error if that fails. Returning fs.SkipDir leaves out what an entry holds, and fs.SkipAll all the rest.
func Walk(root string, most int, visit fs.WalkDirFunc) error {
	w := walker{root: root, left: most, visit: visit}
	info, err := os.Lstat(root)
	if err == nil {
		err = w.see(".", fs.FileInfoToDirEntry(info))
	} else {
		err = visit(".", nil, err)
	}
	for ; len(w.queue) > 0 && goesOn(err); w.queue = w.queue[1:] {
		err = w.list(w.queue[0])
	}
	if goesOn(err) || errors.Is(err, fs.SkipAll) {
		return nil
	}
	return err
}

func goesOn(err error) bool { return err == nil || errors.Is(err, fs.SkipDir) }

type walker struct {
	root  string
	left  int
	visit fs.WalkDirFunc
	queue []unlisted
}

type unlisted struct {
	rel   string
	entry fs.DirEntry
}

func (w *walker) see(rel string, entry fs.DirEntry) error {
	w.left--
	if w.left < 0 {
		return ErrTooLarge
	}
	err := w.visit(rel, entry, nil)
	if err == nil && entry.IsDir() {
		w.queue = append(w.queue, unlisted{rel, entry})
	}
	return err
}

func (w *walker) list(dir unlisted) error {
	file, err := os.OpenFile(filepath.Join(w.root, dir.rel), os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	var entries []fs.DirEntry
	if err == nil {
		entries, err = file.ReadDir(w.left + 1) // one more than may be seen tells that there are too many
		file.Close()
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return w.visit(dir.rel, dir.entry, err)
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return cmp.Compare(a.Name(), b.Name()) })
	for _, entry := range entries {
		if err := w.see(filepath.Join(dir.rel, entry.Name()), entry); !goesOn(err) {
			return err
		}
	}
	return nil
}
