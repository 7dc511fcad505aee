package lease

import (
	"testing"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/space"
)

// Between opening a space and leasing it, another command may do anything to it.
func TestALeaseIsOnlyForTheSpaceThatWasOpened(t *testing.T) {
	store, err := space.Locate(t.TempDir()+"/store", hostenv.Host{})
	if err != nil {
		t.Fatal(err)
	}
	create := func(kind space.Kind) space.Space {
		sp, err := store.Create(space.NewManifest("work", kind, "/bin/sh"), func(_, _ space.Space) error { return nil })
		if err != nil {
			t.Fatal(err)
		}
		return sp
	}
	opened := create(space.Clean)
	if err := store.Discard(opened.Root, nil); err != nil {
		t.Fatal(err)
	}
	if _, err := Share(opened); !fault.Is(err, fault.NotFound) {
		t.Errorf("a removed space gave %v", err)
	}
	namesake := create(space.Layered)
	if _, err := Share(opened); !fault.Is(err, fault.NotFound) || Held(namesake) {
		t.Errorf("a replaced space gave %v", err)
	}
	held, err := Share(namesake)
	defer held.Release()
	if _, busy := Take(store, namesake); err != nil || !fault.Is(busy, fault.SpaceActive) {
		t.Errorf("sharing gave %v, and taking then %v", err, busy)
	}
}
