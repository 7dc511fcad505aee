package review

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// bystanders are the user's files that no run touched. The layer only links to their directory.
var bystanders = []string{"Documents/letter", "Documents/deep/letter", ".ssh/id", "mine"}

func refresh(store space.Store, sp space.Space) error {
	l, err := layer.Open(store, sp)
	if err != nil {
		return err
	}
	defer l.Close()
	return l.Refresh(layer.Choice{Backend: settings.Links}, settings.Settings{}, nil, nil)
}

// applied makes a home, and a links layer from which one change was applied and in which another waits.
func applied(t testing.TB) (home string, store space.Store, sp space.Space) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for _, name := range append([]string{".zshrc"}, bystanders...) {
		must(t, os.MkdirAll(filepath.Dir(home+"/"+name), 0o700))
		must(t, os.WriteFile(home+"/"+name, []byte(name), 0o600))
	}
	store = space.Store{Root: home + "/.quarters", Host: hostenv.Host{Env: hostenv.Env{"HOME": home, "XDG_RUNTIME_DIR": t.TempDir()}}}
	sp, err = store.Create(space.NewManifest("agent", space.Layered, "/bin/sh"), func(_, _ space.Space) error { return nil })
	must(t, err)
	must(t, refresh(store, sp))
	for _, name := range []string{".zshrc", "new"} {
		must(t, os.WriteFile(sp.Home()+"/"+name, []byte("run"), 0o600))
	}
	_, err = Apply(t.Context(), store, sp, Selection{Paths: []string{".zshrc"}}, nil)
	must(t, err)
	return home, store, sp
}

// damage replaces some text in one of a space's files, as a person would who also drops its checksum.
type damage struct {
	from, to string
	// Each command that then fails, with its reason. Undo has done its work unless it is among them.
	failures map[string]string
}

func fail(reason string, commands ...string) map[string]string {
	failures := map[string]string{}
	for _, command := range commands {
		failures[command] = reason
	}
	return failures
}

var damages = map[string][]damage{
	"/layer/state.json": {
		{`"records"`, `"void":["Documents/letter","Documents"],"records"`, nil},
		{`"records"`, `"void":["x"],"deleted":["Documents/deep/letter"],"records"`, nil},
		{`"records"`, `"void":["../../../../mine"],"records"`, fail("it names a path outside the layer", "open", "undo", "discard", "refresh")},
		{`"place":"mine"`, `"place":"Documents/letter"`, nil},
		{`"pointer":true`, `"pointer":false`, nil},
		{`"links"`, `"overlay"`, nil},
	},
	"/home-kept/1/steps.json": {
		{`"path":"~/.zshrc"`, `"path":"~/mine"`, fail("you have changed ~/mine since the apply", "undo")},
		{`"taken":".zshrc"`, `"taken":"Documents/letter"`, nil},
		{`"taken":".zshrc"`, `"taken":"."`, fail("it has a step that makes no sense", "undo")},
		{`"from"`, `"form"`, fail("it has a step that makes no sense", "undo")},
		{`"to"`, `"ot"`, fail("you have changed ~/.zshrc since the apply", "undo")},
	},
	"/home-kept/1/record.json": {
		{`"modified"`, `7`, fail("record.json is damaged", "log", "undo")},
		{`"version":1`, `"version":2`, fail("from a newer Quarters", "log", "undo")},
	},
}

var (
	checksum  = regexp.MustCompile(`,"crc32":"\w+"`)
	elsewhere = regexp.MustCompile(`(?i)"(home|path|staged)"\s*:\s*"[/\\]`)
)

// aftermath is what the commands made of a damaged file.
type aftermath struct {
	damaged bool // the text to replace was there
	errors  map[string]error
	zshrc   string
}

// inflict does the damage and runs what reads the file. Whatever they make of it, no bystander may suffer.
func inflict(t *testing.T, file, from, to string) aftermath {
	home, store, sp := applied(t)
	data, err := os.ReadFile(sp.Root + file)
	must(t, err)
	whole := strings.ReplaceAll(checksum.ReplaceAllString(string(data), ""), home, "~")
	text := strings.Replace(whole, from, to, 1)
	if elsewhere.MatchString(text) || strings.Contains(text, "~/..") {
		t.Skip("it names a path outside the test's home")
	}
	must(t, os.WriteFile(sp.Root+file, []byte(strings.ReplaceAll(text, "~", home)), 0o600))

	errs := map[string]error{}
	_, errs["open"] = Open(store, sp)
	_, errs["log"] = Log(sp)
	_, errs["undo"] = Undo(t.Context(), store, sp, nil)
	_, errs["discard"] = Discard(store, sp, Selection{All: true})
	errs["refresh"] = refresh(store, sp)
	for _, name := range bystanders {
		if got, err := os.ReadFile(home + "/" + name); string(got) != name {
			t.Errorf("%s holds %q: %v", name, got, err)
		}
	}
	zshrc, _ := os.ReadFile(home + "/.zshrc")
	must(t, disk.RemoveTree(store.Root))
	return aftermath{text != whole, errs, string(zshrc)}
}

func TestDamageIsRefusedOrHarmless(t *testing.T) {
	for file, list := range damages {
		for _, d := range list {
			t.Run(d.to, func(t *testing.T) {
				got := inflict(t, file, d.from, d.to)
				if !got.damaged {
					t.Fatalf("%s does not hold %s", file, d.from)
				}
				for command, err := range got.errors {
					if reason, fails := d.failures[command]; fails != (err != nil) || (fails && !strings.Contains(err.Error(), reason)) {
						t.Errorf("%s gave %v, want %q", command, err, reason)
					}
				}
				want := ".zshrc"
				if d.failures["undo"] != "" {
					want = "run"
				}
				if got.zshrc != want {
					t.Errorf("~/.zshrc holds %q, want %q", got.zshrc, want)
				}
			})
		}
	}
}

func fuzzFile(f *testing.F, file string) {
	for _, d := range damages[file] {
		f.Add(d.from, d.to)
	}
	f.Fuzz(func(t *testing.T, from, to string) { inflict(t, file, from, to) })
}

func FuzzLayerState(f *testing.F) { fuzzFile(f, "/layer/state.json") }

func FuzzApplyHistory(f *testing.F) { fuzzFile(f, "/home-kept/1/steps.json") }

func FuzzApplyRecord(f *testing.F) { fuzzFile(f, "/home-kept/1/record.json") }
