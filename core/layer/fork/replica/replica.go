// Package replica makes a fork's copy of a project: all its files, and repositories that owe nothing to the real ones.
// It only reads the project, which the user may be changing meanwhile.
package replica

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"sync"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer/fork/state"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// Order asks for a copy.
type Order struct {
	// Space is being built. Its manifest names the project.
	Space space.Space
	Host  hostenv.Host
	// Home judges which repositories outside the project may be read, and which of its files are hidden.
	Home     *inventory.Survey
	Progress work.Progress
}

// making is an order under way.
type making struct {
	Order
	project, copy string
	record        state.Record
	hidden        map[string]bool

	mu        sync.Mutex
	workTrees []string    // the directories that have a .git
	notCopied []tree.Note // with real paths
	// copied has the real git directories that are in the copy by now, and where they are in it.
	copied map[string]string
}

// Make builds the copy and its record, durably. It says what could not be copied.
func Make(ctx context.Context, order Order) (notCopied []tree.Note, err error) {
	m := &making{Order: order, project: string(order.Space.Project), copy: order.Space.Copy(), copied: map[string]string{}}
	m.hidden = pathtable.SetOf(order.Home.UnwantedIn(m.project))
	m.record.ForkedFileNS = disk.Now().Nanoseconds()
	if err := os.MkdirAll(m.copy, 0o700); err != nil {
		return nil, err
	}
	root, err := disk.OpenDir(m.project)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	listing, err := tree.Scan(ctx, root, func(string) func(*tree.Entry) string { return m.sift })
	if err != nil {
		return nil, err
	}
	slices.SortFunc(m.workTrees, tree.Compare)
	builder, err := m.build(ctx, root, listing, m.copy, order.Progress)
	if err != nil {
		return nil, err
	}
	defer builder.Close()
	for _, top := range m.workTrees {
		if err := m.copyRepository(ctx, top); err != nil {
			return nil, err
		}
	}
	if err := builder.Finish(ctx); err != nil {
		return nil, err
	}
	if err := m.saveBase(ctx); err != nil {
		return nil, err
	}
	tree.SortNotes(m.notCopied)
	return m.notCopied, disk.SyncFileSystem(m.Space.ForkDir())
}

// sift leaves the repositories for later, and keeps back what the settings hide.
func (m *making) sift(e *tree.Entry) string {
	switch {
	case len(m.hidden) > 0 && m.hidden[m.project+"/"+e.Path]:
		return "is hidden"
	case path.Base(e.Path) != ".git":
		return ""
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.workTrees = append(m.workTrees, pathtable.Parent(e.Path))
	return tree.Forget
}

func (m *making) note(path, reason string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.notCopied = append(m.notCopied, tree.Note{Path: path, Reason: reason})
}

// build copies what a scan has listed into a directory. The caller finishes and closes the builder.
func (m *making) build(ctx context.Context, from disk.Dir, listing tree.Listing, to string, report work.Progress) (*tree.Builder, error) {
	for _, skipped := range listing.Skipped {
		if skipped.Reason != tree.Special {
			m.note(from.Path(skipped.Path), skipped.Reason)
		}
	}
	for dir := range listing.Shut {
		m.note(from.Path(dir), pool.Unreadable)
	}
	builder, err := tree.NewBuilder(to)
	if err != nil {
		return nil, err
	}
	// Hard links are not joined: any name of a file may go, or be replaced, before it is reached.
	meter := tree.NewMeter(len(listing.Entries), listing.Entries.Bytes(), report)
	err = builder.Build(ctx, listing.Entries, meter, func(e *tree.Entry) error { return m.copyFile(ctx, from, builder, e, meter) })
	if err != nil {
		builder.Close()
		return nil, err
	}
	return builder, nil
}

// copyFile takes a file as it is now, if it has changed since the scan.
func (m *making) copyFile(ctx context.Context, from disk.Dir, to *tree.Builder, e *tree.Entry, meter *tree.Meter) error {
	const tries = 5
	for range tries {
		err := tree.Read(from, e, func(source tree.Source) error { return to.Copy(ctx, e, source, tree.InPlace, meter) })
		if err == nil {
			return nil
		}
		if err := to.Unlink(e.Path); err != nil && !disk.Missing(err) {
			return err
		}
		now, statErr := from.Lstat(e.Path)
		switch {
		case disk.LeadsNowhere(statErr):
			return nil
		case errors.Is(err, fs.ErrPermission) && !disk.Readable(from.Path(e.Path)):
			m.note(from.Path(e.Path), pool.Unreadable)
			return nil
		case statErr != nil || now.SameVersion(e.Status):
			return err
		case now.Mode.Type() == disk.Regular:
			e.Status = now
		}
	}
	m.note(from.Path(e.Path), tree.Restless)
	return nil
}
