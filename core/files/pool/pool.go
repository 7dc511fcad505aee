// Package pool stores the saved trees of snapshots and checkpoints. Contents are stored once,
// under their SHA-256, so an unchanged file costs nothing, and no object shares an inode with
// the tree that it came from. docs/formats-copies.md has the format.
package pool

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
)

const (
	damagedSuffix = ".damaged"
	largestPage   = 64 << 20
)

// Digest names an object.
type Digest [sha256.Size]byte

func (d Digest) String() string { return hex.EncodeToString(d[:]) }

// MarshalText spells the digest in hexadecimal.
func (d Digest) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads that spelling.
func (d *Digest) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(d)) {
		return errors.New("not a SHA-256")
	}
	_, err := hex.Decode(d[:], text)
	return err
}

// ErrAltered says that an object cannot be relied on.
var ErrAltered = errors.New("stored contents are missing or altered")

// Pool is a set of objects. It has one directory for each batch, so that a batch arrives by one rename.
type Pool struct {
	dir     string
	batches []string
	objects []object
	numbers map[Digest]int32 // in objects
	spare   []string         // objects that another copy stands in for
}

type object struct {
	batch int32
	state atomic.Uint32
}

// The states of an object.
const (
	unchecked = iota
	suspect   // it failed a check before the pool was opened, so nothing new may rely on it
	sound
	altered
)

// Open lists the objects in a directory, which need not exist yet.
func Open(dir string) (*Pool, error) {
	batches, err := disk.List(dir)
	var all []listing
	count := 0
	for _, batch := range batches {
		if batch.IsDir() {
			listed, failure := list(dir + "/" + batch.Name())
			all, count, err = append(all, listed), count+len(listed.sums), errors.Join(err, failure)
		}
	}
	p := &Pool{dir: dir, objects: make([]object, count), numbers: make(map[Digest]int32, count)}
	for _, listed := range all {
		p.add(listed)
	}
	return p, err
}

// MoveIn adds a batch that is on the disk to the pool in dir. Its name must sort after the earlier ones.
func MoveIn(batch, dir, name string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if err := disk.Publish(batch, dir+"/"+name); err != nil {
		return err
	}
	markIntact(dir + "/" + name)
	return disk.Sync(dir)
}

// listing is what one batch holds.
type listing struct {
	path   string
	sums   []Digest
	marked map[Digest]bool
}

func list(path string) (listing, error) {
	l := listing{path: path, marked: map[Digest]bool{}}
	batch, err := disk.OpenDir(path)
	if err != nil {
		return l, err
	}
	defer batch.Close()
	if status, err := batch.Stat(); err == nil {
		l.sums = make([]Digest, 0, status.Size/(2*sha256.Size)) // on most file systems, room for all its names
	}
	buf := tree.Borrow()
	defer buf.Return()
	err = batch.EachName(buf[:], func(name string) {
		var sum Digest
		switch name, isMark := strings.CutSuffix(name, damagedSuffix); {
		case sum.UnmarshalText([]byte(name)) != nil:
		case isMark:
			l.marked[sum] = true
		default:
			l.sums = append(l.sums, sum)
		}
	})
	return l, err
}

// Batches come oldest first, and an object is only stored again in place of a bad copy.
func (p *Pool) add(batch listing) {
	p.batches = append(p.batches, batch.path)
	for _, sum := range batch.sums {
		o := p.find(sum)
		switch {
		case o == nil:
			p.numbers[sum] = int32(len(p.numbers))
			o = &p.objects[len(p.numbers)-1]
		case batch.marked[sum]:
			p.spare = append(p.spare, batch.path+"/"+sum.String())
			continue
		default:
			p.spare = append(p.spare, p.path(sum))
			o.state.Store(unchecked)
		}
		if o.batch = int32(len(p.batches) - 1); batch.marked[sum] {
			o.state.Store(suspect)
		}
	}
}

// find returns nil if there is no such object.
func (p *Pool) find(sum Digest) *object {
	if number, found := p.numbers[sum]; found {
		return &p.objects[number]
	}
	return nil
}

// path is empty if there is no such object.
func (p *Pool) path(sum Digest) string {
	if o := p.find(sum); o != nil {
		return p.batches[o.batch] + "/" + sum.String()
	}
	return ""
}

func (p *Pool) has(sum Digest) bool {
	o := p.find(sum)
	return o != nil && o.state.Load() != suspect && o.state.Load() != altered
}

// Holds reports whether the pool in dir has an object, without listing them all.
func Holds(dir string, sum Digest) bool {
	batches, _ := disk.List(dir)
	for _, batch := range slices.Backward(batches) {
		if path := dir + "/" + batch.Name() + "/" + sum.String(); disk.Exists(path) && !disk.Exists(path+damagedSuffix) {
			return true
		}
	}
	return false
}
