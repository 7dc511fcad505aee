package lifecycle

import (
	"fmt"
	"os"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/layer/trust"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/binding"
	"example.com/quarters/core/space/lease"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
)

// Remove deletes a space, damaged or not, with its runtime directory and its bindings. The bound
// directories stay as they are. A space of a newer format is left alone.
func Remove(store space.Store, name string) error {
	err := remove(store, name)
	if disk.Exists(store.At(name).Root) || fault.Is(err, fault.NotFound) || fault.Is(err, fault.InvalidInput) {
		return err
	}
	// Afterwards, since a full disk has no room for the new table until the space has gone.
	if unbindErr := binding.Tidy(store); unbindErr != nil && err == nil {
		return fmt.Errorf("space %q was removed, but its bindings remain: %w", name, unbindErr)
	}
	return err
}

func remove(store space.Store, name string) error {
	found, err := store.Find(name)
	if err != nil {
		return err
	}
	if fault.Is(found.Damage, fault.Unsupported) {
		return found.Damage
	}
	sp := found.Space
	if info, err := os.Lstat(sp.Root); err == nil && !info.IsDir() {
		return os.Remove(sp.Root) // a link in a space's place, whose target is not ours
	}
	if found.Damage != nil {
		_ = os.Chmod(sp.Root, 0o700) // a directory that cannot be written cannot be moved
	}
	held, err := lease.Take(store, sp)
	// No launch can hold a lease file that cannot be opened.
	if err != nil && (found.Damage == nil || !fault.Is(err, fault.System)) {
		return err
	}
	defer held.Release()
	if err := CheckNoMounts(sp, sp.Root); err != nil {
		return err
	}
	if sp.Kind != space.Layered {
		if err := removeLayersOn(store, name); err != nil {
			return err
		}
	}
	if err := runs.Abandon(store, sp); err != nil {
		return err
	}
	_ = trust.Remember(store, sp) // a removal must work on a full disk
	if err := store.RemoveRuntimeDirs(sp); err != nil {
		return fmt.Errorf("remove space %q: %w", name, err)
	}
	return store.Discard(sp.Root, held)
}

// CheckNoMounts refuses to take away a directory of a space while a file system is mounted below it.
func CheckNoMounts(sp space.Space, dir string) error {
	mounts, err := disk.MountsBelow(dir)
	if err != nil || len(mounts) == 0 {
		return err
	}
	return fault.New(fault.SpaceActive, "a file system is mounted inside space %q, at %s", sp.Name, mounts[0]).
		WithHint("nothing was deleted; unmount it first: umount %s", human.ShellWord(mounts[0]))
}
