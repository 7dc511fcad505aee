package tree

import (
	"context"
	"errors"

	"example.com/quarters/core/fault"
	"example.com/quarters/platform/disk"
)

// Source is an entry's file, open for reading.
type Source struct {
	disk.File
	Extents []disk.Extent
}

// ErrChanged says that a file is no longer the one that was scanned.
var ErrChanged = errors.New("changed while it was being read")

// Read opens an entry's file, fills in its attributes, and hands it to use.
// It fails if the file has changed since the scan, as the copy could be torn.
func Read(root disk.Dir, e *Entry, use func(Source) error) error {
	file, err := root.Open(e.Path)
	if err != nil {
		return explainRead(root.Path(e.Path), err)
	}
	defer file.Close()
	source := Source{File: file}
	if e.Attributes, err = file.Attributes(); err != nil {
		return err
	}
	if source.Extents, err = file.Extents(e.Size); err == nil {
		err = use(source)
	}
	now, statErr := file.Stat()
	switch {
	case statErr == nil && !now.SameVersion(e.Status):
		return fault.New(fault.Conflict, "%s %w", root.Path(e.Path), ErrChanged).
			WithHint("end the program that writes to it, then try again")
	case err != nil:
		return err
	}
	return statErr
}

// ReadAll returns the contents of an entry's file, which the caller knows to be small.
func ReadAll(root disk.Dir, e *Entry) ([]byte, error) {
	data := make([]byte, e.Size)
	return data, Read(root, e, func(source Source) error {
		_, err := source.ReadAt(data, 0)
		return err
	})
}

// Stream hands use the file's data, without its holes, a piece at a time.
func (s Source) Stream(ctx context.Context, use func([]byte) error) error {
	buf := Borrow()
	defer buf.Return()
	return Pieces(ctx, s.Extents, int64(len(buf)), func(piece disk.Extent) error {
		if _, err := s.ReadAt(buf[:piece.Length], piece.Offset); err != nil {
			return err
		}
		return use(buf[:piece.Length])
	})
}

// Pieces cuts extents into pieces of at most that many bytes, and stops between two when ctx ends.
func Pieces(ctx context.Context, extents []disk.Extent, most int64, use func(disk.Extent) error) error {
	for _, extent := range extents {
		for at := extent.Offset; at < extent.End(); at += most {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := use(disk.Extent{Offset: at, Length: min(most, extent.End()-at)}); err != nil {
				return err
			}
		}
	}
	return nil
}

// Stored is how many bytes of data the extents hold.
func Stored(extents []disk.Extent) (bytes int64) {
	for _, extent := range extents {
		bytes += extent.Length
	}
	return bytes
}

// ValidExtents reports whether extents are in order, apart, and inside a file of that size.
func ValidExtents(extents []disk.Extent, size int64) bool {
	end := int64(0)
	for _, extent := range extents {
		if extent.Offset < end || extent.Length < 0 || extent.Offset > size || extent.Length > size-extent.Offset {
			return false
		}
		end = extent.End()
	}
	return size >= 0
}

// CopyStep is the most that one system call copies, so that a cancel is soon noticed.
const CopyStep = 32 << 20

// CopyTo fills an empty file, to that size, from the extents.
func (s Source) CopyTo(ctx context.Context, file disk.File, size int64, layout Layout, meter *Meter) error {
	holes := size - Stored(s.Extents)
	next := int64(0)
	err := Pieces(ctx, s.Extents, CopyStep, func(piece disk.Extent) error {
		to := piece.Offset
		if layout == Packed {
			piece.Offset, next = next, next+piece.Length
		}
		meter.Add(piece.Length)
		return file.CopyRange(s.File, piece, to)
	})
	if err != nil || holes == 0 {
		return err
	}
	meter.Add(holes)
	return file.Truncate(size)
}
