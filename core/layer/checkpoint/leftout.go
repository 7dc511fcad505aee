package checkpoint

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/home/passthrough"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/platform/disk"
)

// LargestIgnored is the size past which a file that git ignores is not saved.
const LargestIgnored = 64 << 20

// skips reports whether the setting checkpoint_skip names a path. A pattern with no slash is a name, at any depth.
func (l *look) skips(rel string) bool {
	return slices.ContainsFunc(l.skip, func(pattern string) bool {
		pattern, name := strings.TrimSuffix(pattern, "/"), rel
		anchored := strings.Contains(pattern, "/")
		pattern = settings.ExpandHome(pattern, pathtable.Escape(l.Home.RealHome))
		if filepath.IsAbs(pattern) {
			name = l.root.Abs(rel)
		} else if rel == "." {
			return false
		} else if !anchored {
			name = path.Base(rel)
		}
		return pathtable.Match(pathtable.Fold(pattern), pathtable.Fold(name))
	})
}

// doubtful lists the paths that were left out on their looks alone, but for the known ones.
func (l *look) doubtful(known map[string]bool) []Note {
	return slices.DeleteFunc(l.leftOut(), func(note Note) bool { return !note.Reason.goesByLooks() || known[string(note.Path)] })
}

// askGit has git judge the doubtful paths, but for the known ones, until none is left.
func (l *look) askGit(ctx context.Context, known map[string]bool) error {
	for notes := l.doubtful(known); len(notes) > 0; notes = l.doubtful(known) {
		byTop := map[string][]Note{}
		for _, note := range notes {
			known[string(note.Path)] = true
			top := l.workTreeAround(string(note.Path))
			byTop[top] = append(byTop[top], note)
		}
		var keep []string
		for top, notes := range byTop {
			keep = append(keep, l.overruled(ctx, top, notes)...)
		}
		if err := l.rescan(ctx, keep); err != nil {
			return err
		}
	}
	return nil
}

// workTreeAround is empty for a path whose work tree, if any, has no say in this tree. Only a share can be a part of one.
func (l *look) workTreeAround(rel string) string {
	top := passthrough.WorkTree(filepath.Dir(l.root.Abs(rel)))
	if disk.Within(top, string(l.root.Path)) || (l.root.Role == Share && !disk.Within(l.Home.RealHome, top)) {
		return top
	}
	return ""
}

// overruled picks the paths of one work tree that are to be saved after all:
// a directory that holds tracked files, and a large file that git does not ignore.
func (l *look) overruled(ctx context.Context, top string, notes []Note) (keep []string) {
	nameOf := func(note Note) string {
		name, _ := disk.Below(l.root.Abs(string(note.Path)), top)
		return name
	}
	var large []string
	for _, note := range notes {
		if note.Reason == tooLarge {
			large = append(large, nameOf(note))
		}
	}
	git := gitdir.Git{Host: l.Host, Top: top}
	var tracked, ignored []string
	answered := true
	if top != "" && len(large) < len(notes) {
		tracked, answered = git.Tracked(ctx)
	}
	if top != "" && len(large) > 0 {
		ignored = git.Ignored(ctx, large)
	}
	for _, note := range notes {
		name := nameOf(note)
		at, _ := slices.BinarySearch(tracked, name+"/")
		staysOut := answered && (at == len(tracked) || !strings.HasPrefix(tracked[at], name+"/"))
		if note.Reason == tooLarge {
			staysOut = slices.Contains(ignored, name)
		}
		if !staysOut {
			keep = append(keep, string(note.Path))
		}
	}
	return keep
}
