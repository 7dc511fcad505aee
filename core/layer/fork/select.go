package fork

import (
	"cmp"
	"path/filepath"
	"slices"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/platform/disk"
)

// spellings lists the paths in the project that one of the user's may mean. A relative one starts from the
// working directory if that is in the project, from the project's top, or from the home.
func (f *opened) spellings(typed, dir string) (paths []string) {
	root := string(f.space.Project)
	typed = settings.ExpandHome(typed, f.home)
	starts := []string{root, f.home}
	switch {
	case typed == "":
		return nil
	case filepath.IsAbs(typed):
		parent, _ := disk.Resolve(filepath.Dir(typed))
		starts, typed = []string{filepath.Dir(typed), parent}, filepath.Base(typed)
	case disk.Within(dir, root) && disk.Exists(filepath.Join(dir, typed)):
		starts = []string{dir} // a path that is right there means no other
	case disk.Within(dir, root):
		starts = slices.Insert(starts, 0, dir)
	}
	for _, start := range starts {
		for _, top := range []string{root, f.space.Copy()} {
			if path, inside := disk.Below(filepath.Join(start, typed), top); inside {
				paths = append(paths, cmp.Or(path, "."))
			}
		}
	}
	return paths
}

// candidates lists all that a choice may name.
func (f *opened) candidates(choice Choice) (paths []string) {
	for _, typed := range choice.Paths {
		paths = append(paths, f.spellings(typed, choice.Dir)...)
	}
	return paths
}

// tops gives the paths that a choice names. With no paths, that is ".".
func (c *Changes) tops(choice Choice) (tops []string, err error) {
	if len(choice.Paths) == 0 {
		return []string{"."}, nil
	}
	for _, typed := range choice.Paths {
		spellings := c.spellings(typed, choice.Dir)
		found := slices.IndexFunc(spellings, func(path string) bool { return len(c.Items.At(path)) > 0 })
		if found < 0 {
			return nil, fault.New(fault.NotFound, "the fork has no change at %s", typed).WithHint("see what it has with: quarters fork %s", c.Space.Name)
		}
		tops = append(tops, spellings[found])
	}
	return tops, nil
}

// below picks the items at and below some paths, with the rest of any database that they have a part of.
func (c *comparison) below(tops []string) pool.Differences {
	if slices.Contains(tops, ".") {
		return c.Items
	}
	named := pathtable.SetOf(tops)
	return c.WithGroups(c.Items.Only(func(d pool.Difference) bool { return pathtable.AtOrBelow(named, d.Path) }))
}

// isHeldBack reports whether an item has a flag that none of the named paths overrides.
func (c *comparison) isHeldBack(path string, named map[string]bool) bool {
	path = cmp.Or(c.About(path).Group, path)
	return slices.ContainsFunc(c.flags[path], func(f flag) bool {
		for at := path; disk.Within(at, f.top); at = pathtable.Parent(at) {
			if named[at] {
				return false
			}
		}
		return true
	})
}
