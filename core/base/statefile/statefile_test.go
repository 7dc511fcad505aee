package statefile_test

import (
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/space/spacetest"
)

type sealed struct {
	statefile.Sealed
	Paths []statefile.Name `json:"paths"`
}

func TestWhatIsRefused(t *testing.T) {
	for _, c := range []struct {
		text   string
		kind   fault.Kind
		reason string
	}{
		{``, fault.CorruptState, "unexpected end"},
		{`null`, fault.CorruptState, "no format version"},
		{`{"paths":["a"]}`, fault.CorruptState, "no format version"},
		{`{"version":1,"paths":7}`, fault.CorruptState, "cannot unmarshal"},
		{`{"version":1,"paths":["\"open"]}`, fault.CorruptState, "invalid syntax"},
		{`{"version":1,"paths":["a"],"crc32":"00000000"}`, fault.CorruptState, "does not match its checksum"},
		{`{"paths":7,"version":2}`, fault.Unsupported, "format version 2, from a newer Quarters"},
	} {
		spacetest.WantFault(t, statefile.Parse("state.json", []byte(c.text), 1, &sealed{}), c.kind, c.reason)
	}
}

func TestStoredAndHandMendedFilesOpen(t *testing.T) {
	const stored = `{"version":1,"paths":["a","\"\\xff\""],"crc32":"1723d4d4"}`
	for _, text := range []string{stored, stored + "\r\n", `{"version": 1, "paths": ["a", "\"\\xff\""]}`} {
		var got sealed
		if err := statefile.Parse("state.json", []byte(text), 1, &got); err != nil || !slices.Equal(got.Paths, []statefile.Name{"a", "\xff"}) {
			t.Errorf("%s reads as %q, %v", text, got.Paths, err)
		}
	}
	if found, err := statefile.Load(t.TempDir()+"/absent", 1, &sealed{}); found || err != nil {
		t.Errorf("a missing file gives %t, %v", found, err)
	}
}

func TestAnyNamesComeBackAndNoFlippedBitChangesThem(t *testing.T) {
	path, random := t.TempDir()+"/state.json", rand.New(rand.NewPCG(2, 3))
	pieces := []string{"a", "/", `"`, `\`, "\xff", "\xc3", "é", "\n", "\x00", "<", "\u2028", "\ufffd", `,"crc32":`}
	for range 20 {
		names := make([]statefile.Name, 4)
		for i := range 16 {
			names[i%4] += statefile.Name(pieces[random.IntN(len(pieces))])
		}
		spacetest.Must(t, statefile.Save(path, 1, &sealed{Paths: names}))
		var got sealed
		if _, err := statefile.Load(path, 1, &got); err != nil || !slices.Equal(got.Paths, names) {
			t.Fatalf("%q came back as %q, %v", names, got.Paths, err)
		}
		data, err := os.ReadFile(path)
		spacetest.Must(t, err)
		for bit := range 8 * len(data) {
			flipped, got := slices.Clone(data), sealed{}
			flipped[bit/8] ^= 1 << (bit % 8)
			if statefile.Parse(path, flipped, 1, &got) == nil && !slices.Equal(got.Paths, names) {
				t.Fatalf("%s was accepted in place of %s", flipped, data)
			}
		}
	}
}

func TestOnlyCleanNamesBelowSomethingAreSound(t *testing.T) {
	for name, want := range map[statefile.Name][2]bool{ // relative, and absolute
		"a": {true, false}, "a/..b": {true, false}, "/a/b": {false, true},
		"": {}, ".": {}, "..": {}, "../a": {}, "a/../b": {}, "a/": {}, "a//b": {}, "/": {}, "/..": {}, "/a/.": {},
	} {
		if got := [2]bool{name.IsRelative(), name.IsAbs()}; got != want {
			t.Errorf("%q: got %v, want %v", name, got, want)
		}
	}
}

func TestAListIsWrittenJustAsSaveWouldWriteIt(t *testing.T) {
	for _, paths := range [][]statefile.Name{{}, {"a"}, slices.Repeat([]statefile.Name{"<a>", "\xff"}, 50_000)} {
		dir := t.TempDir()
		spacetest.Must(t, statefile.Save(dir+"/saved", 1, &sealed{Paths: paths}))
		spacetest.Must(t, statefile.WriteList(dir+"/listed", 1, "paths", slices.Values(paths)))
		saved, _ := os.ReadFile(dir + "/saved")
		if listed, err := os.ReadFile(dir + "/listed"); err != nil || !slices.Equal(listed, saved) {
			t.Errorf("wrote %.80s, %v; want %.80s", listed, err, saved)
		}
	}
}
