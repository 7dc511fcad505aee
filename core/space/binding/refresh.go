package binding

import (
	"time"

	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/lock"
)

// Refresh brings the host's git up to date with every space, and with the user's own edits of its config.
// It returns that config, if it had to move the line there.
func Refresh(store space.Store) (movedIn string, err error) {
	if !disk.Exists(tablePath(store)) {
		return "", nil
	}
	held, err := lock.Wait(store.Root)
	if err != nil {
		return "", err
	}
	defer held.Release()
	t, err := Load(store)
	if err != nil || t.HostGit == nil {
		return "", err
	}
	if err := t.deriveForHost(); err != nil {
		return "", err
	}
	moved, err := t.keepLineLast()
	if !moved {
		return "", err
	}
	return string(t.HostGit.Config), nil
}

// Follow tells the host's git of any change to one space's git settings. Without one, it only reads a few small files.
func Follow(store space.Store, name string) error {
	if !Stale(store, name) {
		return nil
	}
	return Tidy(store)
}

// Stale reports whether the host's git acts as a space by settings that the space no longer has.
func Stale(store space.Store, name string) bool {
	known, err := disk.Read(Dir(store)+"/"+identityName(name), gitconfig.MaxBytes)
	return err == nil && string(known) != Table{store: store}.translate(name).config()
}

// KeepFollowing calls Follow every second while a program runs in the space, and once more at stop.
// Any program there can change the settings, and a shell may stay open for days.
func KeepFollowing(store space.Store, name string) (stop func() error) {
	stopped := make(chan struct{})
	timer := time.AfterFunc(time.Second, func() {
		for {
			_ = Follow(store, name) // stop reports a failure that lasts
			select {
			case <-stopped:
				return
			case <-time.After(time.Second):
			}
		}
	})
	return func() error {
		timer.Stop()
		close(stopped)
		return Follow(store, name)
	}
}
