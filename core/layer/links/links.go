// Package links is the backend that needs no mounts. It builds a home out of copies of the small
// things and pointers to the rest, and a guard refuses the writes that would go through a pointer.
package links

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/sandbox"
)

// Backend is the links backend of one layer.
type Backend struct {
	Ledger *ledger.Ledger
	// children gives the recorded names in each directory. Only a scan needs them.
	children func() map[string][]string
}

// A pointer's target has this between the home and the path. No program would
// spell a path so, which tells a pointer from other links wherever it is moved.
const pointerMark = "/./"

// New returns the links backend of a layer.
func New(l *ledger.Ledger) Backend {
	return Backend{l, sync.OnceValue(func() map[string][]string {
		children := map[string][]string{}
		for rel := range l.Records() {
			dir := pathtable.Parent(rel)
			children[dir] = append(children[dir], filepath.Base(rel))
		}
		return children
	})}
}

func (b Backend) pointer(rel string) string { return b.Ledger.Survey().RealHome + pointerMark + rel }

// Inspect knows its own entries by their stamps and targets.
func (b Backend) Inspect(rel string, stored fs.FileInfo) scan.Mark {
	record, known := b.Ledger.Records()[rel]
	if known && !stored.IsDir() && record.Placed == disk.StampOf(stored) {
		return scan.Untouched
	}
	if ledger.IsLink(stored) {
		switch target, _ := os.Readlink(b.Ledger.Path(rel)); {
		case target == b.pointer(rel) && record.Pointer:
			return scan.Untouched
		case strings.HasPrefix(target, b.pointer("")):
			return scan.MovedLink
		}
	}
	return scan.Written
}

// Vanished lists the recorded names that have no entry.
func (b Backend) Vanished(dir string, present []fs.FileInfo) ([]string, error) {
	names := scan.MissingFrom(present, b.children()[dir])
	slices.Sort(names)
	return names, nil
}

// HomeHad is false, since all that a run could see has a record.
func (Backend) HomeHad(scan.Entry, int64) bool { return false }

// WatchArrivals has nothing to note, for the same reason.
func (Backend) WatchArrivals(context.Context, io.Writer) {}

// PrepareEdits has nothing to do: no entry speaks for another.
func (Backend) PrepareEdits(*scan.Result) error { return nil }

// MarksDeletions is false: a path that has a record and no entry reads as deleted.
func (Backend) MarksDeletions() bool { return false }

// MarkDeleted therefore has nothing to do.
func (Backend) MarkDeleted(string) error { return nil }

// Enclose plans the guard.
func (b Backend) Enclose([]settings.Share, []int) (sandbox.Plan, error) {
	policy := sandbox.Policy{
		NoWrite:  append(b.Ledger.Secrets().ProtectedOutside(), b.Ledger.Survey().RealHome),
		NoAccess: b.Ledger.Secrets().Paths(),
		Write:    []string{b.Ledger.Space.Home()},
	}
	for _, rel := range b.Ledger.Survey().Known {
		if b.Ledger.Survey().Of(rel).IsPackageCache() && disk.IsDir(b.Ledger.Survey().Real(rel)) {
			policy.Write = append(policy.Write, b.Ledger.Survey().Real(rel))
		}
	}
	b.admitKeychain(&policy)
	return sandbox.Plan{Policy: policy}, nil
}
