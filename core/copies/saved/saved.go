// Package saved names, lists and removes the copies that a store keeps. Each is a
// directory with the copy's name, and a record in it that describes the copy.
package saved

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/relocate"
	"example.com/quarters/platform/disk"
)

// Copies is a directory of copies of one kind. Locking is the caller's.
type Copies struct {
	Dir     string
	Kind    string // such as "snapshot"; it also names the record
	Version int    // of the record
	// Taken is the error for a name that another copy has.
	Taken func(other string) error
	// Remedy is the hint for a damaged copy, which its name ends.
	Remedy string
}

// Path is where the copy of that name is, or would be.
func (c Copies) Path(name string) string { return c.Dir + "/" + name }

// Record is the path of the record in a copy's directory.
func (c Copies) Record(dir string) string { return dir + "/" + c.Kind + ".json" }

// List reads each copy, in the order of their names. Stray files are none.
func List[T any](c Copies, read func(name string) T) (all []T, err error) {
	entries, err := disk.List(c.Dir)
	for _, entry := range entries {
		if entry.IsDir() && space.CheckName(entry.Name()) == nil {
			all = append(all, read(entry.Name()))
		}
	}
	return all, err
}

// Load reads a copy's record, of which origin is a field that every whole one fills.
// The error says that the copy is damaged, or of a newer format.
func (c Copies) Load(name string, record statefile.Document, origin *relocate.Origin) error {
	_, err := statefile.Load(c.Record(c.Path(name)), c.Version, record)
	if (err == nil && *origin != "") || fault.Is(err, fault.Unsupported) {
		return err
	}
	return c.Damaged(name, cmp.Or(err, errors.New("its record is missing or incomplete")))
}

// Damaged is the error for a copy that cannot be used.
func (c Copies) Damaged(name string, cause error) error {
	return fault.New(fault.CorruptState, "%s %q is damaged: %w", c.Kind, name, cause).WithHint("%s %s", c.Remedy, name)
}

// CheckFree accepts a name for a new copy.
func (c Copies) CheckFree(name string) error {
	if err := space.CheckName(name); err != nil {
		return err
	}
	entries, err := disk.List(c.Dir)
	// Two names that differ only by case would be one directory on macOS.
	if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), name) }); i >= 0 {
		return c.Taken(entries[i].Name())
	}
	return err
}

// FreshName makes a name that no copy has from a prefix and the time.
func (c Copies) FreshName(prefix string) string {
	stem := prefix + time.Now().Format("20060102-150405")
	name := stem
	for n := 2; fault.Is(c.CheckFree(name), fault.AlreadyExists); n++ {
		name = fmt.Sprintf("%s-%d", stem, n)
	}
	return name
}

// Describe writes the record of a copy that is being staged. The caller syncs it with the rest.
func (c Copies) Describe(staged string, record any) error {
	data, err := json.Marshal(record)
	return errors.Join(err, os.WriteFile(c.Record(staged), append(data, '\n'), 0o600))
}

// Publish gives a staged copy its name, durably.
func (c Copies) Publish(staged, name string) error {
	if err := disk.Publish(staged, c.Path(name)); err != nil {
		return err
	}
	return disk.Sync(c.Dir)
}

// Remove calls begin, and deletes a copy whatever Load found, but leaves one of a newer format alone.
func (c Copies) Remove(store space.Store, name string, damage error, begin func()) error {
	if fault.Is(damage, fault.Unsupported) {
		return damage
	}
	begin()
	return store.Discard(c.Path(name), nil)
}
