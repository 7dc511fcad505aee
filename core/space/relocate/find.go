package relocate

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
)

const (
	// Larger files are data. Reading them all would undo what a reflink saves.
	largestSearched  = 16 << 20
	largestRewritten = 4 << 20
)

// Why a path keeps a mention of the old place.
const (
	Binary     = "binary or over 4 MiB"
	Data       = "not a script or config file"
	Spelling   = "spelled another way, or the new path would need quoting"
	Unreadable = "cannot be read"
)

// Outcome is what a move does to a home.
type Outcome struct {
	Rewritten    []string // links and files
	NotRewritten []tree.Note
}

// Plan is the changes that a move needs.
type Plan struct {
	Outcome
	move    Move
	changes [][]string // the names of each file or link
}

// Find plans a move for the listed entries of a home.
func (m Move) Find(ctx context.Context, home disk.Dir, list tree.List) (Plan, error) {
	plan := Plan{move: m}
	if !m.Needed() {
		return plan, nil
	}
	aliases := map[string][]string{}
	for _, e := range list {
		if e.SameAs != "" {
			aliases[e.SameAs] = append(aliases[e.SameAs], e.Path)
		}
	}
	var mu sync.Mutex
	table := pathtable.New()
	err := list.Each(ctx, func(_ int, e *tree.Entry) error {
		names := append([]string{e.Path}, aliases[e.Path]...)
		change, reason, err := m.judge(home, e, names, table)
		mu.Lock()
		defer mu.Unlock()
		if change {
			plan.changes, plan.Rewritten = append(plan.changes, names), append(plan.Rewritten, names...)
		}
		if reason != "" {
			plan.NotRewritten = append(plan.NotRewritten, tree.Note{Path: e.Path, Reason: reason})
		}
		return err
	})
	slices.SortFunc(plan.Rewritten, tree.Compare)
	tree.SortNotes(plan.NotRewritten)
	return plan, err
}

// judge says whether to change an entry, and why it still mentions the old place afterwards, if it does.
func (m Move) judge(home disk.Dir, e *tree.Entry, names []string, table *pathtable.Table) (change bool, reason string, err error) {
	if e.Is(disk.Symlink) {
		_, change = m.link(e.Path, e.Target)
		return change, "", nil
	}
	// Python corrects the path in its byte code as it loads it.
	if !e.HasContents() || e.Size < int64(len(m.tail)) || e.Size > largestSearched || strings.HasSuffix(e.Path, ".pyc") {
		return false, "", nil
	}
	file, err := home.Open(e.Path)
	if errors.Is(err, fs.ErrPermission) {
		return false, Unreadable, nil
	}
	if err != nil {
		return false, "", err
	}
	defer file.Close()
	if found, err := m.search(file, e.Size); !found {
		return false, "", err
	}
	switch traits := table.Of(e.Path); {
	case traits.Has(assets.Download), traits.Has(assets.History):
		return false, "", nil // packages are checked against their sums, and histories tell of the past
	case traits.Has(assets.Cache):
		// Some tools keep environments in a cache. The rest of it is no config, and not worth a word.
		change, _, err = m.weigh(file, e.Size, []string{path.Base(path.Dir(e.Path)) + "/" + path.Base(e.Path)})
		return change, "", err
	}
	return m.weigh(file, e.Size, names)
}

// weigh is judge for a file that is known to mention the old place.
func (m Move) weigh(file disk.File, size int64, names []string) (change bool, reason string, err error) {
	if size > largestRewritten {
		return false, Binary, nil
	}
	data := make([]byte, size)
	if _, err := file.ReadAt(data, 0); err != nil {
		return false, "", err
	}
	moved, left := m.Text(data)
	change = !bytes.Equal(moved, data)
	switch {
	case !change && left == 0:
	case bytes.IndexByte(data, 0) >= 0:
		return false, Binary, nil
	case !bytes.HasPrefix(data, []byte("#!")) && !slices.ContainsFunc(names, isConfig):
		return false, Data, nil
	case left > 0:
		reason = Spelling
	}
	return change, reason, nil
}

func (m Move) search(file disk.File, size int64) (bool, error) {
	buf := tree.Borrow()
	defer buf.Return()
	for at := int64(0); ; at += int64(len(buf) - len(m.tail) - 2) {
		piece := buf[:min(int64(len(buf)), size-at)]
		if _, err := file.ReadAt(piece, at); err != nil {
			return false, err
		}
		if found := m.nextMention(piece, 0) >= 0; found || at+int64(len(piece)) == size {
			return found, nil
		}
	}
}
