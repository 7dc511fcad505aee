package review

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"iter"
	"path/filepath"
	"slices"
	"time"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer/history"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// inspection is what reading an entry of a new tree has shown.
type inspection struct {
	movable bool
	sum     digest // of a file
}

type digest = [sha256.Size]byte

// inspectEach inspects some of the chosen items. names has the number of those in each directory.
func (m mover) inspectEach(ctx context.Context, some []int, names map[string]int, report work.Progress) error {
	const batch = 256
	var sums perFile[digest]
	started, batches := time.Now(), slices.Collect(slices.Chunk(some, batch))
	return work.Range(ctx, work.DiskWorkers(), len(batches), func(ctx context.Context, n int) error {
		report.Report(int64(n), int64(len(batches)))
		byDir := map[string][]int{}
		for _, i := range batches[n] {
			// A stamp is what will tell an undo that the user has left the entry alone.
			if it := m.chosen[i]; it.goesAsItIs() && disk.AtRest(disk.TimeOf(disk.BriefOf(it.Stored).Stamp.CTime), started) {
				byDir[pathtable.Parent(it.Rel)] = append(byDir[pathtable.Parent(it.Rel)], i)
			}
		}
		for rel, inside := range byDir {
			if dir, err := disk.OpenDir(m.layer.Ledger.Path(rel)); err == nil {
				for _, i := range inside {
					m.inspected[i] = m.inspect(ctx, dir, m.chosen[i], names, &sums)
				}
				dir.Close()
			}
		}
		return ctx.Err()
	})
}

func (it *item) goesAsItIs() bool {
	isNew := it.Stored != nil && it.Real == nil && it.Base == nil && !it.Conflict
	getsSecrets := it.backupOf != nil || it.MaskedAs() != ""
	if !isNew || getsSecrets {
		return false
	}
	mode := it.Stored.Mode()
	return it.Taken() == it.Rel && mode == mode.Type()|ledger.Permissions(mode) && disk.BriefOf(it.Stored).Owner == disk.Caller()
}

// inspect finds an entry movable if it has no attributes and, for a directory, holds nothing but what is applied.
// What cannot be read is left for the copy to report.
func (m mover) inspect(ctx context.Context, dir disk.Dir, it *item, names map[string]int, sums *perFile[digest]) (none inspection) {
	if ledger.IsLink(it.Stored) {
		target, err := dir.Readlink(filepath.Base(it.Rel))
		m.links.Store(it, target)
		return inspection{movable: err == nil && string(m.layer.Ledger.Views().Homeward([]byte(target))) == target}
	}
	file, err := dir.Open(filepath.Base(it.Rel))
	if err != nil {
		return none
	}
	defer file.Close()
	if attributes, err := file.Attributes(); err != nil || len(attributes) > 0 {
		return none
	}
	if it.StoredDir() {
		present, err := disk.Dir{File: file}.Names(make([]byte, 4<<10))
		return inspection{movable: err == nil && len(present) == names[it.Rel]}
	}
	sum, err := sums.once(it.Stored, func() (sum digest, err error) {
		hash, source := sha256.New(), tree.Source{File: file, Extents: []disk.Extent{{Length: it.Stored.Size()}}}
		err = source.Stream(ctx, func(data []byte) error { hash.Write(data); return nil })
		hash.Sum(sum[:0])
		return sum, err
	})
	return inspection{movable: err == nil, sum: sum}
}

// entriesInside lists a tree for its record, one entry at a time.
func (m mover) entriesInside(top, end int) iter.Seq[history.TreeEntry] {
	return func(yield func(history.TreeEntry) bool) {
		for i := top + 1; i < end; i++ {
			it := m.chosen[i]
			e := history.TreeEntry{Path: statefile.Name(it.Rel[len(m.chosen[top].Rel)+1:]), Mode: it.Stored.Mode()}
			if it.StoredFile() {
				e.Sum = hex.EncodeToString(m.inspected[i].sum[:])
			} else if target, isLink := m.links.Load(it); isLink {
				e.Link = statefile.Name(target.(string))
			}
			if !yield(e) {
				return
			}
		}
	}
}
