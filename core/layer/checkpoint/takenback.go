package checkpoint

import (
	"context"
	"crypto/sha256"
	"slices"
	"time"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/threeway"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/linediff"
)

// TakenBack is the part of a run's changes that one restore has dealt with. Whatever becomes of
// those paths afterwards is the user's doing, so they are never offered again. The paths are real ones.
type TakenBack struct {
	Run     int `json:"run"`     // its first checkpoint
	Restore int `json:"restore"` // the checkpoint that the restore began with
	// Paths are the tops of what was asked for, and Except those of what was left in them.
	Paths  []statefile.Name `json:"paths,omitempty"`
	Except []statefile.Name `json:"except,omitempty"`
	// Partly is the file of which only some hunks went back, and Sum the digest of what was written there.
	Partly statefile.Name `json:"partly,omitempty"`
	Sum    pool.Digest    `json:"sum,omitzero"`
}

// MarkRestored notes that the restore which began with a checkpoint has been carried out. It can be repeated.
func MarkRestored(sp space.Space, number int) error { return markRestore(sp, number, false) }

// MarkUndone notes that such a restore has been taken back. It can be repeated.
func MarkUndone(sp space.Space, number int) error { return markRestore(sp, number, true) }

func markRestore(sp space.Space, number int, undone bool) error {
	restore := Load(sp, number)
	if restore.Damage != nil {
		return nil // the files are back, and only the way to undo that is lost
	}
	if takes := restore.Takes; takes != nil {
		takes.Restore = number
		if err := takes.noteInRun(sp, undone); err != nil {
			return err
		}
	}
	restore.EndedUnixNS, restore.Undone = time.Now().UnixNano(), undone
	return restore.Rewrite(sp)
}

// noteInRun keeps the fact in the run's own record, since the restore's may be pruned first.
func (t TakenBack) noteInRun(sp space.Space, undone bool) error {
	run := Load(sp, t.Run)
	if run.Damage != nil {
		return nil
	}
	run.TakenBack = slices.DeleteFunc(run.TakenBack, func(other TakenBack) bool { return other.Restore == t.Restore })
	if !undone {
		run.TakenBack = append(run.TakenBack, t)
	}
	return run.Rewrite(sp)
}

func (t tracing) dropTakenBack(ctx context.Context, found *Comparison) {
	c := found.Changes
	for _, taken := range t.Start.TakenBack {
		paths, except := pathtable.SetOf(statefile.Paths(taken.Paths)), pathtable.SetOf(statefile.Paths(taken.Except))
		c.Drop(func(d pool.Difference) bool {
			path := c.Abs(d.Path)
			if path == string(taken.Partly) {
				// The hunks that remain are no conflict, until someone else writes to the file.
				if now, err := c.Read(ctx, threeway.Version{}, d.Path, linediff.MaxBytes); err == nil && sha256.Sum256(now) == taken.Sum {
					c.Amend(d.Path).Conflict = false
				}
			}
			return pathtable.AtOrBelow(paths, path) && !pathtable.AtOrBelow(except, path)
		})
	}
}
