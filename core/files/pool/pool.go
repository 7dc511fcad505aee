// Package pool stores the saved trees of snapshots and checkpoints. Contents are stored once,
// under their SHA-256, so an unchanged file costs nothing, and no object shares an inode with
// the tree that it came from. docs/formats-copies.md has the format.
package pool

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"slices"
	"sort"
	"strings"
	"sync"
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

func (d *Digest) compare(other *Digest) int { return bytes.Compare(d[:], other[:]) }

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
	objects []object // sorted, which takes half the room of a map
	spare   []string // objects that another copy stands in for
	// sought has the objects that were looked for, by digest, in a pool that has not been listed.
	sought *sync.Map
}

type object struct {
	sum   Digest
	batch int32
	state uint32 // read and written atomically, once the pool is open
}

func (o *object) is(state uint32) bool { return atomic.LoadUint32(&o.state) == state }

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
	batches = slices.DeleteFunc(batches, func(batch fs.DirEntry) bool { return !batch.IsDir() })
	p := &Pool{dir: dir}
	for _, batch := range batches {
		err = errors.Join(err, p.list(dir+"/"+batch.Name()))
	}
	p.arrange()
	return p, err
}

// OpenToRead is Open for a caller that reads only a few objects. It looks for each as it is needed, and lists none.
func OpenToRead(dir string) (*Pool, error) {
	batches, err := disk.List(dir)
	p := &Pool{dir: dir, sought: &sync.Map{}}
	for _, batch := range batches {
		if batch.IsDir() {
			p.batches = append(p.batches, dir+"/"+batch.Name())
		}
	}
	return p, err
}

// seek finds the newest copy of an object.
func (p *Pool) seek(sum Digest) *object {
	known, isKnown := p.sought.Load(sum)
	for batch := len(p.batches) - 1; !isKnown && batch >= 0; batch-- {
		if o := (&object{sum: sum, batch: int32(batch)}); disk.Exists(p.pathOf(o)) {
			known, _ = p.sought.LoadOrStore(sum, o)
			isKnown = true
		}
	}
	o, _ := known.(*object)
	return o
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

// list adds the objects of the next batch.
func (p *Pool) list(path string) error {
	number, first := int32(len(p.batches)), len(p.objects)
	p.batches = append(p.batches, path)
	batch, err := disk.OpenDir(path)
	if err != nil {
		return err
	}
	defer batch.Close()
	if status, err := batch.Stat(); err == nil {
		p.objects = slices.Grow(p.objects, int(status.Size/(3*sha256.Size))) // on most file systems, about as many names as it has
	}
	buf, marked := tree.Borrow(), map[Digest]bool{}
	defer buf.Return()
	err = batch.EachName(buf[:], func(name string) {
		var sum Digest
		switch name, isMark := strings.CutSuffix(name, damagedSuffix); {
		case sum.UnmarshalText([]byte(name)) != nil:
		case isMark:
			marked[sum] = true
		default:
			p.objects = append(p.objects, object{sum: sum, batch: number})
		}
	})
	for i := first; i < len(p.objects) && len(marked) > 0; i++ {
		if marked[p.objects[i].sum] {
			p.objects[i].state = suspect
		}
	}
	return err
}

// arrange sorts the objects, and keeps one copy of each. An object is only stored again in place of a bad copy, so that is the newest with no mark.
func (p *Pool) arrange() {
	slices.SortFunc(p.objects, func(a, b object) int {
		if order := a.sum.compare(&b.sum); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.state, b.state), cmp.Compare(b.batch, a.batch))
	})
	kept := p.objects[:0]
	for _, o := range p.objects {
		if len(kept) > 0 && kept[len(kept)-1].sum == o.sum {
			p.spare = append(p.spare, p.pathOf(&o))
		} else {
			kept = append(kept, o)
		}
	}
	p.objects = kept
}

func (p *Pool) number(sum Digest) (int, bool) {
	return sort.Find(len(p.objects), func(i int) int { return sum.compare(&p.objects[i].sum) })
}

// find returns nil if there is no such object.
func (p *Pool) find(sum Digest) *object {
	if p.sought != nil {
		return p.seek(sum)
	}
	if number, found := p.number(sum); found {
		return &p.objects[number]
	}
	return nil
}

func (p *Pool) pathOf(o *object) string { return p.batches[o.batch] + "/" + o.sum.String() }

// path is empty if there is no such object.
func (p *Pool) path(sum Digest) string {
	if o := p.find(sum); o != nil {
		return p.pathOf(o)
	}
	return ""
}

func (p *Pool) has(sum Digest) bool {
	o := p.find(sum)
	return o != nil && !o.is(suspect) && !o.is(altered)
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
