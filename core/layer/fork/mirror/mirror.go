// Package mirror lets the host's git read a repository that a run has had. That repository's config, hooks,
// attributes and alternates are the run's to write, so git is never shown it. It gets a new git directory instead,
// with hard links to the plain files that hold refs and objects.
package mirror

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"slices"
	"strings"

	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer/fork/state"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

// Mirror is such a git directory.
type Mirror struct {
	// Real is the user's repository, whose objects the mirror borrows.
	Real Git
	Git
	scratch *space.Scratch
}

// Open mirrors one of a fork's repositories as it is now. The fork's programs may go on using it.
func Open(ctx context.Context, store space.Store, sp space.Space, r state.Repository) (*Mirror, error) {
	scratch, err := store.Scratch()
	if err != nil {
		return nil, err
	}
	host := store.Beneath(sp).Host
	m := &Mirror{Real: Git{host, string(r.Real)}, Git: Git{host, scratch.Dir + "/git"}, scratch: scratch}
	err = Init(m.Dir, string(r.Real))
	if err == nil {
		err = m.fill(ctx, sp, r)
	}
	if err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

// Close deletes the mirror.
func (m *Mirror) Close() { m.scratch.Close() }

// WorkTree is a path beside the mirror, which goes with it.
func (m *Mirror) WorkTree() string { return m.scratch.Dir + "/files" }

// ErrNoRepository says that a run has deleted the repository, or put something else in its place.
var ErrNoRepository = errors.New("its repository is gone")

// Init makes an empty git directory that reads files and objects as the real repository does.
func Init(dir, realDir string) error {
	for _, inner := range []string{"refs", "info", "objects/info"} {
		if err := os.MkdirAll(dir+"/"+inner, 0o700); err != nil {
			return err
		}
	}
	config := []gitconfig.Setting{gitconfig.Set("core.repositoryformatversion", "1")}
	realConfig, _ := disk.Read(realDir+"/config", gitconfig.MaxBytes) // without it, git's defaults hold
	for s := range gitconfig.Settings(realConfig) {
		if slices.Contains(inheritedKeys, s.Name()) && !s.Bare {
			config = append(config, gitconfig.Set(s.Name(), s.Value))
		}
	}
	files := map[string][]byte{"HEAD": []byte("ref: refs/heads/none\n"), "config": []byte(gitconfig.Text(config...))}
	for _, name := range []string{"info/exclude", "info/attributes", "shallow"} {
		if text, err := disk.Read(realDir+"/"+name, gitconfig.MaxBytes); err == nil {
			files[name] = text
		}
	}
	for name, text := range files {
		if err := os.WriteFile(dir+"/"+name, text, 0o600); err != nil {
			return err
		}
	}
	return nil
}

var inheritedKeys = []string{
	"extensions.objectformat", "extensions.refstorage",
	"core.autocrlf", "core.eol", "core.excludesfile", "core.filemode", "core.ignorecase", "core.precomposeunicode",
}

// fill takes the refs first, so that each finds its commit among the objects.
func (m *Mirror) fill(ctx context.Context, sp space.Space, r state.Repository) error {
	from, err := openGitDir(sp, r)
	if err != nil {
		return err
	}
	defer from.Close()
	// Git reads a path in double quotes there as it does a value in its config.
	borrowed := gitconfig.Quote(m.Real.Dir+"/objects") + "\n"
	if err := cmp.Or(os.Remove(m.Dir+"/HEAD"), os.WriteFile(m.Dir+"/objects/info/alternates", []byte(borrowed), 0o600)); err != nil {
		return err
	}
	if err := m.link(ctx, from, holdsRefs); err != nil {
		return err
	}
	if !disk.Exists(m.Dir + "/HEAD") {
		return ErrNoRepository
	}
	return m.link(ctx, from, func(e *tree.Entry) bool {
		// A new link changes a file's time, which would have the next checkpoint read a large pack again.
		return holdsObjects(e) && (!e.IsLeaf() || !disk.Exists(m.Real.Dir+"/"+strings.Replace(e.Path, ".idx", ".pack", 1)))
	})
}

// openGitDir follows no link.
func openGitDir(sp space.Space, r state.Repository) (disk.Dir, error) {
	root, err := disk.OpenDir(sp.Copy())
	if err != nil {
		return disk.Dir{}, ErrNoRepository
	}
	defer root.Close()
	dir, err := root.Descend(string(r.GitDir))
	if err != nil {
		return disk.Dir{}, ErrNoRepository
	}
	return dir, nil
}

func holdsRefs(e *tree.Entry) bool {
	top, _, _ := strings.Cut(e.Path, "/")
	isLock := strings.HasSuffix(e.Path, ".lock")
	inRefDir := top == "refs" || top == "reftable"
	isRefFile := e.IsLeaf() && (top == "HEAD" || top == "packed-refs")
	return !isLock && (inRefDir || isRefFile)
}

func holdsObjects(e *tree.Entry) bool {
	switch parts := strings.Split(e.Path, "/"); {
	case parts[0] != "objects" || e.IsLeaf() != (len(parts) == 3):
		return false
	case len(parts) == 1:
		return true
	case parts[1] == "pack":
		return len(parts) == 2 || path.Ext(e.Path) == ".pack" || path.Ext(e.Path) == ".idx"
	default:
		return len(parts[1]) == 2 && len(parts) <= 3
	}
}

// link gives the mirror the regular files that pass a test, which their directories must pass too.
func (m *Mirror) link(ctx context.Context, from disk.Dir, wanted func(*tree.Entry) bool) error {
	sift := func(e *tree.Entry) string {
		if e.Is(disk.Symlink) || !wanted(e) {
			return tree.Forget
		}
		return ""
	}
	listing, err := tree.Scan(ctx, from, func(string) func(*tree.Entry) string { return sift })
	for _, e := range listing.Entries {
		if err == nil && e.IsLeaf() {
			err = m.linkFile(from, e.Path)
		}
	}
	return err
}

// linkFile passes over a file that has gone, or has become something else, since the scan.
func (m *Mirror) linkFile(from disk.Dir, name string) error {
	dir, err := from.Descend(path.Dir(name))
	if err != nil {
		return nil
	}
	defer dir.Close()
	to := m.Dir + "/" + name
	if err := os.MkdirAll(path.Dir(to), 0o700); err != nil {
		return err
	}
	if err := dir.Link(path.Base(name), to); err != nil && !disk.Missing(err) {
		return err
	}
	if info, _ := disk.Lookup(to); info != nil && !info.Mode().IsRegular() {
		return os.Remove(to)
	}
	return nil
}
