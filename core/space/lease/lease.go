// Package lease decides who may use a space. Launches share its lease; whatever
// moves, copies or rewrites the space needs the lease alone.
package lease

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/holders"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/lock"
)

// A look at the lease takes it for an instant. Waiting this long means that looking never makes anything fail.
const patience = 250 * time.Millisecond

// Share takes the lease for a launch.
func Share(sp space.Space) (*lock.Lock, error) {
	held, err := acquire(sp, lock.Shared)
	if errors.Is(err, lock.ErrBusy) {
		return nil, busy(sp)
	}
	return held, err
}

// Take takes the lease alone. It fails, naming the holders, while anything runs
// in the space, except for the space's own agents, which it stops.
func Take(store space.Store, sp space.Space) (*lock.Lock, error) {
	held, err := acquire(sp, lock.Exclusive)
	if err != nil && !errors.Is(err, lock.ErrBusy) {
		return nil, err
	}
	if err := clearOut(store, sp, err == nil); err != nil {
		held.Release()
		return nil, err
	}
	return held, nil
}

// Held reports whether a launch or another command has the lease now.
func Held(sp space.Space) bool {
	// Another look may have it for an instant.
	held, err := lock.Within(sp.LeasePath(), lock.Exclusive, patience/2)
	held.Release()
	return errors.Is(err, lock.ErrBusy)
}

func acquire(sp space.Space, mode lock.Mode) (*lock.Lock, error) {
	held, err := lock.Within(sp.LeasePath(), mode, patience)
	if errors.Is(err, fs.ErrNotExist) && !disk.Exists(sp.LeasePath()) {
		// The file holds nothing, so one that a backup left out is made again.
		if file, failed := os.OpenFile(sp.LeasePath(), os.O_CREATE, 0o600); failed == nil {
			file.Close()
			held, err = lock.Within(sp.LeasePath(), mode, patience)
		}
	}
	if disk.Missing(err) || (err == nil && sp.Replaced()) {
		held.Release()
		return nil, space.Gone(sp.Name)
	}
	return held, err
}

func clearOut(store space.Store, sp space.Space, leased bool) error {
	found, err := holders.Find(store, sp)
	if err != nil {
		return err
	}
	programs := slices.DeleteFunc(slices.Clone(found), func(h holders.Holder) bool { return h.Agent })
	switch {
	case len(programs) > 0:
		return InUse(sp, programs)
	case !leased:
		return busy(sp)
	}
	return holders.End(found)
}

// InUseError is the cause of a failure that stopping the space would cure.
type InUseError struct {
	Space space.Space
	by    string
}

func (e InUseError) Error() string {
	return fmt.Sprintf("space %q is in use by %s", e.Space.Name, e.by)
}

// InUse is the error for a space in which programs run.
func InUse(sp space.Space, running []holders.Holder) error {
	var names []string
	for _, holder := range running {
		names = append(names, fmt.Sprintf("%s (pid %d)", holder.Command, holder.PID))
	}
	return fault.New(fault.SpaceActive, "%w", InUseError{sp, human.List(names, 5)}).
		WithHint("wait for that to end, or end it with: quarters stop %s", sp.Name)
}

func busy(sp space.Space) error {
	return fault.New(fault.SpaceActive, "space %q is in use by another command", sp.Name).
		WithHint("try again when it has finished")
}
