package mirror

import (
	"fmt"
	"path/filepath"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer/fork/state"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

// Heads sums up what the copy and the real project have checked out, without starting git. It changes whenever either does.
func Heads(sp space.Space, r state.Repository) string {
	var parts []string
	if dir, err := openGitDir(sp, r); err == nil {
		defer dir.Close()
		parts = headOf(dir, dir)
	}
	common, err := disk.OpenDir(string(r.Real))
	if err != nil {
		return statefile.Digest(fmt.Sprintf("%q", parts))
	}
	defer common.Close()
	own, err := disk.OpenDir(RealGitDir(sp, r))
	if err == nil {
		defer own.Close()
		parts = append(parts, headOf(own, common)...)
	}
	return statefile.Digest(fmt.Sprintf("%q", parts))
}

// RealGitDir is the one that has the real project's HEAD. For a linked work tree that is not the repository itself.
func RealGitDir(sp space.Space, r state.Repository) string {
	if link, linked := gitdir.Follow(filepath.Join(string(sp.Project), string(r.Path))); linked && link.Common == string(r.Real) {
		return link.Dir
	}
	return string(r.Real)
}

func headOf(own, common disk.Dir) []string {
	const largest = 64 << 10
	head := readInside(own, "HEAD", largest)
	packed, _ := common.Lstat("packed-refs") // many repositories have none
	return []string{
		head, readInside(common, gitdir.BranchOf([]byte(head)), largest), readInside(common, "reftable/tables.list", largest),
		fmt.Sprint(packed.Inode, packed.Size, packed.Modified),
	}
}

// operations are those of git's that can stop halfway, each with the name that it then has in the git directory.
var operations = []struct{ trace, name string }{
	{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"},
	{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
}

// Unfinished names the operation that the copy of a repository is in the middle of, if any.
func Unfinished(sp space.Space, r state.Repository) string {
	dir, err := openGitDir(sp, r)
	if err != nil {
		return ""
	}
	defer dir.Close()
	for _, operation := range operations {
		if _, err := dir.Lstat(operation.trace); err == nil {
			return operation.name
		}
	}
	return ""
}

// LeftDetached lists the commits that the copy's HEAD has had with no branch, and has since moved away from.
func LeftDetached(sp space.Space, r state.Repository) (commits []string) {
	const largestLog = 64 << 20
	dir, err := openGitDir(sp, r)
	if err != nil {
		return nil
	}
	defer dir.Close()
	for _, entry := range gitdir.ParseReflog([]byte(readInside(dir, "logs/HEAD", largestLog))) {
		if entry.LeavesDetached() {
			commits = append(commits, entry.Old)
		}
	}
	return commits
}

// readInside follows no link, and gives nothing for what is too large, or is no file inside the directory.
func readInside(root disk.Dir, name string, largest int64) string {
	if !filepath.IsLocal(name) {
		return ""
	}
	dir, err := root.Descend(filepath.Dir(name))
	if err != nil {
		return ""
	}
	defer dir.Close()
	e := &tree.Entry{Path: filepath.Base(name)}
	if e.Status, err = dir.Lstat(e.Path); err != nil || !e.Is(disk.Regular) || e.Size > largest {
		return ""
	}
	text, _ := tree.ReadAll(dir, e) // if it has changed meanwhile, so will the sum
	return string(text)
}
