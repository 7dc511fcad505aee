package layer

import (
	"context"
	"io"
	"io/fs"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/layer/links"
	"example.com/quarters/core/layer/live"
	"example.com/quarters/core/layer/overlay"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/sandbox"
)

// backend is one way to show the home to a run and catch its writes.
type backend interface {
	scan.Marks
	// Refresh makes all that does not wait follow the home.
	Refresh(found *scan.Result) error
	// Enclose returns the plan that shows the layer to a run.
	Enclose(through []settings.Share, mounted []int) (sandbox.Plan, error)
	// WatchArrivals adds to a run's note, until ctx ends, what a later scan needs to know of the run.
	WatchArrivals(ctx context.Context, note io.Writer)
	// PrepareEdits prepares the layer for edits, which must each affect only their own path.
	PrepareEdits(found *scan.Result) error
	// MarkDeleted makes a path read as deleted. Its directory is in the layer.
	MarkDeleted(rel string) error
	// MarksDeletions reports whether that takes an entry. If not, a record with no entry is a deletion.
	MarksDeletions() bool

	// Reach opens the layer as the programs that run in it see it, for changes.
	Reach(mounted []int) (disk.Dir, error)
	// Own makes a directory there one in which entries can be changed.
	Own(dir string) error
	// Way is the entry by which one run can be given a real path that the layer does not show, and its record.
	Way(rel string, actual fs.FileInfo) (*live.Version, ledger.Record)
	// Shown adapts the masked text of a real file or link to where runs see it.
	Shown(rel string, actual fs.FileInfo, text []byte) []byte
}

func (l *Layer) backend() backend {
	if l.Choice().Backend == settings.Overlay {
		return overlay.New(l.Ledger)
	}
	return links.New(l.Ledger)
}

// Scan finds what runs have changed. For the overlay its cost grows with the changes alone.
func (l *Layer) Scan() (*scan.Result, error) { return scan.Find(l.Ledger, l.backend()) }

// Skim is Scan for a launch, which does not pay for the new trees that earlier runs left.
func (l *Layer) Skim() (*scan.Result, error) { return scan.Skim(l.Ledger, l.backend()) }

// WatchArrivals lets the backend watch a run until ctx ends, and add what it sees to the run's note.
func (l *Layer) WatchArrivals(ctx context.Context, note io.Writer) {
	l.backend().WatchArrivals(ctx, note)
}
