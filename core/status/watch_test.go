package status

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/files/change"
	"example.com/quarters/core/layer/review"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
)

func TestLooksFollowTheStore(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	store, err := space.Locate("", hostenv.From([]string{"HOME=" + t.TempDir()}))
	must(err)
	w := New(store)
	look := func(interest Interest) Snapshot {
		t.Helper()
		seen, err := w.Look(interest)
		must(err)
		w.allDue = time.Now().Add(time.Hour)
		return seen
	}
	if seen := look(Interest{}); seen.Revision != 1 || len(seen.Spaces) != 0 {
		t.Fatalf("a store that is not there yet: %+v", seen)
	}
	const count = 2*perLook + 1
	for i := range count {
		_, err := lifecycle.Create(store, fmt.Sprintf("s%02d", i), space.Layered, "/bin/sh")
		must(err)
	}
	all := look(Interest{})
	if again := look(Interest{All: true}); len(all.Spaces) != count || again.Revision != all.Revision {
		t.Fatalf("%d spaces at revision %d, then %d", len(all.Spaces), all.Revision, again.Revision)
	}

	must(os.Remove(store.At("s00").Root + "/.quarters.json"))
	must(os.Remove(store.At("s01").Root + "/.quarters.json"))
	if look(Interest{Shown: []string{"s00"}}).Spaces[0].Damage == nil {
		t.Error("one look missed the damage to a space on screen")
	}
	look(Interest{})
	if look(Interest{}).Spaces[1].Damage == nil || all.Spaces[1].Damage != nil {
		t.Error("a whole turn missed the damage to a space, or an old snapshot changed")
	}
	must(lifecycle.Remove(store, "s02"))
	if _, there := look(Interest{}).Find("s02"); there {
		t.Error("a removed space is still there")
	}
}

func TestWritesAreNoticedWithNoTimer(t *testing.T) {
	s := Space{Listed: space.Listed{Space: space.Space{Root: t.TempDir()}}}
	s.Review = &review.Review{Changes: []change.Row{{Path: "~/.tree", Action: change.Added}}}
	write := func(rel string) {
		t.Helper()
		path := filepath.Join(s.Home(), rel)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(rel), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for _, rel := range []string{".config/tool/a", ".cache/tool/a", ".tree/lib/a"} {
		write(rel)
	}
	for rel, want := range map[string]bool{
		".config/tool/a": true, ".config/tool/new": true, ".cache/tool/new": false, ".tree/lib/new": false,
	} {
		w := watchWrites(s)
		for ; w.trace.young; w = watchWrites(s) {
			time.Sleep(clockGrain)
		}
		write(rel)
		if w.happened() != want {
			t.Errorf("a write to %s: noticed %v, want %v", rel, !want, want)
		}
	}
}
