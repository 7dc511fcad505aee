package mirror

import (
	"context"
	"os"
	"path/filepath"

	"example.com/quarters/core/home/gitconfig"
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

// IndexOfCopy reads the index of the repository that is mirrored. It is empty if there is none that git can read.
func (m *Mirror) IndexOfCopy(ctx context.Context, sp space.Space, r state.Repository, paths []string) Index {
	from, err := openGitDir(sp, r)
	if err != nil {
		return nil
	}
	defer from.Close()
	if err := m.linkFile(from, "index"); err != nil {
		return nil
	}
	defer os.Remove(filepath.Join(m.Dir, "index"))
	return m.Index(ctx, paths)
}
