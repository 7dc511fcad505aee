// Package gitdir reads a repository that a run may have written to: how a work tree is tied
// to it, its branches, and which of its files run code. Nothing that it names is ever run.
package gitdir

import (
	"path/filepath"
	"strings"

	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/platform/disk"
)

// Link is where the .git file of a linked work tree or a submodule leads.
type Link struct {
	Dir    string // the work tree's own git directory
	Common string // the repository, which holds Dir or is Dir
	// PointsBack says that the repository names this work tree too, as git's own do.
	PointsBack bool
}

// Follow reads the .git file at the top of a work tree, and reports whether it leads to a repository.
func Follow(top string) (link Link, ok bool) {
	link.Dir = Named(top+"/.git", top)
	link.Common = link.Dir
	if link.Dir == "" {
		return Link{}, false
	}
	if common := firstLine(link.Dir + "/commondir"); common != "" {
		// Only a directory inside the repository speaks for it.
		link.Common = resolve(link.Dir, common)
		link.PointsBack = filepath.Dir(link.Dir) == link.Common+"/worktrees" && sameDir(filepath.Dir(WorkTreeFile(link.Dir)), top)
	} else {
		for _, file := range []string{"/config", "/config.worktree"} {
			config, _ := disk.Read(link.Dir+file, 16<<20)
			for setting := range gitconfig.Settings(config) {
				if setting.Section == "core" && setting.Key == "worktree" {
					link.PointsBack = sameDir(resolve(link.Dir, setting.Value), top)
				}
			}
		}
	}
	return link, link.Common != "" && disk.Exists(link.Common+"/HEAD") && disk.IsDir(link.Common+"/objects")
}

// Named returns the git directory that a .git file names, if that exists. A relative one starts from top.
func Named(file, top string) string {
	if dir, ok := strings.CutPrefix(firstLine(file), "gitdir: "); ok {
		return resolve(top, dir)
	}
	return ""
}

// WorkTreeFile returns the .git file that a linked work tree's git directory names. It need not exist.
func WorkTreeFile(dir string) string { return join(dir, firstLine(dir+"/gitdir")) }

func firstLine(file string) string {
	const longestPath = 4096
	data, _ := disk.Read(file, 2*longestPath)
	return strings.TrimRight(string(data), "\r\n")
}

func join(dir, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// resolve is empty for a path that is not there.
func resolve(dir, path string) string {
	if path == "" {
		return ""
	}
	resolved, _ := filepath.EvalSymlinks(join(dir, path))
	return resolved
}

func sameDir(a, b string) bool { return filepath.IsAbs(a) && disk.SameFile(a+"/.", b+"/.") }
