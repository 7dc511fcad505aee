package saved

import (
	"errors"
	"os"
	"slices"
	"testing"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/relocate"
)

type note struct {
	statefile.Header
	Origin relocate.Origin `json:"origin"`
}

func notes(t *testing.T, records map[string]note) Copies {
	c := Copies{Dir: t.TempDir(), Kind: "note", Version: 1, Remedy: "remove", Taken: func(other string) error {
		return fault.New(fault.AlreadyExists, "%s", other)
	}}
	for name, record := range records {
		staged := c.Dir + "/.staged"
		if err := errors.Join(os.Mkdir(staged, 0o700), c.Describe(staged, record), c.Publish(staged, name)); err != nil {
			t.Fatal(err)
		}
	}
	return c
}

func TestOnlyDirectoriesWithValidNamesAreListed(t *testing.T) {
	c := notes(t, map[string]note{"b": {}, "a": {}, ".objects": {}})
	if err := os.WriteFile(c.Path("stray"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if got, err := List(c, func(name string) string { return name }); err != nil || !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestNamesAreTakenInAnyCase(t *testing.T) {
	c := notes(t, map[string]note{"Work": {}})
	if err := c.CheckFree("wORK"); err == nil || err.Error() != "Work" {
		t.Errorf("another case: %v", err)
	}
	if err := c.CheckFree("../up"); !fault.Is(err, fault.InvalidInput) {
		t.Errorf("a path: %v", err)
	}
	for range 3 {
		if err := os.Mkdir(c.Path(c.FreshName("pre-")), 0o700); err != nil {
			t.Errorf("a fresh name: %v", err)
		}
	}
}

func TestANewerCopyIsNeitherDamagedNorRemoved(t *testing.T) {
	first := statefile.Header{Version: 1}
	c := notes(t, map[string]note{"whole": {first, "/store/spaces/from"}, "cut": {first, ""}, "newer": {statefile.Header{Version: 2}, "/store/spaces/from"}})
	load := func(name string) error {
		var n note
		return c.Load(name, &n, &n.Origin)
	}
	if load("whole") != nil || !fault.Is(load("cut"), fault.CorruptState) || !fault.Is(load("none"), fault.CorruptState) {
		t.Errorf("whole: %v; cut: %v; with no record: %v", load("whole"), load("cut"), load("none"))
	}
	err := c.Remove(space.Store{Root: t.TempDir()}, "newer", load("newer"), func() { t.Error("the removal began") })
	if !fault.Is(err, fault.Unsupported) {
		t.Errorf("the removal ended with %v", err)
	}
}
