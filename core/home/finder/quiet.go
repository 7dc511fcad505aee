package finder

import (
	"cmp"
	"encoding/binary"
	"iter"
	"slices"

	"example.com/quarters/core/home/secret/detect"
)

// quietFiles are the files of one directory in which the last search found nothing, packed as the index has them.
// Nearly all of a home is such files, and unchanged. Checking them as they are spares making a node and a path for each.
type quietFiles string

// isQuiet reports a node that can be packed.
func (n *node) isQuiet() bool {
	return n.kind == file && n.stamp != 0 && n.verdict == detect.Verdict{}
}

func appendQuiet(data []byte, n *node) []byte {
	data = append(append(data, n.name...), 0, byte(n.zone))
	return binary.LittleEndian.AppendUint64(data, n.stamp)
}

func (q quietFiles) nodes() iter.Seq[node] {
	return func(yield func(node) bool) {
		for d := (decoder{rest: string(q)}); d.rest != ""; {
			if !yield(node{kind: file, name: d.text(), zone: zone(d.number(1)), stamp: d.number(8)}) {
				return
			}
		}
	}
}

// unpack makes children of a directory's quiet files.
func (n *node) unpack() {
	if n.quiet == "" {
		return
	}
	n.children, n.quiet = slices.AppendSeq(n.children, n.quiet.nodes()), ""
	slices.SortFunc(n.children, func(a, b node) int { return cmp.Compare(a.name, b.name) })
}

// staysQuiet reports whether none of a directory's quiet files has changed. After any error, they are visited one by one.
func (w *walker) staysQuiet(n *node, at spot) bool {
	// From an open directory, the kernel has only one name to look up for each.
	dir, err := w.home.OpenDir(at.path)
	if err != nil {
		return false
	}
	defer dir.Close()
	for file := range n.quiet.nodes() {
		status, err := dir.Lstat(file.name)
		if err != nil || w.sum(stampOf(status)) != file.stamp {
			return false
		}
	}
	return true
}
