// Package archive moves a clean space between machines as a tar.zst, which is
// encrypted with age if it holds credentials. docs/formats-copies.md has the format.
package archive

import (
	"errors"
	"fmt"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/space/relocate"
	"example.com/quarters/core/text/human"
)

const (
	formatVersion  = 1
	mostEntries    = 10_000_000
	mostRemembered = 2 << 30
	largestRecord  = 1 << 20

	// The members of an archive, in order.
	manifestName = "quarters.json"
	settingsName = "settings.toml"
	homeName     = "home"
	sumName      = "quarters.sha256"
)

// manifest is an archive's first member.
type manifest struct {
	statefile.Header
	Name         string          `json:"name"`
	Origin       relocate.Origin `json:"origin"`
	DefaultShell string          `json:"default_shell"`
	Credentials  bool            `json:"credentials"`
	Entries      int64           `json:"entries"`
	Bytes        int64           `json:"bytes"` // that the files took on their disk, at most their size
}

func parseManifest(data []byte) (m manifest, err error) {
	switch err := statefile.Parse("its manifest", data, formatVersion, &m); {
	case fault.Is(err, fault.Unsupported):
		return m, fmt.Errorf("the archive: %w", err)
	case err != nil:
		return m, refuse(err)
	case m.Origin == "" || m.Entries < 1 || m.Bytes < 0:
		return m, refuse(errors.New("its manifest is incomplete"))
	}
	return m, nil
}

func checkEntries(entries int64) error {
	if entries <= mostEntries {
		return nil
	}
	return fault.New(fault.ResourceLimit, "the archive has more than 10 million entries").WithHint("export less of the home")
}

func checkRoom(bytes, free int64) error {
	if bytes <= free {
		return nil
	}
	return fault.New(fault.ResourceLimit, "the archive needs %s, and the store's disk has %s free", human.Size(bytes), human.Size(free)).
		WithHint("free some disk space, or choose another store with --root")
}

func refuse(cause error) error {
	return fault.New(fault.CorruptState, "the archive is refused: %w", cause).
		WithHint("nothing was imported; copy the file again, or make a new one with: quarters export")
}
