package runs

import (
	"cmp"
	"errors"
	"slices"

	"example.com/quarters/assets"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/agentstate"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/core/layer/worktrees"
	"example.com/quarters/platform/disk"
)

// dueAtEnd picks what goes home when some runs end, given their first checkpoints: agents' data, and the
// config of the git directories that they had. A database must wait until no program can have it open.
func dueAtEnd(l *layer.Layer, firsts []checkpoint.Checkpoint, nothingElseRuns bool) agentstate.Due {
	return func(e scan.Entry) bool {
		if e.GitDir != "" {
			return slices.ContainsFunc(firsts, func(first checkpoint.Checkpoint) bool { return first.Holds(l.Ledger.Survey().Real(e.GitDir)) })
		}
		return nothingElseRuns || !e.Traits.Has(assets.Database)
	}
}

func isLogin(e scan.Entry) bool { return e.Traits.Has(assets.Rotated) }

// sendHome records the base of each change, and brings home what is due and needs no review.
func (done *Settled) sendHome(l *layer.Layer, due agentstate.Due) error {
	if err := done.writeBack(l, due); err != nil {
		return err
	}
	return errors.Join(worktrees.Lock(l, done.Scan), worktrees.Unlock(l.Space, false))
}

// writeBack tries again if a program on the host saves the same file at the same moment.
func (done *Settled) writeBack(l *layer.Layer, due agentstate.Due) (err error) {
	const tries = 3
	for range tries {
		if err = done.tryWriteBack(l, due); !fault.Is(err, fault.Conflict) {
			break
		}
	}
	return err
}

func (done *Settled) tryWriteBack(l *layer.Layer, due agentstate.Due) (err error) {
	if done.Scan, err = l.Skim(); err != nil {
		return err
	}
	if err := cmp.Or(done.Scan.RecordBases(), l.Ledger.Save()); err != nil {
		return err
	}
	changed, aside, err := agentstate.WriteBack(l, done.Scan, due)
	if err == nil && changed {
		done.SetAside = aside
		done.Scan, err = l.Skim()
	}
	return err
}

// exchange sends the runs' new logins home, and carries the user's changes to logins and to git's config into the layer.
func exchange(l *layer.Layer, running bool) error {
	var done Settled
	err := done.writeBack(l, isLogin)
	if err == nil && running {
		if err = done.Scan.RecordBases(); err == nil {
			err = agentstate.Follow(l, done.Scan)
		}
	}
	if disk.Full(err) || fault.Is(err, fault.Conflict) {
		return l.Ledger.Reload() // until the next command, the file shows as a conflict
	}
	return err
}

// followUser is exchange for a command, which pays for it only if the user has changed such a file.
func followUser(l *layer.Layer, running bool) error {
	hasOwnVersion := func(rel string) bool { return running || disk.Exists(l.Ledger.Path(rel)) }
	if !slices.ContainsFunc(l.Ledger.HeldBack().Outdated(), hasOwnVersion) {
		return nil
	}
	return exchange(l, running)
}
