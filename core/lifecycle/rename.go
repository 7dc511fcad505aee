package lifecycle

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/journal"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/binding"
	"example.com/quarters/core/space/lease"
	"example.com/quarters/core/space/relocate"
	"example.com/quarters/platform/disk"
)

// A clean space keeps its old path in this file until its home no longer mentions it.
const movedFromName = "/.moved-from"

// Rename gives a space another name, and makes a clean space's home work there.
// It says what was rewritten, and what could not be.
func Rename(store space.Store, from, to string) (space.Space, relocate.Outcome, error) {
	sp, err := store.Open(from)
	if fault.Is(err, fault.NotFound) {
		// The same command again finishes one that was interrupted.
		if moved, openErr := store.Open(to); openErr == nil {
			if origin, _ := movedFrom(moved); string(origin) == sp.Root {
				sp, err = moved, nil
			}
		}
	}
	if err != nil {
		return space.Space{}, relocate.Outcome{}, err
	}
	held, err := lease.Take(store, sp)
	if err != nil {
		return space.Space{}, relocate.Outcome{}, err
	}
	defer held.Release()
	runs.AwaitKeepers(sp)
	outcome, err := finishInterrupted(store, sp)
	if err != nil || sp.Name != from {
		return sp, outcome, cmp.Or(err, binding.Tidy(store))
	}
	if sp.Kind == space.Clean {
		release, err := takeLayersOn(store, sp.Name)
		if err != nil {
			return space.Space{}, relocate.Outcome{}, err
		}
		defer release()
	}
	if sp, err = move(store, sp, to); err != nil {
		return space.Space{}, relocate.Outcome{}, err
	}
	outcome, err = finishInterrupted(store, sp)
	return sp, outcome, err
}

func move(store space.Store, sp space.Space, name string) (space.Space, error) {
	if sp.Kind == space.Clean {
		origin, _ := relocate.Origin(sp.Root).MarshalText()
		if err := disk.Replace(sp.Root+movedFromName, origin); err != nil {
			return space.Space{}, err
		}
	}
	var renamed space.Space
	err := binding.Renaming(store, sp.Name, name, func() (err error) {
		renamed, err = store.Rename(sp, name)
		return err
	})
	if err != nil {
		_ = os.Remove(sp.Root + movedFromName) // if the space did move, the record went with it
		return space.Space{}, err
	}
	return renamed, store.RemoveRuntimeDirs(sp)
}

func movedFrom(sp space.Space) (origin relocate.Origin, err error) {
	text, err := disk.Read(sp.Root+movedFromName, 1<<16)
	if disk.Missing(err) {
		return "", nil
	}
	if err == nil {
		err = origin.UnmarshalText(text)
	}
	return origin, err
}

// renameDrafts are what a rename writes before it moves anything. In a space that opens, they are litter.
func renameDrafts(sp space.Space) []string {
	return []string{sp.Root + movedFromName + ".new", sp.NextManifestPath()}
}

// finishInterrupted does what is left of a restore or a rename, if anything is. The caller holds the lease alone.
func finishInterrupted(store space.Store, sp space.Space) (relocate.Outcome, error) {
	j, err := journal.Resume(RestoreJournalPath(sp))
	if j != nil {
		err = j.Finish()
	}
	if err != nil {
		return relocate.Outcome{}, err
	}
	for _, draft := range renameDrafts(sp) {
		if err := disk.RemoveTree(draft); err != nil {
			return relocate.Outcome{}, err
		}
	}
	origin, err := movedFrom(sp)
	if origin == "" {
		return relocate.Outcome{}, err
	}
	outcome, err := rewrite(store, sp, relocate.NewMove(origin, sp))
	if err == nil {
		err = rehomeLayers(store, store.At(filepath.Base(string(origin))), sp)
	}
	if err != nil {
		return outcome, fault.New(fault.Of(err).Kind, "space %q has its new name, but its files still hold the old path: %w", sp.Name, err).
			WithHint("mend that, then finish with: quarters recover --confirm stale-state")
	}
	return outcome, os.Remove(sp.Root + movedFromName)
}

func rewrite(store space.Store, sp space.Space, move relocate.Move) (relocate.Outcome, error) {
	scratch, err := store.Scratch()
	if err != nil {
		return relocate.Outcome{}, err
	}
	defer scratch.Close()
	text, err := disk.Read(sp.SettingsPath(), settings.MaxBytes)
	if moved, _ := move.Text(text); string(moved) != string(text) {
		err = disk.Replace(sp.SettingsPath(), moved)
	}
	if err != nil && !disk.Missing(err) {
		return relocate.Outcome{}, err
	}
	return move.Home(context.Background(), sp.Home(), scratch.Dir)
}
