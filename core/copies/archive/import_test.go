package archive

import (
	"archive/tar"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"filippo.io/age"
	"github.com/klauspost/compress/zstd"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/spacetest"
	"example.com/quarters/platform/disk"
)

var must = spacetest.Must

func manifestOf(version int, entries, size int64) string {
	return fmt.Sprintf(`{"version":%d,"name":"a","origin":"/old/spaces/a","default_shell":"/no/such","credentials":true,"entries":%d,"bytes":%d}`, version, entries, size)
}

func add(t testing.TB, out *bytes.Buffer, h tar.Header, data string) {
	t.Helper()
	h.Size = int64(len(data))
	w := tar.NewWriter(out)
	must(t, w.WriteHeader(&h))
	_, err := w.Write([]byte(data))
	must(t, err)
	must(t, w.Flush())
}

// body is the members of an archive, up to its sum. Each file holds "data".
func body(t testing.TB, manifest string, entries ...tar.Header) []byte {
	t.Helper()
	var out bytes.Buffer
	if manifest == "" {
		manifest = manifestOf(1, int64(len(entries))+1, 0)
	}
	add(t, &out, tar.Header{Name: manifestName}, manifest)
	add(t, &out, tar.Header{Name: "home/", Typeflag: tar.TypeDir, Mode: 0o700}, "")
	for _, h := range entries {
		add(t, &out, h, map[byte]string{0: "data"}[h.Typeflag])
	}
	return out.Bytes()
}

func summed(t testing.TB, members []byte) []byte {
	t.Helper()
	out := bytes.NewBuffer(bytes.Clone(members))
	add(t, out, tar.Header{Name: sumName}, fmt.Sprintf("%x\n", sha256.Sum256(members)))
	return append(out.Bytes(), make([]byte, 2*blockSize)...)
}

func compressed(data []byte) []byte { return zstd.EncodeTo(nil, data) }

// importInto imports into a store in dir, and checks that a failure leaves nothing, and a success only a space.
func importInto(t testing.TB, dir string, data []byte, keys Keys) (sp space.Space, came Arrival, err error) {
	t.Helper()
	store, err := space.Locate(dir+"/store", hostenv.From([]string{"PATH=/usr/bin:/bin"}))
	must(t, err)
	in, err := Open(bytes.NewReader(data))
	if err == nil {
		sp, came, err = Import(context.Background(), store, in, ImportOptions{Keys: keys}, nil)
	}
	names, _ := store.Names()
	trash, _ := disk.List(store.TrashDir())
	beside, _ := disk.List(dir)
	if (err != nil && len(names) > 0) || len(trash) > 0 || len(beside) > 1 {
		t.Fatalf("after %v there are the spaces %v, the trash %v and the files %v", err, names, trash, beside)
	}
	return sp, came, err
}

func TestImportRefusesUnsafeEntries(t *testing.T) {
	t.Parallel()
	link := tar.Header{Name: "home/link", Typeflag: tar.TypeSymlink, Linkname: "../../../../.."}
	for want, archives := range map[string][][]tar.Header{
		"outside the home": {{{Name: "/absolute"}}, {{Name: "../up"}}, {{Name: ".quarters.json"}}, {{Name: settingsName}}, {{Name: "home/."}}},
		". or .. in it":    {{{Name: "home/../up"}}, {{Name: "home//twice"}}, {{Name: "home/" + strings.Repeat("n", 5000)}}},
		"through a link":   {{link, {Name: "home/link/file"}}},
		"comes twice":      {{link, {Name: "home/link"}}, {link, {Name: "home/link/", Typeflag: tar.TypeDir}}, {{Name: "home"}}},
		"in no directory":  {{{Name: "home/a/b"}}, {{Name: "home/a"}, {Name: "home/a/b"}}},
		"device":           {{{Name: "home/a", Typeflag: tar.TypeChar}}, {{Name: "home/a", Typeflag: tar.TypeBlock}}, {{Name: "home/a", Typeflag: tar.TypeFifo}}},
		"hard link": {
			{{Name: "home/a", Typeflag: tar.TypeLink, Linkname: "/absent"}}, {{Name: "home/a", Typeflag: tar.TypeLink, Linkname: "home/../.active"}},
			{link, {Name: "home/a", Typeflag: tar.TypeLink, Linkname: "home/link"}}, {link, {Name: "home/a", Typeflag: tar.TypeLink, Linkname: "home/link/file"}},
		},
	} {
		for _, entries := range archives {
			_, _, err := importInto(t, t.TempDir(), compressed(summed(t, body(t, "", entries...))), Keys{})
			if !fault.Is(err, fault.CorruptState) || !strings.Contains(err.Error(), want) {
				t.Errorf("%.40q: got %v, want %q", entries[len(entries)-1].Name, err, want)
			}
		}
	}
}

func TestImportKeepsToItsLimits(t *testing.T) {
	t.Parallel()
	var huge bytes.Buffer
	must(t, tar.NewWriter(&huge).WriteHeader(&tar.Header{Name: "home/huge", Size: 1 << 60}))
	for name, c := range map[string]struct {
		members []byte
		want    fault.Kind
	}{
		"newer":              {body(t, manifestOf(2, 1, 0)), fault.Unsupported},
		"too many entries":   {body(t, manifestOf(1, mostEntries+1, 0)), fault.ResourceLimit},
		"too many bytes":     {body(t, manifestOf(1, 1, 1<<60)), fault.ResourceLimit},
		"undeclared bytes":   {append(body(t, manifestOf(1, 2, 0)), huge.Bytes()...), fault.ResourceLimit},
		"undeclared entries": {body(t, manifestOf(1, 1, 0), tar.Header{Name: "home/a"}), fault.CorruptState},
		"large manifest":     {body(t, strings.Repeat(" ", 1<<20)+manifestOf(1, 1, 0)), fault.ResourceLimit},
	} {
		if _, _, err := importInto(t, t.TempDir(), compressed(summed(t, c.members)), Keys{}); !fault.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestImportRefusesCutOrAlteredData(t *testing.T) {
	t.Parallel()
	plain := summed(t, body(t, "", tar.Header{Name: "home/file"}))
	key, err := age.GenerateHybridIdentity()
	must(t, err)
	keys := Keys{Identities: []string{t.TempDir() + "/key"}}
	must(t, os.WriteFile(keys.Identities[0], []byte(key.String()+"\r\n"), 0o600))
	sealing, err := age.EncryptReader(bytes.NewReader(compressed(plain)), key.Recipient())
	must(t, err)
	sealed, err := io.ReadAll(sealing)
	must(t, err)
	bad := [][]byte{compressed(bytes.Replace(plain, []byte("data"), []byte("dada"), 1)), compressed(append(bytes.Clone(plain), 1))}
	for end := 0; end < len(plain); end += blockSize {
		bad = append(bad, compressed(plain[:end]))
	}
	for _, whole := range [][]byte{compressed(plain), sealed} {
		_, _, err := importInto(t, t.TempDir(), whole, keys)
		must(t, err)
		bad = append(bad, append(bytes.Clone(whole), "more"...))
		for at := len(whole) - 1; at > 8; at -= 11 {
			altered := bytes.Clone(whole)
			altered[at] ^= 0x11
			bad = append(bad, whole[:at], altered)
		}
	}
	dir := t.TempDir()
	for i, data := range bad {
		if _, _, err := importInto(t, dir, data, keys); !fault.Is(err, fault.CorruptState) && !fault.Is(err, fault.InvalidInput) {
			t.Fatalf("archive %d: got %v", i, err)
		}
	}
}

func TestImportDropsPrivileges(t *testing.T) {
	t.Parallel()
	capability := "\x01\x00\x00\x02\x00\x20" + strings.Repeat("\x00", 14)
	tool := tar.Header{Name: "home/tool", Mode: 0o6755, Uid: 4242, PAXRecords: map[string]string{attributePrefix + "security.capability": capability}}
	sp, came, err := importInto(t, t.TempDir(), compressed(summed(t, body(t, "", tool))), Keys{})
	must(t, err)
	info, err := os.Stat(sp.Home() + "/tool")
	must(t, err)
	attributes, err := disk.ReadAttributes(sp.Home() + "/tool")
	must(t, err)
	if info.Mode() != 0o755 || !disk.Mine(info) || attributes["security.capability"] != nil {
		t.Errorf("the file has the mode %v and the attributes %q", info.Mode(), attributes)
	}
	if len(came.LeftOut) != 1 || came.LeftOut[0] != (tree.Note{Path: "tool", Reason: SetID}) || sp.DefaultShell != "/bin/sh" {
		t.Errorf("got the notes %v and the shell %s", came.LeftOut, sp.DefaultShell)
	}
}

func TestACancelEndsAStalledImport(t *testing.T) {
	t.Parallel()
	store, err := space.Locate(t.TempDir()+"/store", hostenv.From(nil))
	must(t, err)
	stalled, never := io.Pipe()
	defer never.Close()
	in, err := Open(io.MultiReader(bytes.NewReader(compressed(body(t, manifestOf(1, 2, 0)))), stalled))
	must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	_, _, err = Import(ctx, store, in, ImportOptions{}, func(int64, int64) { cancel() })
	if trash, _ := disk.List(store.TrashDir()); !errors.Is(err, context.Canceled) || len(trash) > 0 {
		t.Errorf("got %v, and the trash %v", err, trash)
	}
}

func TestAMapOfHolesFitsAHeader(t *testing.T) {
	t.Parallel()
	var extents []disk.Extent
	for i := range int64(3 * mostExtents) {
		extents = append(extents, disk.Extent{Offset: 1<<50 + i<<21, Length: 1 << 20})
	}
	var out bytes.Buffer
	must(t, encode(&out, &tar.Header{Name: "home/a", Format: tar.FormatPAX, PAXRecords: map[string]string{}}, fewExtents(extents), 1<<51))
	h, err := tar.NewReader(&out).Next()
	must(t, err)
	got, err := extentsOf(h)
	must(t, err)
	if want := int64(1<<50 + (3*mostExtents-1)<<21 + 1<<20); h.Size != 1<<51 || got[mostExtents-1].End() != want {
		t.Errorf("the size is %d, and the data ends at %d, not %d", h.Size, got[mostExtents-1].End(), want)
	}
}

// The sum and the compression are added here, so that mutations reach the checks behind them.
func FuzzImport(f *testing.F) {
	f.Add(body(f, "",
		tar.Header{Name: "home/bin/", Typeflag: tar.TypeDir, Mode: 0o555},
		tar.Header{Name: "home/bin/a", Mode: 0o4755, PAXRecords: map[string]string{attributePrefix + "user.a": "b"}},
		tar.Header{Name: "home/b", Typeflag: tar.TypeLink, Linkname: "home/bin/a"},
		tar.Header{Name: "home/.ssh", Typeflag: tar.TypeSymlink, Linkname: "/old/spaces/a/home/bin"}))
	sparse := bytes.NewBuffer(body(f, manifestOf(1, 2, 0)))
	must(f, encode(sparse, &tar.Header{Name: "home/a", PAXRecords: map[string]string{}}, []disk.Extent{{Offset: 8192, Length: blockSize}}, 1<<20))
	f.Add(append(sparse.Bytes(), make([]byte, blockSize)...))
	f.Fuzz(func(t *testing.T, members []byte) {
		dir := t.TempDir()
		defer func() { must(t, disk.RemoveTree(dir+"/store")) }()
		if sp, _, err := importInto(t, dir, compressed(summed(t, members)), Keys{}); err == nil && !disk.IsDir(sp.Home()) {
			t.Error("the space has no home")
		}
	})
}
