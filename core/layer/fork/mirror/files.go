package mirror

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
)

// Files gives what a commit has at some paths, and maybe at others. An empty name stands for a commit with nothing in it.
func (g Git) Files(ctx context.Context, commit string, paths []string) (map[string]Edit, error) {
	files := map[string]Edit{}
	if commit == "" {
		return files, nil
	}
	output, err := g.Run(ctx, Call{Args: limitedTo(paths, "ls-tree", "-r", "-z", "--full-tree", commit)})
	for _, line := range Fields(output) {
		about, path, _ := strings.Cut(line, "\t")
		if words := strings.Fields(about); len(words) == 3 {
			files[path] = Edit{Path: path, Mode: words[0], ID: words[2]}
		}
	}
	return files, err
}

// limitedTo has a command list only some paths, unless they are many.
func limitedTo(paths []string, command ...string) []string {
	const mostNamed = 200 // git tries each name on each entry, and a command line has a limit
	if len(paths) > mostNamed {
		return command
	}
	return slices.Concat([]string{"--literal-pathspecs"}, command, []string{"--"}, paths)
}

// Index has, by path, the files that git last checked out or added. It tells that a file holds a blob
// where the bytes cannot, because a filter such as Git LFS stands between the two.
type Index map[string]indexed

type indexed struct {
	content
	tag string // as git ls-files -v gives it
}

type content struct {
	id         string
	modifiedNS int64
	size       uint32
}

// Index reads that of the git directory, at some paths and maybe at others.
func (g Git) Index(ctx context.Context, paths []string) (Index, error) {
	output, err := g.Run(ctx, Call{Args: limitedTo(paths, "ls-files", "-z", "-v", "--stage", "--debug"), WorkTree: g.Dir})
	if err != nil {
		return nil, err
	}
	index := Index{}
	for output != "" {
		var line string
		line, output, _ = strings.Cut(output, "\x00")
		about, path, _ := strings.Cut(line, "\t")
		// Five lines follow: ctime, mtime, the device, the owner, and the size.
		words, details := strings.Fields(about), strings.SplitN(output, "\n", 6)
		if len(words) != 4 || len(details) != 6 {
			break
		}
		output = details[5]
		var seconds, nanoseconds int64
		var size uint32
		if _, err := fmt.Sscanf(details[1]+details[4], " mtime: %d:%d size: %d", &seconds, &nanoseconds, &size); err == nil {
			index[path] = indexed{content{id: words[2], modifiedNS: seconds*1e9 + nanoseconds, size: size}, words[0]}
		}
	}
	return index, nil
}

// Has reports whether git tracks a path.
func (x Index) Has(path string) bool { return x[path].id != "" }

// IsUnmerged reports a conflict that has not been resolved.
func (x Index) IsUnmerged(path string) bool { return strings.EqualFold(x[path].tag, "M") }

// IsUnwatched reports a path that is marked skip-worktree or assume-unchanged.
func (x Index) IsUnwatched(path string) bool {
	return slices.Contains([]string{"S", "s", "h"}, x[path].tag)
}

// Vouches reports whether git took a file for that blob, and nothing has written to it since.
func (x Index) Vouches(blob Edit, file *tree.Entry) bool {
	return file.Is(disk.Regular) && x[blob.Path].content == content{id: blob.ID, modifiedNS: file.Modified.Nanoseconds(), size: uint32(file.Size)}
}
