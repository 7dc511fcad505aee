package finder

import (
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"

	"example.com/quarters/core/home/secret/detect"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/text/linediff"
	"example.com/quarters/platform/disk"
)

const (
	// So much of a file tells whether it is text.
	headBytes = 4 << 10
	// A larger file is searched in parts, and is hidden if it holds a secret.
	largestMasked = linediff.MaxBytes
	// A larger file is not searched. Among the settings it is hidden; elsewhere it is data.
	largestSearched = 256 << 20
)

// read searches one file.
func (w *walker) read(n *node, at spot, status disk.Status) (detect.Verdict, error) {
	if status.Mode.Type() != disk.Regular || status.Size == 0 {
		return detect.Verdict{}, nil
	}
	f, err := w.home.Open(at.path)
	if errors.Is(err, fs.ErrPermission) && w.couldOpen(status) {
		return detect.Verdict{Reason: detect.Unsearched}, nil
	} else if err != nil {
		return detect.Verdict{}, err
	}
	defer f.Close()
	buf := tree.Borrow()
	defer buf.Return()
	data, err := readPart(f, buf[:], 0, min(status.Size, headBytes))
	if err != nil {
		return detect.Verdict{}, err
	}
	base := filepath.Base(at.name)
	proof := n.zone.proof(base)
	switch {
	case status.Size <= headBytes:
		// That was all of it.
	case detect.IsBinary(data):
		// It may be forgotten if it is at rest, and its own directory will tell when it is replaced.
		if n.stamp != 0 && at.name == at.path && !detect.NamesSecrets(base) {
			n.kind = binaryFile
		}
	case status.Size > largestSearched && (n.zone == settings || detect.NamesSecrets(base)):
		return detect.Verdict{Reason: detect.Unsearched}, nil
	case status.Size > largestSearched:
		return detect.Verdict{}, nil
	case status.Size > largestMasked:
		return w.readInParts(f, at.name, status.Size, proof)
	default:
		data, err = readPart(f, buf[:], 0, status.Size)
	}
	return detect.Search(at.name, data, proof), err
}

// readInParts stops at the first secret. The parts overlap, so that none is cut in two.
func (w *walker) readInParts(f disk.File, name string, size int64, proof detect.Proof) (verdict detect.Verdict, err error) {
	const step, overlap = 1 << 20, 32 << 10
	var part []byte
	for offset := int64(0); offset < size && verdict.Reason == detect.Nothing && w.ctx.Err() == nil; offset += step {
		part, err = readPart(f, part, offset, min(step+overlap, size-offset))
		if err != nil {
			return verdict, err
		}
		verdict.Reason = detect.Search(name, part, proof).Reason
	}
	return verdict, w.ctx.Err()
}

// readPart takes what is left of a file that has just shrunk. Its stamp has changed, so the next search reads it again.
// It reads into buf if that is large enough.
func readPart(f disk.File, buf []byte, offset, length int64) ([]byte, error) {
	data := slices.Grow(buf[:0], int(length))[:length]
	n, err := f.ReadAt(data, offset)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return data[:n], err
}
