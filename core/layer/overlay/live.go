package overlay

import (
	"io/fs"

	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/layer/live"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/sandbox"
)

// Reach opens the mount that those processes have.
func (o Backend) Reach(mounted []int) (disk.Dir, error) {
	return sandbox.Reach(mounted, o.Ledger.Space.MountSource(), o.Ledger.Survey().RealHome)
}

// Own has nothing to do: the kernel copies a directory up when it must.
func (Backend) Own(string) error { return nil }

// Shown is the text itself, since runs see the layer at the home's own path.
func (Backend) Shown(_ string, _ fs.FileInfo, text []byte) []byte { return text }

// Way is a point to mount the real path on, which the other runs see as empty.
func (Backend) Way(_ string, actual fs.FileInfo) (*live.Version, ledger.Record) {
	return &live.Version{Mode: actual.Mode()}, ledger.Record{Mode: actual.Mode(), Applied: actual.IsDir()}
}
