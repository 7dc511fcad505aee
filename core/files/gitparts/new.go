package gitparts

import (
	"path"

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
	// Git rewrites these when it is only asked something.
	isNoise := func(file string) bool { return path.Base(file) == "index" || path.Base(file) == "FETCH_HEAD" }
	for _, dir := range dirs {
		members := c.Wanted.Differences.At(dir)
		for _, d := range members {
			c.Amend(d.Path).Conflict = false
		}
		c.Add(members)
		c.Join(dir, members, c.DivergedBelow(dir, isNoise))
		about := c.Amend(dir)
		about.RunsCode, about.Notes = true, []string{"a new repository, whose hooks and config run when git is used in it"}
	}
	return dirs
}
