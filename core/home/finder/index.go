package finder

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"strings"

	"example.com/quarters/core/home/secret/detect"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/lock"
)

// The index is its key, the nodes, and a checksum. It holds names, stamps and verdicts, and nothing of any
// file's contents. One that cannot be used is no error: the search then starts from nothing.

// indexKey holds all that the verdicts depend on besides the files: the options, and this program's rules.
func indexKey(opts Options, shut []string) string {
	var program disk.Stamp
	if path, err := os.Executable(); err == nil {
		if info, err := os.Stat(path); err == nil {
			program = disk.StampOf(info)
		}
	}
	return fmt.Sprintf("quarters index %d %d %q %q %q\n", program.Size, program.MTime, opts.Home, opts.Moved, shut)
}

func loadIndex(path, key string) []node {
	data, err := disk.Read(path, math.MaxInt32)
	end := len(data) - crc32.Size
	if err != nil || end < len(key) || string(data[:len(key)]) != key {
		return nil
	}
	if crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil
	}
	d := decoder{rest: string(data[len(key):end])}
	if nodes := d.nodes(); !d.damaged {
		return nodes
	}
	return nil
}

// saveIndex does not sync, and leaves the work to another search that is at it.
func saveIndex(path, key string, roots []node) {
	if os.MkdirAll(filepath.Dir(path), 0o700) != nil {
		return
	}
	held, err := lock.Try(filepath.Dir(path), lock.Exclusive)
	if err != nil {
		return
	}
	defer held.Release()
	data := appendNodes([]byte(key), roots)
	data = binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
	staged := path + ".new"
	if os.WriteFile(staged, data, 0o600) != nil || os.Rename(staged, path) != nil {
		_ = os.Remove(staged) // the old index is only slower
	}
}

// appendNodes writes a count, and then each node with its quiet files and its other children.
func appendNodes(data []byte, nodes []node) []byte {
	data = binary.LittleEndian.AppendUint32(data, uint32(len(nodes)))
	for _, n := range nodes {
		maskable := byte(0)
		if n.verdict.Maskable {
			maskable = 1
		}
		data = append(data, n.name+"\x00"+n.verdict.Suffix+"\x00"...)
		data = append(data, byte(n.kind), byte(n.zone), byte(n.verdict.Reason), maskable)
		data = appendChildren(binary.LittleEndian.AppendUint64(data, n.stamp), n)
	}
	return data
}

func appendChildren(data []byte, n node) []byte {
	var newlyQuiet []byte
	var others []node
	for _, child := range n.children {
		switch {
		case n.kind == directory && child.isQuiet():
			newlyQuiet = appendQuiet(newlyQuiet, &child)
		case child.kind != binaryFile || child.verdict.Reason != detect.Nothing:
			others = append(others, child)
		}
	}
	data = binary.LittleEndian.AppendUint32(data, uint32(len(n.quiet)+len(newlyQuiet)))
	return appendNodes(append(append(data, n.quiet...), newlyQuiet...), others)
}

// A decoder reads what appendNodes wrote. Once it is damaged, its results mean nothing.
type decoder struct {
	rest    string
	damaged bool
}

func (d *decoder) nodes() []node {
	count := d.number(4)
	if count > uint64(len(d.rest)) {
		d.damaged = true
	}
	if d.damaged || count == 0 {
		return nil
	}
	nodes := make([]node, count)
	for i := range nodes {
		n := &nodes[i]
		n.name, n.verdict.Suffix = d.text(), d.text()
		n.kind, n.zone = kind(d.number(1)), zone(d.number(1))
		n.verdict.Reason, n.verdict.Maskable = detect.Reason(d.number(1)), d.number(1) == 1
		n.stamp = d.number(8)
		n.quiet = quietFiles(d.bytes(d.number(4)))
		n.children = d.nodes()
	}
	return nodes
}

func (d *decoder) text() (text string) {
	text, rest, ended := strings.Cut(d.rest, "\x00")
	d.rest, d.damaged = rest, d.damaged || !ended
	return text
}

func (d *decoder) bytes(count uint64) (text string) {
	if count > uint64(len(d.rest)) {
		d.damaged = true
		return ""
	}
	text, d.rest = d.rest[:count], d.rest[count:]
	return text
}

func (d *decoder) number(size int) uint64 {
	var bytes [8]byte
	n := copy(bytes[:size], d.rest)
	d.rest, d.damaged = d.rest[n:], d.damaged || n < size
	return binary.LittleEndian.Uint64(bytes[:])
}
