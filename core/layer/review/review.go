// Package review is what a person does with a layer: list, diff, apply, discard
// and undo. It works on a layer's entries, and so is the same for every backend.
//
// A Review is the listing, and only reads. The commands that change something each have a type
// of their own on top of it: applier, discarder and undoer. The real home changes in Apply and Undo alone.
package review

import (
	"fmt"
	"time"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/record"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
)

// Review is what waited in a layer at one moment.
type Review struct {
	Space        space.Space
	layer.Choice              // its backend is empty before the first run
	Since        time.Time    // when the layer last took the home: the overlay's mount
	Changes      []change.Row // start-up files and deletions first
	Remarks      []string     // what a run did that is not offered

	layer *layer.Layer
	home  *inventory.Survey
	found *scan.Result
	items []item
	runs  []record.Run
}

// Open lists what waits. It first finishes whatever an interrupted command or run left undone.
func Open(store space.Store, sp space.Space) (*Review, error) {
	l, err := runs.Open(store, sp)
	if err != nil {
		return nil, err
	}
	defer l.Close()
	r, err := read(l)
	if err == nil {
		r.readQuickly()
	}
	return r.arranged(err)
}

func read(l *layer.Layer) (*Review, error) {
	found, err := l.Scan()
	if err != nil {
		return nil, err
	}
	return withAuthors(l, found)
}

// withAuthors is from for a review whose rows are shown, and so name their runs.
func withAuthors(l *layer.Layer, found *scan.Result) (*Review, error) {
	r, err := from(l, found)
	if err == nil && len(r.items) > 0 {
		r.runs = runs.Known(l, found.Entries)
	}
	return r, err
}

func from(l *layer.Layer, found *scan.Result) (r *Review, err error) {
	r = &Review{Space: l.Space, Choice: l.Choice(), layer: l, found: found}
	if !l.Ledger.Used() {
		return r, nil
	}
	if r.home, err = l.Ledger.Home(); err != nil {
		return nil, err
	}
	r.Since, r.items = l.Ledger.Since(), itemsOf(found, r.home)
	if len(found.Unlinked) > 0 {
		var names []string
		for _, rel := range found.Unlinked {
			names = append(names, "~/"+rel)
		}
		r.Remarks = append(r.Remarks, fmt.Sprintf("A run moved or removed only the layer's link at %s. "+
			"Your files are where they were, and the next run sees them again.", human.List(names, 5)))
	}
	return r, nil
}

func (r *Review) arranged(err error) (*Review, error) {
	if err != nil {
		return nil, err
	}
	r.Changes = r.rows()
	return r, nil
}
