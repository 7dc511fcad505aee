package mirror

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer/fork/state"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

// CheckOut writes some files of a commit below top in a new directory, which goes with the mirror. They get the line endings
// and the encoding that they have in a work tree. From then on the mirror names no filter, so that none is run.
func (m *Mirror) CheckOut(ctx context.Context, commit, top string, paths []string) (dir string, err error) {
	if dir, err = os.MkdirTemp(m.scratch.Dir, "checkout"); err != nil || len(paths) == 0 {
		return dir, err
	}
	workTree := filepath.Join(dir, top)
	if err := os.MkdirAll(workTree, 0o700); err != nil {
		return "", err
	}
	attributes, _ := disk.Read(m.Dir+"/info/attributes", gitconfig.MaxBytes) // most repositories have none
	if err := os.WriteFile(m.Dir+"/info/attributes", append(attributes, "\n* -filter\n"...), 0o600); err != nil {
		return "", err
	}
	ownIndex := []string{"GIT_INDEX_FILE=" + dir + ".index"}
	if _, err := m.Run(ctx, Call{Args: []string{"read-tree", commit}, Env: ownIndex}); err != nil {
		return "", err
	}
	_, err = m.Run(ctx, Call{Args: []string{"checkout-index", "-z", "--force", "--stdin"}, Input: Terminated(paths), Env: ownIndex, WorkTree: workTree})
	return dir, err
}

// IndexOfCopy reads the index of the repository that is mirrored. It is empty if there is none.
func (m *Mirror) IndexOfCopy(ctx context.Context, sp space.Space, r state.Repository, paths []string) (Index, error) {
	from, err := openGitDir(sp, r)
	if err != nil {
		return nil, err
	}
	defer from.Close()
	// The mirror's own commands start from an empty index, so these links go again.
	defer m.unlinkIndex()
	if err := m.link(ctx, from, func(e *tree.Entry) bool { return e.IsLeaf() && isPartOfIndex(e.Path) }); err != nil {
		return nil, err
	}
	return m.Index(ctx, paths)
}

func (m *Mirror) unlinkIndex() {
	entries, _ := os.ReadDir(m.Dir) // what stays goes with the mirror
	for _, entry := range entries {
		if isPartOfIndex(entry.Name()) {
			_ = os.Remove(filepath.Join(m.Dir, entry.Name()))
		}
	}
}

// isPartOfIndex knows that core.splitIndex keeps most entries in a second file.
func isPartOfIndex(name string) bool {
	return name == "index" || strings.HasPrefix(name, "sharedindex.")
}
