package pool

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"os"
	"sync/atomic"

	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
)

// read returns a small object.
func (p *Pool) read(sum Digest) ([]byte, error) {
	if p.find(sum) == nil {
		return nil, ErrAltered
	}
	data, err := disk.Read(p.path(sum), largestPage)
	if err == nil && sha256.Sum256(data) != sum {
		return nil, p.condemn(sum)
	}
	return data, err
}

// check reads an object through, once, and compares it with its name.
func (p *Pool) check(ctx context.Context, sum Digest) error {
	o := p.find(sum)
	if o == nil || o.is(altered) {
		return ErrAltered
	}
	if o.is(sound) {
		return nil
	}
	actual, err := sumOfFile(ctx, p.path(sum))
	if err != nil {
		return err
	}
	if actual != sum {
		return p.condemn(sum)
	}
	atomic.CompareAndSwapUint32(&o.state, unchecked, sound) // one that is marked is stored anew all the same
	return nil
}

func sumOfFile(ctx context.Context, path string) (Digest, error) {
	file, err := disk.Open(path)
	if err != nil {
		return Digest{}, err
	}
	defer file.Close()
	buf, hash := tree.Borrow(), sha256.New()
	defer buf.Return()
	for n := 0; err == nil; {
		if err = ctx.Err(); err == nil {
			n, err = file.Read(buf[:])
			hash.Write(buf[:n])
		}
	}
	if !errors.Is(err, io.EOF) {
		return Digest{}, err
	}
	return Digest(hash.Sum(nil)), nil
}

// condemn marks an object, so that the next batch stores those contents anew.
func (p *Pool) condemn(sum Digest) error {
	atomic.StoreUint32(&p.find(sum).state, altered)
	markDamaged(p.path(sum))
	return ErrAltered
}

func markDamaged(object string) {
	_ = os.WriteFile(object+damagedSuffix, nil, 0o600) // the damage matters more than a failure to note it
}

// Verify reads all of a saved tree. It lists the files whose contents are lost, and says what is wrong with the index itself.
func (x Index) Verify(ctx context.Context, meter *tree.Meter) (lost []string, damage, err error) {
	var shape tree.Shape
	var misshapen error
	for records := range chunks(x.records(&damage)) {
		gone := make([]bool, len(records))
		err := entriesOf(records).Each(ctx, func(i int, e *tree.Entry) (err error) {
			if e.HasContents() {
				if err = x.pool.check(ctx, records[i].contents); errors.Is(err, ErrAltered) {
					gone[i], err = true, nil
				}
			}
			meter.Whole(e.Size)
			return err
		})
		if err != nil {
			return nil, nil, err
		}
		for i, r := range records {
			misshapen = cmp.Or(misshapen, shape.Accept(r.Entry))
			if gone[i] {
				lost = append(lost, r.Path)
			}
		}
	}
	return lost, cmp.Or(damage, misshapen), nil
}
