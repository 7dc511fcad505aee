package archive

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
)

const (
	blockSize       = 512
	attributePrefix = "SCHILY.xattr."
	sparsePrefix    = "GNU.sparse."
	// archive/tar writes no sparse records, so they go in under this name of the same length.
	sparseStandIn = "GNU_sparse."
	// The map of a file's extents must fit in a header, which readers limit to 1 MiB.
	mostExtents = 20_000
)

func memberName(path string) string {
	if path == "." {
		return homeName
	}
	return homeName + "/" + path
}

// homePath is the reverse of memberName. The result is still to be checked.
func homePath(member string) (string, error) {
	if member == homeName {
		return ".", nil
	}
	if path, ok := strings.CutPrefix(member, homeName+"/"); ok && path != "." {
		return path, nil
	}
	return "", fmt.Errorf("the entry %.200q is outside the home", member)
}

// headerOf describes an entry, with no owner: those differ between machines.
func headerOf(e *tree.Entry) *tar.Header {
	h := &tar.Header{
		Typeflag: tar.TypeReg, Name: memberName(e.Path), Mode: int64(e.Mode.Perm()), Format: tar.FormatPAX,
		ModTime: time.Unix(e.Modified.Sec, e.Modified.Nsec), PAXRecords: map[string]string{},
	}
	switch {
	case e.Is(disk.Directory):
		h.Typeflag, h.Name = tar.TypeDir, h.Name+"/"
	case e.Is(disk.Symlink):
		h.Typeflag, h.Linkname = tar.TypeSymlink, e.Target
	case e.SameAs != "":
		h.Typeflag, h.Linkname = tar.TypeLink, memberName(e.SameAs)
	}
	for name, value := range e.Attributes {
		h.PAXRecords[attributePrefix+strings.NewReplacer("%", "%25", "=", "%3D").Replace(name)] = string(value)
	}
	return h
}

// encode appends a header to out. A file with holes gets GNU's sparse format 0.1.
func encode(out *bytes.Buffer, h *tar.Header, extents []disk.Extent, size int64) error {
	h.Size = tree.Stored(extents)
	if h.Size == size {
		return tar.NewWriter(out).WriteHeader(h)
	}
	var pairs []byte
	for _, extent := range extents {
		pairs = fmt.Appendf(pairs, "%d,%d,", extent.Offset, extent.Length)
	}
	// Records are sorted, and GNU tar wants the count before the map. Its 0 becomes an n below.
	records := map[string]string{
		"0umblocks": strconv.Itoa(len(extents) + 1), "map": fmt.Sprintf("%s%d,0", pairs, size), "size": strconv.FormatInt(size, 10),
	}
	for key, value := range records {
		h.PAXRecords[sparseStandIn+key] = value
	}
	var header bytes.Buffer
	err := tar.NewWriter(&header).WriteHeader(h)
	// The first block may hold part of the file's name.
	out.Write(header.Next(blockSize))
	rest := bytes.Replace(header.Bytes(), []byte(sparseStandIn+"0"), []byte(sparseStandIn+"n"), 1)
	out.Write(bytes.Replace(rest, []byte(sparseStandIn), []byte(sparsePrefix), len(records)))
	return err
}

// fewExtents stores the holes past the last that a header has room for as zeros.
func fewExtents(extents []disk.Extent) []disk.Extent {
	if len(extents) <= mostExtents {
		return extents
	}
	last := &extents[mostExtents-1]
	last.Length = extents[len(extents)-1].End() - last.Offset
	return extents[:mostExtents]
}

// entryOf reads a header. Attributes that would grant privileges are dropped.
func entryOf(h *tar.Header, owner disk.Owner) (e *tree.Entry, err error) {
	modified := disk.Time{Sec: h.ModTime.Unix(), Nsec: int64(h.ModTime.Nanosecond())}
	e = &tree.Entry{Status: disk.Status{Mode: disk.Mode(h.Mode & 0o7777), Owner: owner, Accessed: modified, Modified: modified}}
	name := strings.Clone(h.Name) // or it would keep its whole header in memory
	switch h.Typeflag {
	case tar.TypeReg:
		e.Mode, e.Size = e.Mode|disk.Regular, h.Size
	case tar.TypeDir:
		e.Mode, name = e.Mode|disk.Directory, strings.TrimSuffix(name, "/")
	case tar.TypeSymlink:
		e.Mode, e.Target = e.Mode|disk.Symlink, h.Linkname
	case tar.TypeLink:
		e.Mode |= disk.Regular
		if e.SameAs, err = homePath(h.Linkname); err != nil || e.SameAs == "" {
			return nil, fmt.Errorf("the entry %.200q is a hard link out of the home", h.Name)
		}
	}
	for key, value := range h.PAXRecords {
		if name, ok := strings.CutPrefix(key, attributePrefix); ok && !strings.HasPrefix(name, "security.") && !strings.HasPrefix(name, "trusted.") {
			if e.Attributes == nil {
				e.Attributes = disk.Attributes{}
			}
			e.Attributes[strings.NewReplacer("%25", "%", "%3D", "=").Replace(strings.Clone(name))] = []byte(value)
		}
	}
	e.Path, err = homePath(name)
	return e, err
}

var errSparse = errors.New("a map of holes is not valid")

// extentsOf says where a member's data belongs in its file.
func extentsOf(h *tar.Header) (extents []disk.Extent, err error) {
	if h.PAXRecords[sparsePrefix+"major"] != "" || h.PAXRecords[sparsePrefix+"minor"] != "" {
		return nil, errSparse
	}
	pairs := h.PAXRecords[sparsePrefix+"map"]
	if pairs == "" {
		return []disk.Extent{{Length: h.Size}}, nil
	}
	for numbers := strings.Split(pairs, ","); len(numbers) > 1; numbers = numbers[2:] {
		offset, offsetErr := strconv.ParseInt(numbers[0], 10, 64)
		length, lengthErr := strconv.ParseInt(numbers[1], 10, 64)
		extents, err = append(extents, disk.Extent{Offset: offset, Length: length}), errors.Join(err, offsetErr, lengthErr)
	}
	if err != nil || !tree.ValidExtents(extents, h.Size) {
		return nil, errSparse
	}
	return extents, nil
}

func padding(size int64) int64 { return -size & (blockSize - 1) }
