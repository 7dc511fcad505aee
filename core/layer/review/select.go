package review

import (
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/change"
	"example.com/quarters/platform/disk"
)

// Selection says which changes a command is about.
type Selection struct {
	// Paths are each ~/x, a real path, or relative to the home. A directory means all below it.
	Paths []string
	All   bool
	Merge bool
	Hunks []int
	// Lenient leaves a named file that is in use waiting, as if it had not been named, even if it is no longer as seen.
	Lenient bool
	// Seen holds the versions that were on screen. A path in it means that very row and no more.
	Seen map[string]change.Version
	// Confirm is asked before changes that replace a secret are discarded.
	Confirm func([]change.Row) bool
}

// picked is a selection, by item.
type picked struct {
	in    []bool
	named []bool // asked for in a way that overrides its flag
	// outgrown holds, by path, the rows that are no longer as seen. Only being in use excuses that.
	outgrown map[string][]int
}

// Select returns the rows at or below the paths, with trees opened to their files. No paths means all.
func (r *Review) Select(paths []string) ([]change.Row, error) {
	p, err := r.pick(Selection{Paths: paths, All: len(paths) == 0})
	if err != nil {
		return nil, err
	}
	var files []change.Row
	for _, row := range r.Changes {
		for _, i := range row.Members {
			if it := r.items[i]; p.in[i] && !it.implied {
				p.in[i] = false
				files = append(files, r.describe(it.name, []int{i}))
			}
		}
	}
	return files, nil
}

func (r *Review) pick(sel Selection) (picked, error) {
	p := picked{in: make([]bool, len(r.items)), named: make([]bool, len(r.items)), outgrown: map[string][]int{}}
	if sel.All == (len(sel.Paths) > 0) {
		return p, fault.New(fault.InvalidInput, "give either paths or --all").WithHint("see what waits with: quarters home %s", r.Space.Name)
	}
	var index index
	if sel.All {
		p.in = slices.Repeat([]bool{true}, len(r.items))
	} else {
		index = r.index()
	}
	for _, path := range sel.Paths {
		name := r.nameFor(path)
		items := index.below(name)
		if version, seen := sel.Seen[path]; seen {
			switch asSeen := r.asSeen(index, name, version); {
			case asSeen != nil:
				items = asSeen
			case sel.Lenient && len(items) > 0:
				p.outgrown[path] = items
			default:
				return p, change.Stale(path)
			}
		}
		if len(items) == 0 {
			return p, fault.New(fault.NotFound, "no change waits at %s", path).WithHint("see what waits with: quarters home %s", r.Space.Name)
		}
		for _, i := range items {
			p.in[i] = true
			if name != "" && disk.Within(name, r.items[i].flagRow) {
				p.named[i] = true
			}
		}
	}
	r.joinDatabases(p)
	return p, nil
}

// nameFor turns a path that the user gave into a name relative to the home. The home itself is empty.
func (r *Review) nameFor(path string) string {
	name := settings.ExpandHome(path, ".")
	if r.home != nil {
		name = r.home.Relative(name)
	}
	// The user's shell turns ~ into their own home, though the layer shows a clean space's.
	if rest, inUsers := disk.Below(name, r.layer.Store.Host.UsersHome()); inUsers && !r.holdsBackAt(name) {
		name = filepath.Clean(rest)
	}
	if name == "." && path != "" {
		return ""
	}
	return name
}

func (r *Review) holdsBackAt(path string) bool {
	return slices.ContainsFunc(r.items, func(it item) bool { return disk.Within(it.name, path) })
}

// joinDatabases selects a database and its logs together or not at all.
func (r *Review) joinDatabases(p picked) {
	sets := map[string][]int{}
	for i, it := range r.items {
		if it.Database != "" {
			sets[it.Database] = append(sets[it.Database], i)
		}
	}
	for i, it := range r.items {
		if logs := sets[it.Rel]; logs != nil && !it.shown().IsDir() {
			set := append(logs, i)
			chosen := slices.ContainsFunc(set, func(i int) bool { return p.in[i] })
			named := slices.ContainsFunc(set, func(i int) bool { return p.named[i] })
			for _, member := range set {
				p.in[member], p.named[member] = chosen, named
			}
		}
	}
}

// summary gives the rows that hold any of the items, cut down to those.
func (e editing) summary(in []bool) (changes []change.Row) {
	for _, row := range e.Changes {
		items := slices.DeleteFunc(slices.Clone(row.Members), func(i int) bool { return !in[i] })
		switch len(items) {
		case 0:
		case len(row.Members):
			changes = append(changes, row)
		case 1:
			changes = append(changes, e.describe(e.items[items[0]].name, items))
		default:
			changes = append(changes, e.describe(strings.TrimPrefix(row.Path, "~/"), items))
		}
	}
	return slices.CompactFunc(changes, func(a, b change.Row) bool { return a.Path == b.Path })
}
