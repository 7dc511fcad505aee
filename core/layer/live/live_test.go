package live_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/layertest"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/layer/live"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/core/space/holders"
	"example.com/quarters/core/space/spacetest"
	"example.com/quarters/platform/disk"
)

type files = spacetest.Files

var users = &live.Version{Mode: 0o600, Data: []byte("the user's")}

// round runs edits in a layer that holds those files in ~/d, and returns what it holds then, and the paths that were left.
func round(t *testing.T, before files, edit func(e *live.Editor, dir string)) (after files, left []string) {
	f := layertest.New(t, settings.Links, nil)
	dir := f.Space.Home() + "/d"
	spacetest.Write(t, dir, before)
	f.With(func(l *layer.Layer) {
		got, err := l.Editing(func(e *live.Editor) error { edit(e, dir); return nil })
		spacetest.Must(t, err)
		left = slices.Sorted(maps.Keys(got))
	})
	if litter, _ := filepath.Glob(f.Space.Home() + "/" + ledger.EditPrefix + "*"); len(litter) > 0 {
		t.Errorf("%s is left over", litter)
	}
	return spacetest.Read(t, dir), left
}

func set(t *testing.T, e *live.Editor, name string, v *live.Version) {
	t.Helper()
	spacetest.Must(t, e.Set("d/"+name, v, scan.Stored(e.Ledger, "d/"+name)))
}

func want(t *testing.T, got files, left []string, wanted files, wantLeft ...string) {
	t.Helper()
	if !maps.Equal(got, wanted) || !slices.Equal(left, wantLeft) {
		t.Errorf("got %q and left %q; want %q and %q", got, left, wanted, wantLeft)
	}
}

func TestAnyKindOfEntryTakesThePlaceOfAnyOther(t *testing.T) {
	got, left := round(t, files{"file": "run", "gone": "run", "to-dir": "run", "to-link": "run", "to-file/a": "run"}, func(e *live.Editor, _ string) {
		set(t, e, "file", users)
		set(t, e, "gone", nil)
		set(t, e, "to-dir", &live.Version{Mode: fs.ModeDir | 0o500})
		set(t, e, "to-dir/new", users)
		set(t, e, "to-link", &live.Version{Mode: fs.ModeSymlink, Data: []byte("file")})
		set(t, e, "to-file", users)
		set(t, e, "to-file/a", nil)
	})
	want(t, got, left, files{"file": "the user's", "to-dir/new": "the user's", "to-link": "-> file", "to-file": "the user's"})
}

func TestWhatAProgramGotToFirstIsLeft(t *testing.T) {
	got, left := round(t, files{"changed": "run", "dir/": "", "link": "-> dir"}, func(e *live.Editor, dir string) {
		seen := scan.Stored(e.Ledger, "d/changed")
		spacetest.Write(t, dir, files{"changed": "run again", "made": "run"})
		spacetest.Must(t, e.Set("d/changed", users, seen))
		spacetest.Must(t, e.Set("d/made", users, nil))
		spacetest.Must(t, e.Set("d/link/through", users, nil))
		set(t, e, "dir", nil)
		spacetest.Write(t, dir, files{"dir/late": "run"})
	})
	want(t, got, left, files{"changed": "run again", "made": "run", "dir/late": "run", "link": "-> dir"}, "d/changed", "d/dir", "d/link/through", "d/made")
}

// writeLate replaces a file, and then writes to it through a descriptor that was open before.
func writeLate(t *testing.T, e *live.Editor, dir, name string, v *live.Version) {
	file, err := os.OpenFile(dir+"/"+name, os.O_WRONLY|os.O_APPEND, 0)
	spacetest.Must(t, err)
	set(t, e, name, v)
	_, err = file.WriteString(", late")
	spacetest.Must(t, errors.Join(err, file.Close()))
}

func TestAWriteToAFileThatHasMadeWayIsKept(t *testing.T) {
	got, left := round(t, files{"replaced": "run", "removed": "run"}, func(e *live.Editor, dir string) {
		writeLate(t, e, dir, "replaced", users)
		writeLate(t, e, dir, "removed", nil)
	})
	want(t, got, left, files{"replaced": "run, late", "removed": "run, late"}, "d/removed", "d/replaced")
}

func TestWritesToBothVersionsAreKept(t *testing.T) {
	got, left := round(t, files{"a": "run"}, func(e *live.Editor, dir string) {
		writeLate(t, e, dir, "a", users)
		spacetest.Write(t, dir, files{"a": "another program's"})
	})
	beside := slices.Max(slices.Collect(maps.Keys(got)))
	if !strings.HasPrefix(beside, "a.quarters-conflict-") {
		t.Fatalf("got %q", got)
	}
	want(t, got, left, files{"a": "another program's", beside: "run, late"}, "d/a")
}

func TestAFileThatIsOpenForWritingGoesBack(t *testing.T) {
	got, left := round(t, files{"a": "run"}, func(e *live.Editor, dir string) {
		held := scan.Stored(e.Ledger, "d/a")
		e.Uses = func() map[string]holders.Use {
			uses := map[string]holders.Use{}
			for rel := range spacetest.Read(t, filepath.Dir(dir)) {
				info, _ := disk.Lookup(e.Ledger.Path(rel))
				uses[rel] = holders.Use{Writing: os.SameFile(info, held)}
			}
			return uses
		}
		set(t, e, "a", users)
	})
	want(t, got, left, files{"a": "run"}, "d/a")
}
