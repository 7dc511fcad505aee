package gitparts

import (
	"path"
	"slices"

	"example.com/quarters/core/files/threeway"
	"example.com/quarters/platform/disk"
)

// JoinNew makes each repository that the wanted version lacks one group, which is a conflict if it has been used since.
// It returns their paths.
func JoinNew(c *threeway.Changes) (dirs []string) {
	for _, d := range c.Items {
		if path.Base(d.Path) == ".git" && d.Now.Is(disk.Directory) && !d.Was.Is(disk.Directory) {
			dirs = append(dirs, d.Path)
		}
	}
	dirs = append(dirs, newSubmodules(c)...)
	// Git rewrites these when it is only asked something.
	isNoise := func(file string) bool { return path.Base(file) == "index" || path.Base(file) == "FETCH_HEAD" }
	for _, dir := range dirs {
		members := c.Wanted.Differences.At(dir)
		for _, d := range members {
			*c.Amend(d.Path) = threeway.About{} // it goes whole, so no file of it is judged by itself
		}
		c.Add(members)
		c.Join(dir, members, c.DivergedBelow(dir, isNoise))
		about := c.Amend(dir)
		about.RunsCode, about.Notes = true, []string{"a new repository, whose hooks and config run when git is used in it"}
	}
	return dirs
}

// newSubmodules finds the repositories that have appeared in a work tree's own .git/modules, the outermost ones.
func newSubmodules(c *threeway.Changes) (dirs []string) {
	for _, d := range c.Wanted.Differences.At(".git/modules") {
		isNew := d.Now.Is(disk.Directory) && d.Was == nil && c.InChange(d)
		isRepository := c.Wanted.Differences.Has(d.Path+"/objects") && c.Wanted.Differences.Has(d.Path+"/HEAD")
		if isNew && isRepository && !slices.ContainsFunc(dirs, func(outer string) bool { return disk.Within(d.Path, outer) }) {
			dirs = append(dirs, d.Path)
		}
	}
	return dirs
}
