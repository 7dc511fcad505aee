package binding

import (
	"os"
	"slices"
	"time"

	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/lock"
	"example.com/quarters/platform/work"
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

// Stale reports whether the host's git acts as a space by settings that the space no longer has.
func Stale(store space.Store, name string) bool {
	known, err := disk.Read(identityPath(store, name), gitconfig.MaxBytes)
	return err == nil && string(known) != Table{store: store}.translate(name).config()
}

func identityPath(store space.Store, name string) string {
	return Dir(store) + "/" + identityName(name)
}

func follow(store space.Store, name string) error {
	if !Stale(store, name) {
		return nil
	}
	return Tidy(store)
}

// FollowAfterRun tells the host's git if a run has changed a space's git config. Every launch ends with it, so it goes by the files' times.
func FollowAfterRun(store space.Store, sp space.Space) error {
	known, _ := disk.Lookup(identityPath(store, sp.Name))
	if known == nil {
		return nil
	}
	changed := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && disk.StampOf(info).CTime >= disk.StampOf(known).MTime
	}
	if !slices.ContainsFunc(gitconfig.GlobalPaths(map[string]string{"HOME": sp.Home()}), changed) {
		return nil
	}
	// A little before the look, as file systems round times down. This spares later launches the look if nothing that matters has changed.
	looked := time.Now().Add(-2 * time.Second)
	if err := follow(store, sp.Name); err != nil {
		return err
	}
	_ = os.Chtimes(identityPath(store, sp.Name), time.Time{}, looked) // without it, the next launch only looks again
	return nil
}

// KeepFollowing tells the host's git of changes every second, until stop. It is for a shell, which may stay open for days.
func KeepFollowing(store space.Store, name string) (stop func()) {
	stopping := make(chan struct{})
	stopped := work.Start(func() bool {
		for {
			select {
			case <-stopping:
				return true
			case <-time.After(time.Second):
				_ = follow(store, name) // FollowAfterRun reports a failure that lasts
			}
		}
	})
	return func() {
		close(stopping)
		stopped()
	}
}
