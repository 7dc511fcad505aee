package runs

import (
	"bytes"
	"context"
	"os"
	"path"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/files/journal"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/history"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/platform/disk"
)

// Repoint rewrites the layer's own path in the links and text files that runs have left
// in real directories. That path leads into the store, and to nothing once a change is applied.
// No run may be under way.
func Repoint(ctx context.Context, l *layer.Layer, dirs []string) error {
	var texts [][]byte
	plan := journal.Plan{Write: func(i int, path string) error { return os.WriteFile(path, texts[i], 0o600) }}
	if l.Choice().CoversHome() {
		return nil
	}
	for _, dir := range dirs {
		changed, err := changedSince(ctx, dir, l.Ledger.Since().Unix()-1)
		if err != nil {
			return err
		}
		for _, file := range changed {
			if step, text, ok := repointing(l, file); ok {
				plan.Steps, texts = append(plan.Steps, step), append(texts, text)
			}
		}
	}
	if len(plan.Steps) == 0 {
		return nil
	}
	return history.Transact(ctx, l, plan)
}

func changedSince(ctx context.Context, dir string, second int64) (paths []string, err error) {
	root, err := disk.OpenDir(dir)
	if err != nil {
		return nil, nil // the run has removed it, or it is a file
	}
	defer root.Close()
	listing, err := tree.Scan(ctx, root, func(string) func(*tree.Entry) string {
		return func(e *tree.Entry) string {
			if !e.Is(disk.Directory) && e.Changed.Sec >= second && e.Size <= inventory.MaxClone {
				return ""
			}
			if e.Is(disk.Directory) && (path.Base(e.Path) != "objects" || !disk.Exists(root.Path(path.Dir(e.Path))+"/HEAD")) {
				return ""
			}
			return "unchanged, or git's"
		}
	})
	for _, e := range listing.Entries {
		if !e.Is(disk.Directory) {
			paths = append(paths, root.Path(e.Path))
		}
	}
	return paths, err
}

// repointing passes over a file that cannot be read or replaced.
func repointing(l *layer.Layer, file string) (step journal.Step, text []byte, ok bool) {
	info, _ := os.Lstat(file)
	was, err := ledger.ReadNode(file, info)
	text = l.Ledger.Views().Homeward(was)
	if err != nil || bytes.Equal(text, was) || !disk.Writable(path.Dir(file)) {
		return step, nil, false
	}
	from, err := journal.Describe(file, info)
	if err != nil {
		return step, nil, false
	}
	to := *from
	if ledger.IsLink(info) {
		to.Link = statefile.Name(text)
	}
	return journal.Step{Path: statefile.Name(file), From: from, To: &to, Seen: disk.StampOf(info)}, text, true
}
