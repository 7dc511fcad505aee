package journal

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"syscall"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// Whole makes a directory's step carry all that is in it, by a rename.
type Whole struct {
	// Outside is where a new directory is until the commit, or where a deleted one goes instead.
	Outside statefile.Name `json:"outside"`
	// Seen is the Fingerprint of one that goes. If it has another by the time of the step, it is left alone.
	// With none, it goes whatever it holds, and is then deleted.
	Seen string `json:"seen,omitempty"`
}

// ErrCannotMove says that no rename leads from where a whole directory is to its path. Nothing was changed.
var ErrCannotMove = errors.New("cannot be moved there")

func (s Step) arrivesWhole() bool { return s.Whole != nil && s.From == nil && s.To.IsDir() }
func (s Step) leavesWhole() bool  { return s.Whole != nil && s.From.IsDir() && s.To == nil }

// stageDir makes a new directory. For a whole one that is a stand-in, which tries the way out from beside the
// journal: a mount, a subvolume, a quota or an encryption key can each forbid a rename.
func (j *Journal) stageDir(step Step) error {
	if !step.arrivesWhole() {
		return os.Mkdir(string(step.Staged), 0o700)
	}
	standIn := j.path + ".new"
	if err := os.Mkdir(standIn, 0o700); err != nil {
		return err
	}
	err := os.Rename(standIn, string(step.Staged))
	if errors.Is(err, syscall.EXDEV) {
		err = fmt.Errorf("%s %w", step.Path, ErrCannotMove)
	}
	return errors.Join(err, disk.RemoveTree(standIn))
}

// fetch puts a whole directory in the place of its stand-in, unless an earlier try has.
func (s Step) fetch() error {
	if outside, err := disk.Lookup(string(s.Whole.Outside)); outside == nil {
		return err
	}
	here := disk.WorkingDir()
	return here.Move(string(s.Whole.Outside), here, string(s.Staged))
}

// sendBack returns a whole directory whose step was skipped. It is the only copy.
func (s Step) sendBack() error {
	staged, err := disk.Lookup(string(s.Staged))
	if staged == nil {
		return err
	}
	if err := disk.Publish(string(s.Staged), string(s.Whole.Outside)); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil // it never left, and that is its stand-in
}

// takeAway moves a whole directory out, unless an earlier try has.
func (s Step) takeAway() error {
	if outside, err := disk.Lookup(string(s.Whole.Outside)); outside != nil || err != nil {
		return err
	}
	if s.Whole.Seen != "" {
		if now, err := Fingerprint(string(s.Path)); err != nil || now != s.Whole.Seen {
			return errChanged
		}
	}
	return disk.Publish(string(s.Path), string(s.Whole.Outside))
}

// Fingerprint sums up the names and stamps of all that is in a directory. A rename of the directory itself keeps it.
func Fingerprint(dir string) (string, error) {
	if mounts, err := disk.MountsBelow(dir); err != nil || len(mounts) > 0 {
		return "", cmp.Or(err, disk.ErrMounted)
	}
	top, err := disk.OpenDir(dir)
	if err != nil {
		return "", err
	}
	defer top.Close()
	status, err := top.Stat()
	f := fingerprinter{top: top, sum: sumOf(".", disk.Status{Mode: status.Mode, Inode: status.Inode})}
	if err == nil {
		err = work.Run(context.Background(), work.DiskWorkers(), func(_ context.Context, pool work.Pool) error { return f.add(pool, ".") })
	}
	return hex.EncodeToString(f.sum[:]), err
}

type fingerprinter struct {
	top disk.Dir
	mu  sync.Mutex
	sum [sha256.Size]byte // of the entries in any order
}

func (f *fingerprinter) add(pool work.Pool, rel string) error {
	dir, err := f.top.OpenDir(rel)
	if err != nil {
		return err
	}
	var below []string
	names, err := dir.Names(make([]byte, 4<<10))
	for _, name := range names {
		status, statErr := dir.Lstat(name)
		err = cmp.Or(err, statErr)
		if status.Mode.Type() == disk.Directory {
			below = append(below, rel+"/"+name)
		}
		sum := sumOf(rel+"/"+name, status)
		f.mu.Lock()
		subtle.XORBytes(f.sum[:], f.sum[:], sum[:])
		f.mu.Unlock()
	}
	dir.Close()
	for _, rel := range below {
		if err == nil {
			err = pool.Share(func() error { return f.add(pool, rel) })
		}
	}
	return err
}

func sumOf(rel string, s disk.Status) [sha256.Size]byte {
	data := make([]byte, 0, 256)
	for _, number := range [...]int64{int64(s.Mode), int64(s.Inode), s.Size, s.Modified.Nanoseconds(), s.Changed.Nanoseconds()} {
		data = binary.LittleEndian.AppendUint64(data, uint64(number))
	}
	return sha256.Sum256(append(data, rel...))
}
