package checkpoint

import (
	"cmp"
	"crypto/rand"
	"os"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

// tally is checkpoints/tally.json, by which a launch knows that the budget holds without measuring. It is only a cache.
type tally struct {
	statefile.Header
	Used    int64 `json:"used"`
	Largest int64 `json:"largest"` // the largest checkpoint, when they were last measured
	// Least is what had to stay then, if that was more than the budget.
	Least int64 `json:"least,omitempty"`
}

func tallyPath(sp space.Space) string { return Dir(sp) + "/tally.json" }

func loadTally(sp space.Space) (t tally, known bool) {
	found, err := statefile.Load(tallyPath(sp), formatVersion, &t)
	if !found {
		return t, !disk.Exists(poolDir(sp))
	}
	return t, err == nil
}

// save deletes a tally that it cannot bring up to date, so that the next launch measures.
func (t tally) save(sp space.Space) {
	if statefile.SaveUnsynced(tallyPath(sp), formatVersion, &t) != nil {
		_ = os.Remove(tallyPath(sp))
	}
}

// Used is about how much room a space's checkpoints take, or zero if that is not known.
func Used(sp space.Space) int64 {
	t, _ := loadTally(sp)
	return t.Used
}

// A restore has to save what it replaces, and write what it brings back, even after a run has filled the disk.
const reserveBytes = 1 << 20

func reservePath(sp space.Space) string { return Dir(sp) + "/reserve" }

// fillReserve takes what it can get: a disk that is nearly full must not fail a launch for this.
func fillReserve(sp space.Space) {
	if info, err := os.Lstat(reservePath(sp)); err == nil && info.Size() == reserveBytes {
		return
	}
	if free, _ := disk.Free(Dir(sp)); free < 2*reserveBytes {
		return
	}
	filler := make([]byte, reserveBytes)
	_, _ = rand.Read(filler) // a file system that compresses would store zeros in no room
	_ = os.WriteFile(reservePath(sp), filler, 0o600)
}

// SpendReserve gives up the room that is kept for a restore on a full disk. The next launch takes it again.
func SpendReserve(sp space.Space) error {
	// Some file systems give blocks back only with their next commit.
	return cmp.Or(disk.RemoveTree(reservePath(sp)), disk.SyncFileSystem(Dir(sp)))
}
