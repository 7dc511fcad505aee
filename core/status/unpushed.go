package status

import (
	"context"

	"example.com/quarters/core/client"
	"example.com/quarters/core/space"
	"example.com/quarters/core/status/losses"
)

// Unpushed is the work in a clean space's repositories that no remote has.
type Unpushed struct {
	Repositories []losses.Repository // those with such work, by their real paths
	Checked      int                 // how many were asked
	Complete     bool                // its directories were small enough to find them all
}

// IncompleteSearch is what to say where it is not Complete.
const IncompleteSearch = "Its directories are too large to find all their repositories."

// UnpushedIn asks git about each repository in a clean space's directories and home. It connects to nothing.
func UnpushedIn(ctx context.Context, store space.Store, sp space.Space) Unpushed {
	tops, complete := client.AllWorkTrees(store, sp)
	found := losses.WithUnsavedWork(ctx, store.Host, sp.Home(), tops)
	return Unpushed{Repositories: found, Checked: len(tops), Complete: complete}
}
