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
	head := readSmall(own, "HEAD")
	packed, _ := common.Lstat("packed-refs") // many repositories have none
	return []string{
		head, readSmall(common, gitdir.BranchOf([]byte(head))), readSmall(common, "reftable/tables.list"),
		fmt.Sprint(packed.Inode, packed.Size, packed.Modified),
	}
}

// readSmall follows no link, and gives nothing for what is not a small file inside the directory.
func readSmall(root disk.Dir, name string) string {
	const largest = 64 << 10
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
