package checkpoint

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/home/passthrough"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
)

// The most that passes through of a directory that is no git work tree.
const (
	mostEntries = 20_000
	mostBytes   = 2 << 30
)

// Obstacle says why a directory that is no git work tree is no project either, as the rest of "it …". It is empty if it is one.
func Obstacle(dir string) string {
	root, err := disk.OpenDir(dir)
	if err != nil {
		return "" // the checkpoint says what is wrong
	}
	defer root.Close()
	ctx, stop := context.WithCancelCause(context.Background())
	defer stop(nil)
	var entries, bytes atomic.Int64
	count := func(e *tree.Entry) string {
		if e.Is(disk.Regular) && bytes.Add(min(e.Size, e.Allocated)) > mostBytes {
			stop(errors.New("is no git work tree, and holds more than 2 GiB"))
		}
		return ""
	}
	_, _ = tree.ScanPruning(ctx, root, func(string) func(*tree.Entry) string { return count }, func(below string, names []string) string {
		switch {
		case below != "." && rebuildable(root.Path(below), names) != "":
			return tree.Forget
		case below != "." && (slices.Contains(names, ".git") || gitdir.Is(names)):
			stop(errors.New("is no git work tree, and holds other repositories"))
		case entries.Add(int64(len(names))) > mostEntries:
			stop(errors.New("is no git work tree, and holds more than 20,000 files"))
		}
		if ctx.Err() != nil {
			return tree.Forget
		}
		return ""
	})
	if cause := context.Cause(ctx); cause != nil {
		return cause.Error()
	}
	return ""
}

// WhyUnsavable says why a directory is no project that a checkpoint could save, as the rest of "it …". It is empty for one that is.
func WhyUnsavable(dir, home string, env hostenv.Env) string {
	switch {
	case passthrough.IsInRepository(dir, home):
		return ""
	case passthrough.IsTemporary(dir, env):
		return "is for temporary files"
	}
	return Obstacle(dir)
}
