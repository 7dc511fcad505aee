package project

import (
	"cmp"
	"path/filepath"
	"slices"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/change"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/platform/disk"
)

// topsOf gives the real paths that the user's paths stand for. No paths means all, which is "/".
func (p *Changes) topsOf(paths []string) (map[string]bool, error) {
	if len(paths) == 0 {
		return map[string]bool{"/": true}, nil
	}
	tops := map[string]bool{}
	for _, path := range paths {
		spellings := p.spellings(path)
		for i := range spellings {
			spellings[i] = p.inCopy(spellings[i])
		}
		found := slices.IndexFunc(spellings, p.changedAt)
		if found < 0 || path == "" {
			return nil, fault.New(fault.NotFound, "nothing has changed at %s in that run", path).
				WithHint("see what has with: quarters project %s; for an earlier run, add --from with its number in: quarters project %[1]s log", p.Space.Name)
		}
		tops[spellings[found]] = true
	}
	return tops, nil
}

// below picks the differences at and below some real paths.
func (t changedTree) below(some pool.Differences, tops map[string]bool) pool.Differences {
	if pathtable.AtOrBelow(tops, string(t.Path)) {
		return some
	}
	inside := map[string]bool{}
	for top := range tops {
		if rel, below := disk.Below(top, string(t.Path)); below {
			inside[rel] = true
		}
	}
	return some.Only(func(d pool.Difference) bool { return pathtable.AtOrBelow(inside, d.Path) })
}

// unsavedBelow picks the rows that no checkpoint holds, if they are at, below or above one of some real paths.
func (p *Changes) unsavedBelow(tops map[string]bool) []change.Row {
	return slices.DeleteFunc(slices.Clone(p.unsaved), func(row change.Row) bool {
		path := settings.ExpandHome(row.Path, p.x.Home.RealHome)
		for top := range tops {
			if disk.Within(path, top) || disk.Within(top, path) {
				return false
			}
		}
		return true
	})
}

// inCopy makes a path in a fork's project mean that of its copy, which is what its checkpoints hold.
func (p *Changes) inCopy(path string) string {
	if !p.Space.Fork {
		return path
	}
	return string(statefile.Name(path).Moved(string(p.Space.Project), p.Space.Copy()))
}

// spellings lists the real paths that a path of the user's may mean. A relative one starts from
// the working directory if that is in the project, from the home, or from the project's top.
func (p *Changes) spellings(path string) []string {
	home, root := p.x.Home, p.Checkpoint.Project()
	if home == nil {
		return nil
	}
	path = settings.ExpandHome(path, home.RealHome)
	if filepath.IsAbs(path) {
		dir, _ := disk.Resolve(filepath.Dir(path))
		return []string{resolve(home.RealHome, home.Relative(path)), filepath.Join(cmp.Or(dir, "/"), filepath.Base(path))}
	}
	dir, spellings := p.inCopy(p.dir), []string{filepath.Join(home.RealHome, path)}
	if root != "" && disk.Within(dir, root) {
		// A path that is right there means no other, even if it has not changed. From the home, "." would be everything.
		if disk.Exists(filepath.Join(dir, path)) {
			return []string{filepath.Join(dir, path)}
		}
		spellings = slices.Insert(spellings, 0, filepath.Join(dir, path))
	}
	if root != "" {
		spellings = append(spellings, filepath.Join(root, path))
	}
	return spellings
}

func (p *Changes) changedAt(path string) bool {
	tops := map[string]bool{path: true}
	return len(p.unsavedBelow(tops)) > 0 || slices.ContainsFunc(p.trees, func(t changedTree) bool {
		rel, inside := disk.Below(path, string(t.Path))
		return disk.Within(string(t.Path), path) || (inside && len(t.Changes.Items.At(rel))+len(t.Traffic.At(rel)) > 0)
	})
}

// Select returns the rows at or below the paths, with trees opened to their files. No paths means all.
func (p *Changes) Select(paths []string) (files []change.Row, err error) {
	tops, err := p.topsOf(paths)
	if err != nil {
		return nil, err
	}
	for _, t := range p.trees {
		items, traffic := t.below(t.Changes.Items, tops), t.below(t.Traffic, tops)
		switch {
		case t.Role != checkpoint.Agent:
			files = append(files, t.files(t.Changes.WithGroups(items))...)
		case len(paths) == 0:
			// An agent's transcripts are shown only to one who asks for them.
			files = append(files, t.rows(items, traffic)...)
		default:
			files = append(files, t.shown.Files(traffic.With(items))...)
		}
	}
	files = append(files, p.unsavedBelow(tops)...)
	p.notePlaceholders(files)
	SortRows(files)
	return files, nil
}
