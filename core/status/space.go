package status

import (
	"slices"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/files/change"
	"example.com/quarters/core/launch/lend"
	"example.com/quarters/core/launch/network"
	"example.com/quarters/core/layer/review"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/binding"
	"example.com/quarters/core/space/holders"
	"example.com/quarters/core/space/lease"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/lock"
	"example.com/quarters/platform/work"
)

// Space is a space and what goes on in it.
type Space struct {
	space.Listed
	Current bool // the caller runs in it
	Held    bool // something has its lease
	Holders []holders.Holder
	Lent    []lend.Lent
	Ports   []network.Port // of the servers in its limited network
	Bound   []string       // its directories, oldest first
	Review  *review.Review // what waits in a layered space; nil for any other, and if it cannot be read
}

// Waiting lists the changes that wait for review.
func (s Space) Waiting() []change.Row {
	if s.Review == nil {
		return nil
	}
	return s.Review.Changes
}

// Programs lists the holders but for the space's own agents, which stand in nothing's way.
func (s Space) Programs() []holders.Holder {
	return slices.DeleteFunc(slices.Clone(s.Holders), func(h holders.Holder) bool { return h.Agent })
}

// Inspect says what goes on in each space, from one look at the process table. It only reads.
func Inspect(store space.Store, spaces []space.Listed) ([]Space, error) {
	census, err := holders.Take(store)
	bindings, _ := binding.Load(store) // doctor and each launch report damage
	statuses := work.Map(spaces, func(listed space.Listed) Space {
		var found []holders.Holder
		var held bool
		// Every supervisor has the lease, so a free one saves looking for them.
		if lock.Free(listed.LeasePath()) {
			found = census.Detached(listed.Space)
		} else {
			found = census.Of(listed.Space)
			held = slices.ContainsFunc(found, func(h holders.Holder) bool { return !h.Detached }) || lease.Held(listed.Space)
		}
		var waiting *review.Review
		if listed.Kind == space.Layered {
			waiting, listed.Damage = review.Peek(store, listed.Space)
		}
		var ports []network.Port
		if listed.Kind == space.Layered && len(found) > 0 {
			ports = network.Ports(listed.Space)
		}
		return Space{
			Review: waiting, Listed: listed, Holders: found, Held: held, Bound: bindings.Of(listed.Name),
			Lent: lend.Active(listed.Space, found), Ports: ports,
			Current: listed.Root == store.Host.Caller[hostenv.SpaceRootVar],
		}
	})
	// A layer that was removed while it was being read is gone, not damaged.
	return slices.DeleteFunc(statuses, func(s Space) bool { return s.Damage != nil && !disk.Exists(s.Root) }), err
}

// NameHere names the space that goes with the working directory: its project's own layer, or else the one that it is bound to.
func NameHere(store space.Store, spaces []Space, workingDir string) string {
	name, _ := binding.NameHere(store) // it fails where none is bound
	innermost := ""
	for i := range spaces {
		project := string(spaces[i].Project)
		if len(project) > len(innermost) && !spaces[i].Fork && disk.Within(workingDir, project) {
			name, innermost = spaces[i].Name, project
		}
	}
	return name
}
