package finder

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/secret/detect"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// A node is a directory, a file or a link that the search keeps an eye on.
type node struct {
	name string // of a link's target, its whole path
	kind kind
	zone zone // as its directory has it
	// stamp is that of the version that was read. Zero stands for none.
	stamp    uint64
	verdict  detect.Verdict
	children []node     // by name; for a link, its target
	quiet    quietFiles // more children, which are not in that list
}

type kind uint8

const (
	directory kind = iota
	file
	link
	// binaryFile is a file that no edit will turn into settings. The index forgets it until its directory changes.
	binaryFile
)

// walker brings the nodes of the last search up to date.
type walker struct {
	Options
	home    disk.Dir
	table   func() *pathtable.Table
	shut    []string // the mounts that are not entered
	started time.Time
	report  work.Progress
	ctx     context.Context
	pool    work.Pool

	changed atomic.Bool  // so the index has to be saved
	done    atomic.Int64 // the sum of the shares that are searched
	mu      sync.Mutex
	found   Result
}

// each visits the entries of a directory, several at once.
func (w *walker) each(nodes []node, in spot) error {
	if len(nodes) == 0 && in.share > 0 {
		w.report.Report(w.done.Add(in.share), whole)
	}
	in.share /= int64(max(1, len(nodes)))
	for i := range nodes {
		n, at := &nodes[i], in.child(nodes[i].name)
		var err error
		if n.stamp == 0 || len(n.children) > worthSharing || len(n.quiet) > worthSharing*usualQuietBytes {
			err = w.pool.Share(func() error { return w.visit(n, at) })
		} else {
			err = w.visit(n, at)
		}
		if err != nil {
			return err
		}
	}
	return w.ctx.Err()
}

// worthSharing is the number of entries past which a known directory goes to another worker. That costs as much as several stats.
const worthSharing = 3

// usualQuietBytes is about what one of the quietFiles takes.
const usualQuietBytes = 20

// visit brings a node up to date, notes what it holds, and goes on to its children.
func (w *walker) visit(n *node, at spot) error {
	if n.kind == link {
		return w.visitLink(n, at)
	}
	if err := w.refresh(n, at); err != nil {
		n.stamp, n.verdict, n.children, n.quiet = 0, detect.Verdict{}, nil, ""
		if errors.Is(err, syscall.ENAMETOOLONG) && at.far != nil {
			note(w, &w.found.Hits, at.hit(detect.Verdict{Reason: detect.Unsearched}))
		}
		// No run can read what is gone, or what the user may not.
		if disk.LeadsNowhere(err) || errors.Is(err, fs.ErrPermission) {
			return nil
		}
		return err
	}
	if n.verdict.Reason != detect.Nothing {
		note(w, &w.found.Hits, at.hit(n.verdict))
	}
	if at.far == nil && n.kind == directory && !n.zone.isHidden() && len(w.Home)+len(at.path) > longestDir {
		at.far = &Hit{Name: statefile.Name(at.name), Path: statefile.Name(at.path)}
	}
	if n.zone == hiddenTop && n.kind == directory {
		note(w, &w.found.Listed, statefile.Name(at.path))
	}
	if n.quiet != "" && !w.staysQuiet(n, at) {
		n.unpack()
	}
	children := n.children
	if w.Index == "" {
		n.children = nil // nothing will need them again
	}
	return w.each(children, at)
}

// refresh reads a file or lists a directory, unless its stamp shows that the last search did.
func (w *walker) refresh(n *node, at spot) error {
	status, err := w.home.Lstat(at.path)
	if err != nil {
		return err
	}
	stamp := w.sum(stampOf(status))
	if stamp != 0 && stamp == n.stamp {
		return nil
	}
	n.stamp = stamp
	w.changed.Store(true)
	n.unpack()
	switch {
	case n.kind != directory:
		n.verdict, err = w.read(n, at, status)
	case w.isShutToSearchOnly(n, status):
		n.children, n.verdict = nil, detect.Verdict{Reason: detect.Unsearched}
	default:
		n.verdict = detect.Verdict{}
		n.children, err = w.list(n, at)
	}
	return err
}

// note adds to one of the lists in the result, which all workers share.
func note[T any](w *walker, list *[]T, item T) {
	w.mu.Lock()
	defer w.mu.Unlock()
	*list = append(*list, item)
}

// isShutToSearchOnly reports a directory that cannot be searched, though a run could get into it.
func (w *walker) isShutToSearchOnly(n *node, status disk.Status) bool {
	const listAndEnter = 0o500
	return status.Mode&listAndEnter != listAndEnter && w.couldOpen(status) && !n.zone.isHidden()
}

// couldOpen reports whether a run could change the mode that keeps the search out. Root is not kept out, and a copy fails there.
func (w *walker) couldOpen(status disk.Status) bool {
	return status.Owner.UID == disk.Caller().UID && status.Owner.UID != 0 && !w.Enclosed
}

// list reads a directory anew, and keeps what is known of the entries that are still there.
func (w *walker) list(n *node, at spot) (children []node, err error) {
	entries, err := w.home.List(at.path)
	if err != nil {
		return nil, err
	}
	dir := recognise(n.zone, at.name, entries, w.table)
	for _, entry := range entries {
		child, kept := dir.admit(entry)
		if !kept || (child.kind == directory && at.levels <= 0) {
			continue
		}
		if path := at.child(child.name).path; w.absolute(path) == w.Store || slices.Contains(w.shut, path) {
			continue
		}
		i, known := slices.BinarySearchFunc(n.children, child.name, func(old node, name string) int { return cmp.Compare(old.name, name) })
		if known && n.children[i].kind == child.kind && n.children[i].zone == child.zone {
			child = n.children[i]
		}
		children = append(children, child)
	}
	return children, nil
}

func (w *walker) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return w.home.Path(path)
}
