package threeway

import (
	"context"
	"slices"
	"time"

	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
)

// Edits are what has to be done to the directory. Each difference is to be given its Was.
type Edits struct {
	Differences pool.Differences
	// Texts are the contents of the files that are not simply the wanted version.
	Texts map[string][]byte

	tree Tree
	more pool.Differences
}

// Edits works out what carries the chosen items over. It does not look at conflicts, doubts or obstacles.
func (c *Changes) Edits(ctx context.Context, chosen pool.Differences) (Edits, error) {
	edits := Edits{Texts: map[string][]byte{}, tree: c.Tree}
	edits.Differences = chosen.Only(func(d pool.Difference) bool {
		about := c.About(d.Path)
		if about.Text != nil {
			edits.Write(d.Path, about.Text)
		}
		return about.Text == nil && !about.Virtual
	})
	for _, compose := range c.composers {
		if err := compose(ctx, chosen, &edits); err != nil {
			return Edits{}, err
		}
	}
	// A composer's later word on a path counts.
	slices.Reverse(edits.more)
	edits.Differences, edits.more = edits.Differences.With(edits.more), nil
	return edits, nil
}

// Take gives paths their wanted version.
func (e *Edits) Take(differences ...pool.Difference) { e.more = append(e.more, differences...) }

// Write gives a file those contents. It keeps its mode, unless only the change has altered that.
func (e *Edits) Write(path string, text []byte) {
	t := e.tree
	now, wanted, base := t.Now.Find(path), t.Entry(t.Wanted, path), t.Entry(t.Base, path)
	file := newEntry(path, disk.Regular|0o644)
	file.Size, file.Modified, file.Owner = int64(len(text)), disk.TimeOf(time.Now().UnixNano()), disk.Caller()
	like := wanted
	if now.Is(disk.Regular) && (!wanted.Is(disk.Regular) || base == nil || base.Mode != now.Mode) {
		like = now
	}
	if like.Is(disk.Regular) {
		file.Mode, file.Owner, file.Attributes = like.Mode, like.Owner, like.Attributes
	}
	e.Texts[path] = text
	e.Take(pool.Difference{Path: path, Was: file, Now: now})
}

func newEntry(path string, mode disk.Mode) *tree.Entry {
	return &tree.Entry{Path: path, Status: disk.Status{Mode: mode}}
}
