package snapshot

import (
	"fmt"

	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

const (
	poolName  = "/.objects"
	batchName = "/objects" // in a snapshot, until it has moved to the pool
)

func openPool(sp space.Space, all []Snapshot) (*pool.Pool, error) {
	for _, s := range all {
		if s.Damage == nil {
			if err := moveIntoPool(sp, s); err != nil {
				return nil, err
			}
		}
	}
	return pool.Open(sp.SnapshotsDir() + poolName)
}

// moveIntoPool moves the objects that a snapshot was published with into the pool.
func moveIntoPool(sp space.Space, s Snapshot) error {
	from := snapshotsOf(sp).Path(s.Label) + batchName
	if found, err := disk.Lookup(from); found == nil {
		return err
	}
	return pool.MoveIn(from, sp.SnapshotsDir()+poolName, fmt.Sprintf("%d-%s", s.CreatedUnixNS, s.Label))
}
