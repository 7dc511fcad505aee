package gitdir

import (
	"context"
	"path/filepath"
	"strings"

	"example.com/quarters/platform/disk"
)

// IsGitName reports whether git would take an entry of that name for a repository, on any file system.
func IsGitName(name string) bool { return len(name) == len(".git") && strings.EqualFold(name, ".git") }

// WorkTrees lists those of a repository, as far as it names them.
func WorkTrees(dir string) (tops []string) {
	if filepath.Base(dir) == ".git" {
		tops = append(tops, filepath.Dir(dir))
	}
	linked, _ := disk.List(dir + "/worktrees") // most have none
	for _, entry := range linked {
		if top := resolve(dir, filepath.Dir(WorkTreeFile(dir+"/worktrees/"+entry.Name()))); top != "" && top != dir {
			tops = append(tops, top)
		}
	}
	return tops
}

// Head gives the commit that is checked out, if there is one.
func (g Git) Head(ctx context.Context) string {
	output, _ := g.ask(ctx, nil, nil, "rev-parse", "--quiet", "--verify", "HEAD")
	return strings.TrimSpace(output)
}

// Setting gives the value that a key has in the work tree, if it has one.
func (g Git) Setting(ctx context.Context, key string) string {
	output, _ := g.ask(ctx, nil, nil, "config", "--null", "--get", key)
	return strings.TrimSuffix(output, "\x00")
}

// AllIgnored lists what git ignores. An ignored directory stands for all that is in it.
func (g Git) AllIgnored(ctx context.Context) (paths []string, err error) {
	output, err := g.Command(ctx, nil, nil, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory").Output()
	listed := fields(string(output))
	for i, path := range listed {
		// Git also lists a directory that merely has nothing but ignored files, and then lists those.
		dir, isDir := strings.CutSuffix(path, "/")
		if !isDir || i+1 == len(listed) || !strings.HasPrefix(listed[i+1], path) {
			paths = append(paths, dir)
		}
	}
	return paths, err
}
