package scan

import (
	"io/fs"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/platform/disk"
)

// onWayToHeld reports a path in the directory for what is held back that is no hook and no config.
// It stands for a real path anywhere on the disk, so nothing that a run does to it may be offered.
func (at position) onWayToHeld() bool {
	return inventory.IsHeld(at.rel) && !at.traits.Has(assets.AgentCode)
}

func (s *scanner) passToHeld(at position, stored fs.FileInfo) error {
	if !stored.IsDir() {
		s.Redundant = append(s.Redundant, at.rel)
		return nil
	}
	actual, _ := disk.Lookup(s.home.Real(at.rel))
	at.inHome = at.inHome && ledger.IsDir(actual)
	at.touched = disk.StampOf(stored).MTime
	s.Dirs[at.rel] = at.inHome
	return s.walk(at)
}
