package review

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer/history"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// digests hashes files, each once however many names it has.
type digests struct{ perFile[string] }

func (d *digests) of(path string) (string, error) {
	file, err := disk.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	return d.once(info, func() (string, error) {
		buf, sum := tree.Borrow(), sha256.New()
		defer buf.Return()
		// A bare reader, or the file would bring a buffer of its own.
		_, err := io.CopyBuffer(sum, struct{ io.Reader }{file}, buf[:])
		return hex.EncodeToString(sum.Sum(nil)), err
	})
}

// checkKept fails unless every file that an undo would take from a record is as the apply left it.
func checkKept(dir string, file history.Steps, list []history.Reversal) error {
	var sums digests
	check := func(path string, kind fs.FileMode, size int64, sum string) error {
		info, err := os.Lstat(path)
		switch {
		case err != nil:
			return statefile.Damaged(path, errors.Unwrap(err))
		case info.Mode().Type() != kind:
			return statefile.Damaged(path, errors.New("it is another kind of file"))
		case size >= 0 && info.Size() != size:
			return statefile.Damaged(path, fmt.Errorf("it has %d bytes, and had %d", info.Size(), size))
		case !kind.IsRegular() || !file.Summed:
			return nil
		}
		got, err := sums.of(path)
		if errors.Is(err, fs.ErrPermission) || (err == nil && got != sum) {
			return statefile.Damaged(path, errors.New("it is not what the apply kept"))
		}
		return err
	}
	return work.Each(list, func(step history.Reversal) error {
		if step.From.IsFile() {
			if err := check(history.OldPath(dir, step.Number), 0, step.Seen.Size, step.OldSum); err != nil {
				return err
			}
		}
		if step.To == nil || step.To.IsDir() {
			return nil
		}
		return check(history.LayerPath(dir, step.Number), step.To.Mode.Type(), -1, step.WaitingSum())
	})
}
