package checkpoint

// CountFiles says how many files a run has changed in a project or a share, outside git's own directories.
func (c Comparison) CountFiles() (count int) {
	if c.Role == Agent || c.Changes == nil {
		return 0
	}
	for _, d := range c.Changes.Items {
		_, _, inGit := c.GitDirOf(d.Path)
		isFile := d.Was.IsLeaf() || d.Now.IsLeaf()
		if isFile && !inGit && !c.Changes.About(d.Path).Attendant {
			count++
		}
	}
	return count
}
