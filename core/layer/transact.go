package layer

import (
	"cmp"
	"context"

	"example.com/quarters/core/files/journal"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

// JournalPath is where the one transaction that a space can have under way is kept.
func JournalPath(sp space.Space) string { return sp.KeptDir() + "/journal.json" }

// Transact changes real paths as one transaction. The caller does what follows from it, and finishes the journal.
func (l *Layer) Transact(ctx context.Context, plan journal.Plan) (*journal.Journal, error) {
	home, err := l.Ledger.Home()
	if err != nil {
		return nil, err
	}
	if err := disk.MakePrivate(l.Space.KeptDir()); err != nil {
		return nil, err
	}
	plan.Home = cmp.Or(plan.Home, home.RealHome)
	return journal.Run(ctx, JournalPath(l.Space), plan)
}
