package history

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"slices"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/files/journal"
)

// Tree is home-kept/NUMBER/tree-i.json: what was in the directory that step i moved home whole.
// The record has no copy of those files. An undo moves the directory back, or else goes by this list.
type Tree struct {
	statefile.Sealed
	Entries []TreeEntry `json:"entries"` // parents first
}

// TreeEntry is one path below that directory.
type TreeEntry struct {
	Path statefile.Name `json:"path"`
	Mode fs.FileMode    `json:"mode"`
	Link statefile.Name `json:"link,omitempty"`
	Sum  string         `json:"sum,omitempty"`
}

// TreePath holds the Tree of a step.
func TreePath(dir string, step int) string { return fmt.Sprintf("%s/tree-%d.json", dir, step) }

// WriteTree writes the Tree of a step into a record that is yet to be synced and published.
func WriteTree(dir string, step int, entries iter.Seq[TreeEntry]) error {
	return statefile.WriteList(TreePath(dir, step), Version, "entries", entries)
}

// StepsInside gives the steps that would have brought the entries of a moved directory home one by one.
func StepsInside(dir string, top Reversal) ([]KeptStep, error) {
	var tree Tree
	if err := Load(TreePath(dir, top.Number), &tree); err != nil {
		return nil, err
	}
	steps := make([]KeptStep, len(tree.Entries))
	for i, e := range tree.Entries {
		rel := top.Rel + "/" + e.Path
		step := journal.Step{Path: top.Path + "/" + e.Path, To: &journal.Node{Mode: e.Mode, Link: e.Link}}
		steps[i] = KeptStep{Step: step, Rel: rel, Taken: rel, Sum: e.Sum}
	}
	if slices.ContainsFunc(steps, func(step KeptStep) bool { return !step.Sound() || !step.Rel.IsRelative() }) {
		return nil, statefile.Damaged(TreePath(dir, top.Number), errors.New("it has an entry that makes no sense"))
	}
	return steps, nil
}
