package review

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"

	"example.com/quarters/core/home/secret"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// A listing searches files up to this size for placeholders. Apply searches every file that it writes.
const quickSearchLimit = 1 << 20

// Search completes a review that was only glanced at. It does not read again what an earlier one, if any, found plain.
func (r *Review) Search(earlier *Review) {
	if earlier != nil {
		r.learnFrom(earlier)
	}
	r.readQuickly()
	r.Changes = r.rows()
}

// learnFrom pairs the items of two reviews, which are in the order of a walk. One that is not is only read again.
func (r *Review) learnFrom(earlier *Review) {
	rest := earlier.items
	for i := range r.items {
		it := &r.items[i]
		for len(rest) > 0 && (!rest[0].plain || tree.Compare(rest[0].Rel, it.Rel) < 0) {
			rest = rest[1:]
		}
		it.plain = len(rest) > 0 && it.StoredFile() && disk.BriefOf(it.Stored) == disk.BriefOf(rest[0].Stored)
	}
}

// readQuickly adds what only the contents of the changed files can tell.
func (r *Review) readQuickly() {
	r.flagStrays(quickSearchLimit)
	r.noteReplacedSecrets()
}

// flagStrays blocks the files that hold a placeholder where no value can be put back.
func (r *Review) flagStrays(limit int64) {
	if !r.layer.Ledger.Secrets().WereMasked() {
		return
	}
	var searched perFile[*secret.StrayError]
	strays := make([]*secret.StrayError, len(r.items))
	_ = work.Range(context.Background(), runtime.GOMAXPROCS(0), len(r.items), func(_ context.Context, i int) error {
		strays[i] = r.findStray(&r.items[i], limit, &searched)
		return nil
	})
	found, backedUp := false, map[string]bool{}
	for i, stray := range strays {
		if stray == nil {
			continue
		}
		it := &r.items[i]
		it.backupOf = r.originalOf(*it)
		if it.backupOf == nil {
			it.block(strayFlag(stray))
			found = true
		} else {
			backedUp[it.backupOf.rel] = true
		}
	}
	// Installers move .zshrc to a backup and write their own. With the backup held back, the secrets would be in neither.
	for i := range r.items {
		it := &r.items[i]
		mayHaveMoved := it.Base != nil && (found || it.Base.Moved) && !backedUp[it.Taken()]
		if it.flag == "" && mayHaveMoved && r.dropsSecret(*it) {
			it.setFlag("would drop a secret, which a run moved to a file that is not applied")
			it.dropsMovedSecret = true
		}
	}
}

func (r *Review) dropsSecret(it item) bool {
	if it.Base == nil || !it.Base.Secrets {
		return false
	}
	if it.backupOf != nil {
		return true // its placeholders are another file's
	}
	ours, theirs, _, _ := r.sides(it) // a side that cannot be read counts as empty
	return r.layer.Ledger.Masker().Count(ours) < r.layer.Ledger.Masker().Count(theirs)
}

func strayFlag(stray *secret.StrayError) string {
	return fmt.Sprintf("has a masked secret out of place, on line %d: %s", stray.Line, stray.Text)
}

// findStray passes over what cannot be read, which an apply then fails on.
func (r *Review) findStray(it *item, limit int64, searched *perFile[*secret.StrayError]) *secret.StrayError {
	if !it.StoredFile() || it.blocked || it.Stored.Size() > limit {
		return nil
	}
	if it.MaskedAs() != "" {
		if it.Conflict {
			return nil // only the merged text can tell
		}
		ours, err := it.Ours()
		if err == nil {
			_, err = it.Unmask(ours)
		}
		stray, _ := errors.AsType[*secret.StrayError](err)
		return stray
	}
	if it.plain {
		return nil
	}
	stray, err := searched.once(it.Stored, func() (*secret.StrayError, error) {
		file, err := disk.OpenFile(r.layer.Ledger.Path(it.Rel))
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return r.layer.Ledger.Masker().FindStray(io.NewSectionReader(file, 0, it.Stored.Size()))
	})
	it.plain = stray == nil && err == nil
	return stray
}
