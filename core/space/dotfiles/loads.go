package dotfiles

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/rcfile"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

// followLoads takes what a start-up file sources from the home, and what that sources in turn.
func (c *collection) followLoads(name string) error {
	f, taken := c.files[name]
	if !taken || c.loaded[name] {
		return nil
	}
	c.loaded[name] = true
	uses, _ := rcfile.Read(name, f.data) // what it misses is only missing from the space
	var err error
	for _, pattern := range uses.Loaded {
		for _, sourced := range c.matches(c.Relative(settings.ExpandHome(pattern, c.RealHome))) {
			if info, statErr := c.watch.stat(sourced); statErr != nil || info.IsDir() {
				continue
			}
			owner, bound := c.projectOf(sourced)
			if bound && !c.visited[sourced] {
				c.leave(sourced, "in a directory of the space "+owner+"; to have it, name it in dotfiles")
				continue
			}
			if dir := path.Dir(sourced); startsFramework(sourced) && !bound && !c.visited[dir] && c.fitsAsFramework(dir) {
				err = cmp.Or(err, c.add(dir, nil))
			}
			err = cmp.Or(err, c.add(sourced, nil), c.followLoads(sourced))
		}
	}
	return err
}

// projectOf names the clean space in whose directory a file lies. One client's work must not come to another unasked.
// A dotfile is the user's own wherever its link leads, and so is all in a home that is bound as a whole.
func (c *collection) projectOf(name string) (owner string, bound bool) {
	actual, _ := filepath.EvalSymlinks(c.path(name))
	b, bound := c.bound.At(actual)
	return b.Space, bound && b.Kind == space.Clean && !strings.HasPrefix(name, ".") && !disk.Within(c.RealHome, b.Path())
}

// matches leaves out what is beyond the home, which the space reads where it is.
func (c *collection) matches(pattern string) []string {
	if filepath.IsAbs(pattern) {
		return nil
	}
	if !pathtable.IsGlob(pattern) {
		return []string{pattern}
	}
	base, _ := doublestar.SplitPattern(pattern)
	_, _ = c.watch.stat(base) // for the match that is yet to appear
	names, _ := doublestar.Glob(os.DirFS(c.RealHome), pattern, doublestar.WithNoFollow())
	return names
}

// startsFramework reports whether a sourced file stands for its whole directory, as oh-my-zsh.sh does
// for .oh-my-zsh. Such a file works out the rest of what it loads only as it runs.
func startsFramework(name string) bool {
	dir, base := path.Split(name)
	stem, _, _ := strings.Cut(base, ".")
	return dir != "" && (stem == "init" || stem == strings.TrimPrefix(path.Base(dir), "."))
}

func (c *collection) fitsAsFramework(dir string) bool {
	actual, err := filepath.EvalSymlinks(c.path(dir))
	bytes := int64(0)
	err = cmp.Or(err, disk.Walk(actual, mostFrameworkEntries, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == ".git" {
			return fs.SkipDir
		}
		if info, err := entry.Info(); err == nil {
			bytes += info.Size()
		}
		if bytes > mostFrameworkBytes {
			return disk.ErrTooLarge
		}
		return nil
	}))
	if err != nil {
		c.leave(dir, "too large to come unasked; only what is sourced from it is kept")
	}
	return err == nil
}
