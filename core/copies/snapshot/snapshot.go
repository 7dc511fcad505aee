// Package snapshot keeps earlier states of a clean space's home, in a pool.
package snapshot

import (
	"cmp"
	"slices"
	"time"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/copies/saved"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/relocate"
	"example.com/quarters/platform/disk"
)

const formatVersion = 1

// Snapshot describes one snapshot.
type Snapshot struct {
	Label  string `json:"-"`
	Damage error  `json:"-"` // nil if its record can be read; Verify checks the rest

	statefile.Header
	CreatedUnixNS int64           `json:"created_unix_ns"`
	Origin        relocate.Origin `json:"origin"`
	Entries       int             `json:"entries"`
	Bytes         int64           `json:"bytes"`
	AddedBytes    int64           `json:"added_bytes"` // of the contents that no earlier snapshot held
	Index         pool.Digest     `json:"index"`
	// Exclude are the globs that it was told to leave out, and Missed the files that kept changing. A restore leaves both alone.
	Exclude []statefile.Name `json:"exclude,omitempty"`
	Missed  []statefile.Name `json:"missed,omitempty"`
}

// Created is when the snapshot was begun.
func (s Snapshot) Created() time.Time { return time.Unix(0, s.CreatedUnixNS) }

// List describes a space's snapshots, oldest first. It reads one small file for each.
func List(sp space.Space) ([]Snapshot, error) {
	all, err := saved.List(snapshotsOf(sp), func(label string) Snapshot { return read(sp, label) })
	slices.SortStableFunc(all, func(a, b Snapshot) int { return cmp.Compare(a.CreatedUnixNS, b.CreatedUnixNS) })
	return all, err
}

func snapshotsOf(sp space.Space) saved.Copies {
	return saved.Copies{
		Dir: sp.SnapshotsDir(), Kind: "snapshot", Version: formatVersion,
		Remedy: "use another, and remove this one with: quarters snapshot rm " + sp.Name,
		Taken: func(other string) error {
			return fault.New(fault.AlreadyExists, "space %q already has a snapshot named %q", sp.Name, other).
				WithHint("choose another label, or give none")
		},
	}
}

func read(sp space.Space, label string) Snapshot {
	s := Snapshot{Label: label}
	if err := snapshotsOf(sp).Load(label, &s, &s.Origin); err != nil {
		return Snapshot{Label: label, Damage: err}
	}
	return s
}

// find fails only if there is no such snapshot.
func find(sp space.Space, label string) (Snapshot, error) {
	if err := space.CheckName(label); err != nil {
		return Snapshot{}, err
	}
	if info, err := disk.Lookup(snapshotsOf(sp).Path(label)); info == nil || !info.IsDir() {
		return Snapshot{}, cmp.Or[error](err, fault.New(fault.NotFound, "space %q has no snapshot named %q", sp.Name, label).
			WithHint("see them with: quarters snapshot list %s", sp.Name))
	}
	return read(sp, label), nil
}
