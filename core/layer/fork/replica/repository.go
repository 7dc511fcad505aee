package replica

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/home/passthrough"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
)

// copyRepository gives one work tree of the copy its .git. The work trees around it have theirs already.
func (m *making) copyRepository(ctx context.Context, top string) error {
	actual, own := filepath.Join(m.project, top), filepath.Join(m.copy, top)
	info, err := disk.Lookup(actual + "/.git")
	if info == nil || !disk.IsDir(own) {
		return err
	}
	link, isLinked := gitdir.Follow(actual)
	if info.IsDir() {
		link = gitdir.Link{Dir: actual + "/.git", Common: actual + "/.git"}
	}
	gitDir := m.placeOf(link.Dir)
	switch {
	case info.IsDir():
		gitDir, err = own+"/.git", m.copyWhole(ctx, link.Dir, own+"/.git")
	case isLinked && gitDir != "":
		err = linkTo(gitDir, own)
	case isLinked && m.mayRead(link):
		gitDir, err = own+"/.git", m.copyLinked(ctx, link, own+"/.git")
	case top == ".":
		return fault.New(fault.Unsupported, "%s/.git does not lead to a repository that is this project's alone to copy", actual).
			WithHint("fork a plain clone, or a work tree that git worktree add made; if that has moved, run: git worktree repair")
	default:
		return copyAsItIs(actual+"/.git", own+"/.git")
	}
	// A linked work tree inside the project has no branches or settings of its own.
	if err != nil || disk.Exists(gitDir+"/commondir") || !disk.Exists(gitDir+"/HEAD") {
		return err
	}
	return m.setUp(ctx, top, gitDir, link.Common)
}

// mayRead is false for a repository that could not pass through to a run either. Any run can write a .git file, and name one there.
func (m *making) mayRead(link gitdir.Link) bool {
	return link.PointsBack && passthrough.Obstacle(link.Common, m.Home) == ""
}

// placeOf gives the copy's version of a real git directory, if it has one.
func (m *making) placeOf(dir string) string {
	for actual, own := range m.copied {
		if rest, inside := disk.Below(dir, actual); inside && disk.IsDir(filepath.Join(own, rest)) {
			return filepath.Join(own, rest)
		}
	}
	return ""
}

// linkTo writes a .git file with a relative path, which holds wherever the copy is seen.
func linkTo(gitDir, workTree string) error {
	way, err := filepath.Rel(workTree, gitDir)
	if err != nil {
		return err
	}
	return os.WriteFile(workTree+"/.git", []byte("gitdir: "+way+"\n"), 0o666)
}

func copyAsItIs(from, to string) error {
	if target, err := os.Readlink(from); err == nil {
		return os.Symlink(target, to)
	}
	return disk.CopyFile(from, to)
}

// copyWhole copies a repository, without its ties to the work trees outside the project.
func (m *making) copyWhole(ctx context.Context, from, to string) error {
	m.copied[from] = to
	return m.copyGitDirs(ctx, to, gitSource{from, func(inner string) bool {
		isWorkTree := path.Base(path.Dir(inner)) == "worktrees" && disk.Exists(from+"/"+inner+"/commondir")
		return isWorkTree && !disk.Within(gitdir.WorkTreeFile(from+"/"+inner), m.project)
	}})
}

// ofOneWorkTree are the parts of a repository that belong to its main work tree. So do the files with names in capitals, such as HEAD.
var ofOneWorkTree = []string{
	"index", "config.worktree", "logs/HEAD", "info/sparse-checkout", "modules", "worktrees",
	"rebase-apply", "rebase-merge", "sequencer", "refs/bisect", "refs/rewritten", "refs/worktree",
}

// copyLinked makes one repository out of a linked work tree's own git directory and the one that it shares.
func (m *making) copyLinked(ctx context.Context, link gitdir.Link, to string) error {
	if link.Dir == link.Common {
		return m.copyWhole(ctx, link.Dir, to)
	}
	if disk.Exists(link.Common + "/reftable") {
		return fault.New(fault.Unsupported, "the branches of %s are in a reftable, so its linked work trees cannot be forked", link.Common).
			WithHint("fork its main work tree")
	}
	m.copied[link.Dir] = to
	shared := gitSource{link.Common, func(inner string) bool {
		return slices.Contains(ofOneWorkTree, inner) || (inner == strings.ToUpper(inner) && !strings.Contains(inner, "/"))
	}}
	own := gitSource{link.Dir, func(inner string) bool {
		return slices.Contains([]string{"commondir", "gitdir", "locked"}, inner)
	}}
	return m.copyGitDirs(ctx, to, own, shared)
}

// gitSource is a real git directory, and what not to take from it.
type gitSource struct {
	dir   string
	skips func(inner string) bool
}

func (s gitSource) scan(ctx context.Context, root disk.Dir) (tree.Listing, error) {
	sift := func(e *tree.Entry) string {
		// A lock is that of a git on the host, which would never take it away here.
		if s.skips(e.Path) || (e.IsLeaf() && (strings.HasSuffix(e.Path, ".lock") || e.Path == "gc.pid")) {
			return tree.Forget
		}
		return ""
	}
	return tree.Scan(ctx, root, func(string) func(*tree.Entry) string { return sift })
}

// copyGitDirs merges git directories into a new one. It starts again if git has added or repacked objects
// meanwhile, since a branch of the copy could then name a commit that it lacks.
func (m *making) copyGitDirs(ctx context.Context, to string, sources ...gitSource) error {
	const tries = 10
	for range tries {
		if err := cmp.Or(disk.RemoveTree(to), os.Mkdir(to, 0o700)); err != nil {
			return err
		}
		isSteady := true
		for _, source := range sources {
			steady, err := m.copyGitDir(ctx, source, to)
			if err != nil {
				return err
			}
			isSteady = isSteady && steady
		}
		if isSteady {
			return nil
		}
	}
	return fault.New(fault.Conflict, "git keeps writing to %s", sources[0].dir).WithHint("try again when it has finished")
}

func (m *making) copyGitDir(ctx context.Context, source gitSource, to string) (steady bool, err error) {
	root, err := disk.OpenDir(source.dir)
	if err != nil {
		return false, err
	}
	defer root.Close()
	before, err := source.scan(ctx, root)
	if err != nil {
		return false, err
	}
	objects := objectNames(before.Entries)
	// What an earlier source has brought stays.
	if present, _ := disk.List(to); len(present) > 0 {
		before.Entries = lackingIn(to, before.Entries)
	}
	builder, err := m.build(ctx, root, before, to, nil)
	if err != nil {
		return false, err
	}
	defer builder.Close()
	if err := builder.Finish(ctx); err != nil {
		return false, err
	}
	after, err := source.scan(ctx, root)
	return slices.Equal(objects, objectNames(after.Entries)), err
}

// lackingIn picks the entries that a directory has room for. None is below a link there, which could lead anywhere.
func lackingIn(dir string, entries tree.List) tree.List {
	blocked := map[string]bool{}
	return slices.DeleteFunc(entries, func(e *tree.Entry) bool {
		info, _ := disk.Lookup(dir + "/" + e.Path)
		if info != nil && !info.IsDir() {
			blocked[e.Path] = true
		}
		return e.Path != "." && (info != nil || pathtable.AtOrBelow(blocked, e.Path))
	})
}

func objectNames(entries tree.List) (names []string) {
	for _, e := range entries {
		if e.IsLeaf() && strings.Contains("/"+e.Path, "/objects/") {
			names = append(names, e.Path)
		}
	}
	return names
}
