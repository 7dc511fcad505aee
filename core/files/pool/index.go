package pool

import (
	"context"
	"crypto/sha256"
	"hash/fnv"
	"iter"
	"slices"
	"time"

	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// usualRecords is how many records a page has, on average.
const usualRecords = 256

// An index is a list of pages, and each page is an object. Where a page ends
// depends only on a path, so a change to one file makes one new page.
func endsPage(path string, size int) bool {
	const mostBytes = 1 << 20
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(path))
	return hash.Sum32()>>8%usualRecords == 0 || size > mostBytes
}

// indexWriter adds an index to a batch, a record at a time.
type indexWriter struct {
	*Batch
	page  coder
	pages []byte
}

func (w *indexWriter) add(ctx context.Context, r *record) error {
	w.page.record(r)
	if endsPage(r.Path, len(w.page.data)) {
		return w.endPage(ctx)
	}
	return nil
}

func (w *indexWriter) endPage(ctx context.Context) error {
	sum, err := w.addBytes(ctx, w.page.data, 0)
	w.pages, w.page.data = append(w.pages, sum[:]...), w.page.data[:0]
	return err
}

func (w *indexWriter) finish(ctx context.Context) (Digest, error) {
	if len(w.page.data) > 0 {
		if err := w.endPage(ctx); err != nil {
			return Digest{}, err
		}
	}
	return w.addBytes(ctx, w.pages, 0)
}

func (p *Pool) pages(index Digest) (pages []Digest, err error) {
	data, err := p.read(index)
	if err == nil && (len(data) == 0 || len(data)%sha256.Size != 0) {
		err = errMalformed
	}
	if err != nil {
		return nil, err
	}
	for sum := range slices.Chunk(data, sha256.Size) {
		pages = append(pages, Digest(sum))
	}
	return pages, nil
}

// page is one that has been read.
type page struct {
	records []record
	err     error
}

func (p *Pool) decode(sums []Digest) []page {
	return work.Map(sums, func(sum Digest) (read page) {
		data, err := p.read(sum)
		read.err = err
		if err == nil {
			read.records, read.err = decodePage(data)
		}
		return read
	})
}

// Index is a saved tree whose pages are read only as they are needed. The zero value has no entries.
type Index struct {
	pool  *Pool
	pages []Digest
	taken time.Time
}

// Index opens the saved tree with that digest, whose saving began at taken.
func (p *Pool) Index(sum Digest, taken time.Time) (Index, error) {
	pages, err := p.pages(sum)
	return Index{p, pages, taken}, err
}

// decodeAhead gives each page in turn, and reads the next few meanwhile.
func (p *Pool) decodeAhead(sums []Digest) iter.Seq[page] {
	const ahead = 32
	return func(yield func(page) bool) {
		var ready []page
		for some := range slices.Chunk(sums, ahead) {
			next := work.Start(func() []page { return p.decode(some) })
			for _, read := range ready {
				if !yield(read) {
					return
				}
			}
			ready = next()
		}
		slices.Values(ready)(yield)
	}
}

// records ends early, and sets damage, at a page that is unsound or out of order.
func (x Index) records(damage *error) iter.Seq[record] {
	return func(yield func(record) bool) {
		last := ""
		for read := range x.pool.decodeAhead(x.pages) {
			*damage = read.err
			if read.err != nil {
				return
			}
			for _, r := range read.records {
				if last != "" && tree.Compare(last, r.Path) >= 0 {
					*damage = errMalformed
				}
				last = r.Path
				if *damage != nil || !yield(r) {
					return
				}
			}
		}
	}
}

// unchanged reports whether a file is, by its times, still the one that was saved.
func (x Index) unchanged(was, now *tree.Entry) bool {
	return was != nil && now != nil && was.HasContents() && was.SameVersion(now.Status) && disk.AtRest(was.Changed, x.taken)
}
