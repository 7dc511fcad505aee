package ledger

import (
	"cmp"
	"crypto/rand"
	"os"

	"example.com/quarters/platform/disk"
)

// Reserve is a file that means nothing. It holds an inode, and room for a second copy of the state:
// a discard is how a full disk is cured, yet it has to rewrite the state first.
type Reserve struct{ ledger *Ledger }

// Reserve gives that part of the ledger.
func (l *Ledger) Reserve() Reserve { return Reserve{l} }

func (r Reserve) path() string { return r.ledger.Dir() + "/reserve" }

// Fill takes what it can get: a disk that is nearly full must not fail for this.
func (r Reserve) Fill() {
	const step = 16 << 10
	missing := (r.ledger.state.stamp.Size/step + 2) * step
	if info, err := os.Lstat(r.path()); err == nil {
		missing -= info.Size()
	}
	if r.ledger.spending || missing <= 0 {
		return
	}
	file, err := os.OpenFile(r.path(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return
	}
	defer file.Close()
	filler := make([]byte, missing)
	_, _ = rand.Read(filler) // a file system that compresses would store zeros in no room
	// ext4 may take nothing of a write for which it lacks a single block, so a smaller one follows each failure.
	for piece := len(filler); piece > 0 && len(filler) > 0; {
		written, err := file.Write(filler[:min(piece, len(filler))])
		filler = filler[written:]
		if err != nil {
			piece /= 2
		}
	}
}

// Spend runs an edit with the room that the reserve held.
func (r Reserve) Spend(edit func() error) error {
	if !r.ledger.spending {
		r.ledger.spending = true
		defer func() { r.ledger.spending = false; r.Fill() }()
	}
	// Some file systems give blocks back only with their next commit.
	if err := cmp.Or(disk.RemoveTree(r.path()), disk.SyncFileSystem(r.ledger.Dir())); err != nil {
		return err
	}
	return edit()
}

// IsSpent reports whether the reserve is given up already.
func (r Reserve) IsSpent() bool { return r.ledger.spending }
