package space_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/spacetest"
)

func TestWhereTheStoreIs(t *testing.T) {
	a := spacetest.New(t, spacetest.Files{"real/": "", "link": "-> real"})
	for _, c := range []struct{ flag, variable, want string }{
		{"", "", "/.quarters"},
		{"", a.Home + "/named", "/named"},
		{a.Home + "/flag", a.Home + "/named", "/flag"},
		{a.Home + "/link/store", "", "/real/store"},
	} {
		store, err := space.Locate(c.flag, hostenv.From([]string{"HOME=" + a.Home, "QUARTERS_ROOT=" + c.variable}))
		if err != nil || store.Root != a.Home+c.want {
			t.Errorf("%+v: got %s, %v", c, store.Root, err)
		}
	}
	spacetest.WantTree(t, a.Home, spacetest.Files{"real/": "", "link": "-> real"})
}

func TestStoresThatAreRefused(t *testing.T) {
	a := spacetest.New(t, spacetest.Files{"file": "", "public/notes": "", "empty/": ""})
	spacetest.Must(t, errors.Join(os.Chmod(a.Home+"/public", 0o755), os.Chmod(a.Home+"/empty", 0o755)))
	for _, c := range []struct {
		root   string
		env    []string
		kind   fault.Kind
		reason string
	}{
		{"", nil, fault.InvalidInput, "HOME is not set"},
		{"", []string{"HOME=relative"}, fault.InvalidInput, "HOME is not set"},
		{a.Home + "/file", nil, fault.CorruptState, "it is a link or a file"},
		{a.Home + "/public", nil, fault.CorruptState, "its mode is 0755"},
		{a.Store.Root, []string{"QUARTERS_SPACE=agent", "QUARTERS_SPACE_VIEW=layer"}, fault.Unsupported, "out of reach"},
	} {
		_, err := space.Locate(c.root, hostenv.From(c.env))
		spacetest.WantFault(t, err, c.kind, c.reason)
	}

	// An empty directory has nothing to expose, and becomes private at first use.
	var err error
	a.Store, err = space.Locate(a.Home+"/empty", a.Store.Host)
	spacetest.Must(t, err)
	a.Create(t, "work", space.Clean, nil)
	if info, err := os.Stat(a.Store.Root); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the store is %v, %v", info, err)
	}
}

func TestADamagedSpaceSaysWhyAndHidesNoOther(t *testing.T) {
	manifest := func(text string) func(space.Space) error {
		return func(sp space.Space) error { return os.WriteFile(sp.Root+"/.quarters.json", []byte(text), 0o600) }
	}
	cases := map[string]struct {
		damage func(space.Space) error
		kind   fault.Kind
		reason string
	}{
		"cut":      {manifest(`{"schema_version":1,`), fault.CorruptState, "not valid JSON"},
		"blank":    {manifest(`{}`), fault.CorruptState, "no schema version"},
		"newer":    {manifest(`{"schema_version":2,"name":[]}`), fault.Unsupported, "from a newer Quarters"},
		"copied":   {manifest(`{"schema_version":1,"name":"good","default_shell":"sh"}`), fault.CorruptState, `names it "good"`},
		"vm":       {manifest(`{"schema_version":1,"name":"vm","kind":"vm"}`), fault.CorruptState, `unknown kind "vm"`},
		"huge":     {manifest(strings.Repeat(" ", 1<<20+1)), fault.ResourceLimit, "larger than 1 MiB"},
		"public":   {func(sp space.Space) error { return os.Chmod(sp.Root, 0o750) }, fault.CorruptState, "its mode is 0750"},
		"homeless": {func(sp space.Space) error { return os.Remove(sp.Home()) }, fault.CorruptState, "home: no such file"},
		"linked": {func(sp space.Space) error {
			return errors.Join(os.Remove(sp.Home()), os.Symlink("../good/home", sp.Home()))
		}, fault.CorruptState, "its home is a link"},
	}
	a := spacetest.New(t, nil)
	good := a.Create(t, "good", space.Layered, nil)
	for name, c := range cases {
		spacetest.Must(t, c.damage(a.Create(t, name, space.Clean, nil)))
	}
	spacetest.Write(t, a.Store.SpacesDir(), spacetest.Files{"stray": "", "not a name/": ""})

	listed, err := a.Store.List()
	if err != nil || len(listed) != len(cases)+1 {
		t.Fatalf("listed %v, %v", listed, err)
	}
	for _, l := range listed {
		opened, err := a.Store.Open(l.Name)
		if c, damaged := cases[l.Name]; damaged {
			spacetest.WantFault(t, err, c.kind, c.reason)
			spacetest.WantFault(t, l.Damage, c.kind, c.reason)
		} else if err != nil || l.Damage != nil || opened != good || l.Space != good {
			t.Errorf("listed %+v, opened %+v, %v", l, opened, err)
		}
	}
	for _, name := range []string{"stray", "GOOD", "absent"} {
		_, err := a.Store.Open(name)
		spacetest.WantFault(t, err, fault.NotFound, "there is no space named")
	}
	_, err = a.Store.Open("../spaces/good")
	spacetest.WantFault(t, err, fault.InvalidInput, "has a character other than")
}
