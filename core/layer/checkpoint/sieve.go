package checkpoint

import (
	"path"
	"slices"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
)

func (l *look) inGitDir(path string) bool {
	_, inside := gitdir.Outermost(path)
	l.mu.Lock()
	defer l.mu.Unlock()
	return inside || (len(l.gitDirs) > 0 && l.gitDirs[0] == ".")
}

func (l *look) prune(dir string, names []string) string {
	inGit := l.inGitDir(dir)
	if (inGit || dir == ".") && gitdir.Is(names) {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.gitDirs = append(l.gitDirs, dir)
		return ""
	}
	if inGit {
		return ""
	}
	// Claude Code keeps whole work trees among a project's settings.
	if _, isWorkTree := slices.BinarySearch(names, ".git"); isWorkTree && l.codeOnly {
		return string(notAskedFor)
	}
	reason := rebuildable(l.root.Abs(dir), names)
	// A mark must not take an agent's hooks out of sight.
	if reason == "" || (l.root.Role == Agent && path.Base(dir) != "node_modules" && l.runsCode(l.root.Abs(dir))) {
		return ""
	}
	return string(l.unlessKept(dir, reason))
}

func (l *look) sieve(dir string) func(*tree.Entry) string {
	inGit := l.inGitDir(dir)
	return func(e *tree.Entry) string { return string(l.whyLeftOut(e, inGit)) }
}

func (l *look) whyLeftOut(e *tree.Entry, inGit bool) Reason {
	// A restore stages a file this much deeper than where it belongs.
	const roomForStaging = 300
	switch {
	case l.root.Only != "" && e.Path != string(l.root.Only):
		return notAskedFor
	case l.root.Role == Agent && e.Is(disk.Directory) && slices.Contains(l.unreached, statefile.Name(l.root.Abs(e.Path))):
		return notAskedFor
	case l.part != nil && !l.towardsPart[e.Path] && !pathtable.AtOrBelow(l.part, e.Path):
		return notAskedFor
	case len(l.root.Path)+len(e.Path) > disk.LongestPath-roomForStaging:
		return tooDeep
	case l.codeOnly && !l.mayRunCode(e, inGit):
		return notAskedFor
	case inGit:
	case len(l.skip) > 0 && l.skips(e.Path) && path.Base(e.Path) != ".git" && !l.runsCode(l.root.Abs(e.Path)):
		return bySetting
	case e.Size > LargestIgnored && e.Is(disk.Regular):
		return l.unlessKept(e.Path, tooLarge)
	}
	return ""
}

// mayRunCode admits the files that run code, and the directories on the way to them. In a work tree it looks only at the top.
func (l *look) mayRunCode(e *tree.Entry, inGit bool) bool {
	name := path.Base(e.Path)
	switch {
	case l.root.Role == Agent:
		return l.runsCode(l.root.Abs(e.Path)) || (e.Is(disk.Directory) && name == e.Path)
	case inGit:
		return !slices.Contains([]string{"objects", "lfs", "refs", "logs", "index"}, name)
	}
	return name == ".git" || slices.ContainsFunc(assets.ProjectCode, func(pattern string) bool {
		leadsThere := e.Is(disk.Directory) && path.Dir(pattern) == e.Path
		return leadsThere || pathtable.Match(pattern, e.Path) || pathtable.Match(pattern+"/**", e.Path)
	})
}

func (l *look) unlessKept(path string, reason Reason) Reason {
	isReplaced := slices.ContainsFunc(l.replaced.At(path), func(d pool.Difference) bool { return d.Now != nil })
	if !l.keep[path] && !isReplaced {
		return reason
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.spared[path] = true
	return ""
}
