// Package space is the store on disk: names, manifests and paths, and the one
// way in which anything enters it, built aside and published by a rename.
package space

import (
	"encoding/binary"
	"encoding/hex"
	"hash/fnv"
	"os"
	"strings"
	"time"

	"example.com/quarters/core/fault"
	"example.com/quarters/platform/disk"
)

// Kind says what the programs in a space see.
type Kind string

// The kinds of space.
const (
	Clean   Kind = "clean"
	Layered Kind = "layered"
)

// HostName stands for "outside any space", so no space may take it.
const HostName = "host"

// Space is one directory of the store. A damaged one has only Name and Root.
type Space struct {
	Manifest
	Root string
}

// Home is a clean space's home, or a layered space's layer.
func (s Space) Home() string { return s.Root + "/home" }

// NextManifestPath is where a rename first writes the manifest.
func (s Space) NextManifestPath() string { return s.Root + nextManifestName }

// LeasePath is the file that launches lock.
func (s Space) LeasePath() string { return s.Root + "/.active" }

// RosterPath is the file on which supervisors enrol.
func (s Space) RosterPath() string { return s.Root + "/.supervisors" }

// SettingsPath is the space's optional settings file.
func (s Space) SettingsPath() string { return s.Root + "/settings.toml" }

// SnapshotsDir holds the space's snapshots.
func (s Space) SnapshotsDir() string { return s.Root + "/snapshots" }

// KeptDir holds what each apply replaced.
func (s Space) KeptDir() string { return s.Root + "/home-kept" }

// Key is a short name for the space that is unique among all stores.
func (s Space) Key() string {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(s.Root))
	folded := binary.BigEndian.AppendUint64(make([]byte, 0, 8), hash.Sum64()^hash.Sum64()>>48)
	return hex.EncodeToString(folded[2:])
}

// MountSourcePrefix starts the source name of every mount that marks a space's namespace.
const MountSourcePrefix = "quarters-"

// MountSource marks the mount namespaces of this space.
func (s Space) MountSource() string { return MountSourcePrefix + s.Key() }

// LongestName is the most characters that a name may have.
const LongestName = 32

// CheckName accepts the name of a space, a template or a snapshot.
func CheckName(name string) error {
	problem := ""
	switch {
	case name == "":
		problem = "is empty"
	case strings.ContainsFunc(name, notInName):
		problem = "has a character other than A-Z, a-z, 0-9, _ and -"
	case len(name) > LongestName:
		problem = "is longer than 32 characters"
	case name[0] == '_' || name[0] == '-':
		problem = "does not start with a letter or digit"
	default:
		return nil
	}
	return fault.New(fault.InvalidInput, "the name %.40q %s", name, problem).
		WithHint("choose a name such as work or client-a")
}

// CheckNewName accepts a name that a new space may take beside the existing ones.
func CheckNewName(name string, existing []string) error {
	if err := CheckName(name); err != nil {
		return err
	}
	if strings.EqualFold(name, HostName) {
		return fault.New(fault.InvalidInput, "the name %q is reserved: it means outside any space", name).
			WithHint("choose another name")
	}
	for _, other := range existing {
		// The two would be one directory on macOS.
		if strings.EqualFold(name, other) {
			return taken(other)
		}
	}
	return nil
}

func taken(name string) error {
	return fault.New(fault.AlreadyExists, "a space named %q already exists", name).
		WithHint("choose another name, or use it with: quarters enter %s", name)
}

func notInName(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '_' && r != '-'
}

// MarkUsed notes a launch, in the time of the roster, which the first launch makes.
func (s Space) MarkUsed() { _ = os.Chtimes(s.RosterPath(), time.Time{}, time.Now()) }

// LastUsed is when the space was last launched, or zero if it never was.
func (s Space) LastUsed() time.Time {
	if info, _ := disk.Lookup(s.RosterPath()); info != nil {
		return info.ModTime()
	}
	return time.Time{}
}
