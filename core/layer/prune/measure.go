package prune

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer"
	"example.com/quarters/platform/disk"
)

// Cache is what one tool has cached in the layer.
type Cache struct {
	Path  string // as ~/x
	Bytes int64
}

// measure fills in the layer's part of a report, and lists the entries of its caches.
func (r *Report) measure(ctx context.Context, l *layer.Layer) (cached []string, err error) {
	isCached, err := cacheTest(l)
	if err != nil {
		return nil, err
	}
	byTool := map[string]int64{}
	err = eachEntry(ctx, l.Space.Home(), func(e *tree.Entry, bytes int64) {
		if !isCached(e.Path) {
			r.Layer += bytes
			return
		}
		cached = append(cached, e.Path)
		if !e.Is(disk.Directory) {
			byTool[toolOf(l, e.Path)] += bytes
		}
	})
	if err != nil {
		return nil, err
	}
	for rel, bytes := range byTool {
		r.Caches = append(r.Caches, Cache{"~/" + rel, bytes})
	}
	slices.SortFunc(r.Caches, func(a, b Cache) int { return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), strings.Compare(a.Path, b.Path)) })
	return cached, eachEntry(ctx, l.Space.KeptDir(), func(_ *tree.Entry, bytes int64) { r.History += bytes })
}

// cacheTest tells the paths of the layer that are nothing but cache. One that waits, or that a waiting link leads into, is more.
func cacheTest(l *layer.Layer) (func(rel string) bool, error) {
	found, err := l.Scan()
	if err != nil {
		return nil, err
	}
	private, waiting := pathtable.SetOf(found.Private), map[string]bool{}
	for _, tool := range found.LeadsTo {
		waiting[tool] = true
	}
	return func(rel string) bool {
		if _, placed := l.Ledger.Records()[rel]; placed || !pathtable.AtOrBelow(private, rel) || pathtable.AtOrBelow(waiting, rel) {
			return false
		}
		// Some tools keep a login or a history among their caches.
		traits := l.Ledger.Survey().Of(rel)
		return traits.IsCached() && !traits.IsPrivate() && !traits.Has(assets.Agent)
	}, nil
}

// toolOf gives the top of the cache that a path is in. In a directory that all tools share, each has its own.
func toolOf(l *layer.Layer, rel string) string {
	top, inside := rel, rel
	for dir := pathtable.Parent(rel); dir != "." && l.Ledger.Survey().Of(dir).IsCached(); dir = pathtable.Parent(dir) {
		top, inside = dir, top
	}
	if top == ".cache" || top == "Library/Caches" {
		return inside
	}
	return top
}

// eachEntry gives all that is below a directory, with the room that it takes. A file with several names takes it once.
func eachEntry(ctx context.Context, dir string, use func(e *tree.Entry, bytes int64)) error {
	root, err := disk.OpenDir(dir)
	if disk.Missing(err) {
		return nil
	} else if err != nil {
		return err
	}
	defer root.Close()
	listing, err := tree.Scan(ctx, root, func(string) func(*tree.Entry) string { return nil })
	if err != nil {
		return err
	}
	listing.Entries.JoinHardLinks()
	for _, e := range listing.Entries[1:] {
		if e.SameAs == "" {
			use(e, e.Allocated)
		} else {
			use(e, 0)
		}
	}
	return nil
}
