package ledger

import (
	"io/fs"
	"maps"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/platform/disk"
)

// Record is how a path of the real home looked when the layer took it. Its flags fall into groups:
//
//   - Pointer, Through and Replaced say how the layer's entry stands to a link. Pointer excludes the other two.
//   - Secrets, Moved and Held are only for a file, and Moved only with Secrets. Applied is only for a directory.
//   - Stale goes with any of them.
type Record struct {
	Rel  statefile.Name `json:"place"`
	Mode fs.FileMode    `json:"mode"`
	Real disk.Stamp     `json:"real,omitzero"`
	// Sum is the digest of what the layer showed: masked text, or a link's target.
	Sum string `json:"sum,omitempty"`
	// MaskedAs is the name that the file's placeholders are keyed to.
	MaskedAs statefile.Name `json:"masked_as,omitempty"`
	Secrets  bool           `json:"secrets,omitempty"`
	// Moved says that a run moved a secret out of the file, into a copy that was then discarded.
	Moved bool `json:"moved,omitempty"`
	// Stale says that the path had changed again before it could be recorded.
	Stale bool `json:"stale,omitempty"`
	// Placed is the entry that the links backend made, and Pointer says that it only links to the real one.
	Placed  disk.Stamp `json:"placed,omitzero"`
	Pointer bool       `json:"pointer,omitempty"`
	// Idle is an entry that a run touched and did not change. It stays no change, whatever becomes of the real path.
	Idle disk.Stamp `json:"idle,omitzero"`
	// Through says that the real path is a link, and that this is the file that it led to.
	Through bool `json:"through,omitempty"`
	// Held says that the file follows the home while programs run: a login, or git's config.
	Held bool `json:"held,omitempty"`
	// Applied says that the directory was applied while programs ran. They still see only the layer's entries in it.
	Applied bool `json:"applied,omitempty"`
	// DeletedUnixNS is when a run deleted the path, as far as could be told when that was first seen.
	DeletedUnixNS int64 `json:"deleted_unix_ns,omitempty"`
	// Replaced says that the real path is a link, and that the file which waits is to take its place.
	Replaced bool `json:"replaced,omitempty"`
}

// Records holds the records by path. It is only to be read.
func (l *Ledger) Records() map[string]Record { return l.state.records }

// Unseen holds the paths at which the layer showed nothing of the home. It is only to be read.
func (l *Ledger) Unseen() map[string]bool { return l.state.unseen }

// SetUnseen replaces them.
func (l *Ledger) SetUnseen(unseen map[string]bool) {
	if !maps.Equal(unseen, l.state.unseen) {
		l.state.unseen, l.state.dirty = unseen, true
	}
}

// Put records a path, until the next Save in memory only.
func (l *Ledger) Put(rel string, record Record) {
	// A cache's directory is never deleted or given another mode, and so needs no base.
	if record.Mode.IsDir() && !record.Pointer && l.home != nil && l.home.Of(rel).IsCached() {
		return
	}
	if record.Mode.IsRegular() {
		isLogin := l.home != nil && l.home.Of(rel).Has(assets.Rotated) && !record.Pointer
		record.Held = record.Held || l.state.records[rel].Held || isLogin
	}
	record.Rel = statefile.Name(rel)
	if l.state.records[rel] != record {
		l.state.records[rel], l.state.dirty = record, true
		l.state.Masked = l.state.Masked || record.Secrets
	}
}

// Unrecord drops the record of a path.
func (l *Ledger) Unrecord(rel string) {
	if _, known := l.state.records[rel]; known {
		delete(l.state.records, rel)
		l.state.dirty = true
	}
}

// RecordOf describes a real path. A directory's stamp changes with its entries, which have records of their own.
func RecordOf(actual fs.FileInfo) Record {
	if actual.IsDir() {
		return Record{Mode: actual.Mode()}
	}
	return Record{Mode: actual.Mode(), Real: disk.StampOf(actual)}
}

// Describes reports whether taking a real file now would give the same record.
func (r Record) Describes(actual fs.FileInfo, masked bool) bool {
	return r.Real == disk.StampOf(actual) && masked == (r.MaskedAs != "") && !r.Stale && !r.Pointer && !r.Through
}
