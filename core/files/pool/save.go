package pool

import (
	"context"
	"errors"
	"io/fs"

	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
)

// Unreadable is why a live save passes over a file, unless that is tree.Restless.
const Unreadable = "cannot be read"

// Saving is a tree on its way into a batch.
type Saving struct {
	Root    disk.Dir
	Entries tree.List
	// Earlier is a saved version of the tree, whose unchanged files need not be read. It may be empty.
	Earlier Index
	// Successor, if any, is the tree that will replace it. A Recheck passes over the files that are the same there, as they stay.
	Successor *Unsure
	// AboutToGo, if set, tells the files that are about to be replaced. The objects of those are read before they are relied on.
	AboutToGo func(path string) bool
	// Live says that programs may be writing to the tree. A file that cannot be had is then no failure.
	Live  bool
	Meter *tree.Meter
}

// Add saves a tree, and returns its index and the files that a live save passed over.
func (b *Batch) Add(ctx context.Context, s Saving) (index Digest, passedOver []tree.Note, err error) {
	a := adding{indexWriter: indexWriter{Batch: b}, Saving: s, lacking: map[string]bool{}}
	for records := range chunks(s.earlierRecords) {
		if err := a.addNext(ctx, records); err != nil {
			return index, nil, err
		}
	}
	index, err = a.finish(ctx)
	return index, a.passedOver, err
}

// earlierRecords gives each entry's, or an empty one.
func (s Saving) earlierRecords(yield func(record) bool) {
	var damage error // costs only the reading of the files that come after it
	for was, e := range pairs(s.Earlier.records(&damage), s.Entries) {
		if e != nil && !yield(was) {
			return
		}
	}
}

// adding is an Add under way. Its Entries are those that are still to do.
type adding struct {
	indexWriter
	Saving
	lacking    map[string]bool
	passedOver []tree.Note
}

// addNext saves as many entries as it is given earlier records, which it overwrites.
func (a *adding) addNext(ctx context.Context, records []record) error {
	entries, reasons := a.Entries[:len(records)], make([]string, len(records))
	a.Entries = a.Entries[len(records):]
	err := entries.Each(ctx, func(i int, e *tree.Entry) (err error) {
		switch {
		case !e.HasContents():
			records[i] = record{Entry: e}
		case a.Earlier.unchanged(records[i].Entry, e) && a.keeps(ctx, records[i]):
			a.Meter.Whole(e.Size)
			return nil
		case a.Live:
			records[i], reasons[i], err = a.addLiveFile(ctx, e)
		default:
			records[i], err = a.addFile(ctx, a.Root, e, a.Meter)
		}
		a.Meter.Step()
		return err
	})
	for i := 0; err == nil && i < len(entries); i++ {
		e := entries[i]
		if a.lacking[e.SameAs] {
			records[i], reasons[i] = record{}, tree.Restless
		}
		if records[i].Entry == nil {
			a.lacking[e.Path] = true
			if reasons[i] != "" {
				a.passedOver = append(a.passedOver, tree.Note{Path: e.Path, Reason: reasons[i]})
			}
			continue
		}
		err = a.add(ctx, &records[i])
		if a.Successor != nil && a.Successor.Now.Has(e.Path) {
			a.last = append(a.last, records[i])
		}
	}
	return err
}

// keeps reports whether the object of an unchanged file can be relied on.
func (a *adding) keeps(ctx context.Context, r record) bool {
	next := a.Successor
	stays := next != nil && (!next.Now.Has(r.Path) || next.Saved.find(r.Path).contents == r.contents)
	if (a.Recheck && !stays) || (a.AboutToGo != nil && a.AboutToGo(r.Path)) {
		return a.stored(ctx, r.contents)
	}
	return a.pool.has(r.contents)
}

// addLiveFile returns no record for a file that cannot be had, and no reason either if it has gone.
func (a *adding) addLiveFile(ctx context.Context, e *tree.Entry) (_ record, reason string, err error) {
	const tries = 3
	for range tries {
		r, err := a.addFile(ctx, a.Root, e, a.Meter)
		now, statErr := a.Root.Lstat(e.Path)
		switch {
		case err == nil:
			return r, "", nil
		case disk.Missing(statErr):
			return record{}, "", nil
		case errors.Is(err, fs.ErrPermission):
			return record{}, Unreadable, nil
		case statErr != nil || now.SameVersion(e.Status):
			return record{}, "", err
		case now.Mode.Type() != disk.Regular:
			return record{}, tree.Restless, nil
		}
		e = &tree.Entry{Path: e.Path, Status: now}
	}
	return record{}, tree.Restless, nil
}
