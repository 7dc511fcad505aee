package lifecycle

import (
	"cmp"
	"context"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/fork"
	"example.com/quarters/core/layer/fork/state"
	"example.com/quarters/core/layer/history"
	"example.com/quarters/core/layer/review"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/layer/worktrees"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/binding"
	"example.com/quarters/core/space/lease"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/lock"
)

// GroundFor names the clean space that a new layer is to stand on, and nothing for the user's own home.
// Unless one was asked for, the working directory decides.
func GroundFor(store space.Store, asked string) (string, error) {
	if asked == space.HostName {
		return "", nil
	}
	if asked == "" {
		bindings, err := binding.Load(store)
		here, bound := bindings.CleanHere()
		if err != nil || !bound {
			return "", err
		}
		asked = here.Space
	}
	ground, err := store.Ground(asked)
	return ground.Name, err
}

// GroundAt is what to ask GroundFor on behalf of a directory other than the working one.
func GroundAt(store space.Store, dir string) (string, error) {
	bindings, err := binding.Load(store)
	there, _ := bindings.CleanAt(dir)
	return cmp.Or(there.Space, space.HostName), err
}

// takeLayersOn takes the leases of all the layers on a clean space alone, with their interrupted work finished.
func takeLayersOn(store space.Store, name string) (release func(), err error) {
	var held []*lock.Lock
	release = func() {
		for _, each := range held {
			each.Release()
		}
	}
	layers, err := store.LayersOn(name)
	for i := 0; err == nil && i < len(layers); i++ {
		var each *lock.Lock
		each, err = lease.Take(store, layers[i])
		held = append(held, each)
		if err == nil {
			err = runs.CatchUpOn(store, layers[i])
		}
	}
	if err != nil {
		release()
	}
	return release, err
}

// rehomeLayers makes the layers on a clean space follow its rename. The manifest goes last, so a repeat does the rest.
func rehomeLayers(store space.Store, old, renamed space.Space) error {
	layers, err := store.LayersOn(old.Name)
	if err != nil || old.Root == renamed.Root {
		return err
	}
	for _, sp := range layers {
		l, err := layer.Open(store, sp)
		if err != nil {
			return err
		}
		from, to := old.Home(), renamed.Home()
		err = cmp.Or(
			history.Rehome(sp, from, to), checkpoint.Rehome(sp, from, to), l.Ledger.Rehome(from, to),
			state.Rehome(sp, from, to), worktrees.Rehome(sp, from, to),
		)
		l.Close()
		if err != nil {
			return err
		}
		if err := sp.FollowGround(old, renamed); err != nil {
			return err
		}
	}
	return nil
}

// CheckNothingWaitsOn refuses the removal of a clean space while a layer on it holds work.
func CheckNothingWaitsOn(store space.Store, name string, layers []space.Space) error {
	for _, sp := range layers {
		waiting, err := review.Open(store, sp)
		if err != nil {
			return fault.New(fault.Of(err).Kind, "the layer %q stands on %q, and cannot be read: %w", sp.Name, name, err).
				WithHint("remove it first: quarters rm %s", sp.Name)
		}
		if len(waiting.Changes) > 0 {
			return fault.New(fault.Conflict, "%s in the layer %q, which stands on %q", human.Waiting(len(waiting.Changes)), sp.Name, name).
				WithHint("apply or discard them first, or remove that layer; see them with: quarters home %s", sp.Name)
		}
		if !sp.Fork {
			continue
		}
		if work := fork.FindUnkept(context.Background(), store, sp).InWords(); work != "" {
			return fault.New(fault.Conflict, "the fork %q stands on %q, and has work that is nowhere else: %s", sp.Name, name, work).
				WithHint("bring it over first, or remove that fork; see it with: quarters fork %s", sp.Name)
		}
	}
	return nil
}

// removeLayersOn removes all the layers on a clean space or, if one is in use or holds work, none.
func removeLayersOn(store space.Store, name string) error {
	layers, err := store.LayersOn(name)
	for i := 0; err == nil && i < len(layers); i++ {
		var held *lock.Lock
		held, err = lease.Take(store, layers[i])
		held.Release()
	}
	if err == nil {
		err = CheckNothingWaitsOn(store, name, layers)
	}
	for i := 0; err == nil && i < len(layers); i++ {
		err = remove(store, layers[i].Name)
	}
	return err
}
