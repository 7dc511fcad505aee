package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
	"time"
)

// Plan is all that happens between fork and exec. Its paths are absolute and hold no links.
//
// On Linux a plan is made of mounts, which also guard modes and times, and leave the
// program free to make a sandbox of its own. Landlock stands in where there can be none.
type Plan struct {
	View   *View
	Policy Policy
	// Held, HeldDir and Doors need mounts. HeldDir has the versions of what is held, and is shown empty.
	Held    []Held
	HeldDir string
	Doors   []Door
	// StandIns are shown read-only in place of the files at their paths, and belong to the caller.
	StandIns []Node
	// Aliases make paths in a refused tree lead elsewhere, where there are mounts.
	Aliases []Bind
	// Network, unless it is nil, takes the place of the caller's.
	Network *Network
	// EnvWithoutMounts is added to the program's environment where there are none.
	EnvWithoutMounts []string

	Source  string // names the overlay, by which a later launch finds it
	Mark    string // names a mount, by which this namespace's processes can be found
	Scratch string // an empty directory, on which the plan mounts its own
}

// Empty reports whether a plan changes nothing.
func (p Plan) Empty() bool {
	return p.View == nil && p.Network == nil && !p.Policy.NoNetwork && len(p.Policy.NoWrite)+len(p.Policy.NoAccess) == 0
}

// Network is a network namespace, and the user namespace that owns it. The plan's mounts are made in that.
type Network struct{ User, Namespace *os.File }

// View covers one directory. Below it, only what the policy lets be read is the caller's own.
type View struct {
	At      string // the covered directory
	Dir     string // covers it, unless Overlay does
	Overlay *Overlay
	Binds   []Bind
	Refused []string // taken out of what the view shows
}

// Overlay catches the writes to the directory that it covers.
type Overlay struct {
	Upper, Work string
	Middle      []Node // laid over the covered directory, below Upper; parents first
	// Join lists processes that may have this overlay mounted. If there are any,
	// their mount is shared: a second one would corrupt Upper.
	Join []int
	// Split leaves the covered directory out, as it has mounts below it. Middle and Parts then make up all that is shown.
	Split bool
	Parts []Part
}

// Node is an entry that a view makes up.
type Node struct {
	Path    string      // relative in a middle layer
	Mode    fs.FileMode // a directory, a file, a link, or Whiteout
	Data    []byte      // a file's contents, or a link's target
	ModTime time.Time
}

// Whiteout is the mode of a node that hides what is below it.
const Whiteout = fs.ModeDevice | fs.ModeCharDevice

// Bind shows a file of the caller's, read-only, in place of another.
type Bind struct{ From, To string }

// Policy limits access to trees. For each path the most specific entry decides.
type Policy struct {
	NoWrite  []string
	NoAccess []string // neither read nor written
	Read     []string
	Write    []string // read and written
	// NoConnect are sockets, and directories of them, to take away if the system has a way.
	NoConnect []string
	// NoAbstractSockets takes away all those that have no path, likewise.
	NoAbstractSockets bool
	// NoNetwork refuses all connections and look-ups, on localhost too. It is for macOS, which has no Network.
	NoNetwork bool
	// NoDevices refuses the devices that Write does not name.
	NoDevices bool
	// Own are directories of which the program gets an empty one of its own, where there are mounts. They are
	// spelled as it sees them, and may hold links. One that is missing is made, if the program could make it.
	Own []string
	// OwnMemory gives the program an empty /dev/shm. With no mounts, it may write to the system's.
	OwnMemory bool
}

// Facility is a part of the system that a plan needs.
type Facility string

// The facilities.
const (
	Namespaces Facility = "user namespaces"
	OverlayFS  Facility = "overlay"
	Mounts     Facility = "mounts"
	Guard      Facility = guardName
	Entering   Facility = "the working directory"
)

// SetupError says which step failed. The program was not started.
type SetupError struct {
	Facility Facility
	Step     string
	Err      error
}

func (e *SetupError) Error() string { return e.Step + ": " + e.Err.Error() }
func (e *SetupError) Unwrap() error { return e.Err }

// NoMounts reports whether the system lets this user have no mounts of their own.
func (e *SetupError) NoMounts() bool {
	forbidden := errors.Is(e.Err, syscall.ENOSYS) || errors.Is(e.Err, syscall.EPERM)
	return e.Facility == Namespaces || (e.Facility == Mounts && forbidden)
}
