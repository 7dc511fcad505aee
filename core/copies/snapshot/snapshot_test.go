package snapshot

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/spacetest"
)

var must = spacetest.Must

func TestASnapshotStoresOnlyWhatChanged(t *testing.T) {
	t.Parallel()
	store, err := space.Locate(t.TempDir()+"/store", hostenv.From(nil))
	must(t, err)
	sp, err := lifecycle.Create(store, "a", space.Clean, "")
	must(t, err)
	for i := range 3000 {
		must(t, os.WriteFile(fmt.Sprint(sp.Home(), "/", i), nil, 0o600))
	}
	take := func(label string) (stored int) {
		_, _, err := Create(t.Context(), store, "a", label, nil, nil)
		must(t, err)
		must(t, filepath.WalkDir(sp.SnapshotsDir()+poolName, func(_ string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				stored++
			}
			return err
		}))
		return stored
	}
	first := take("first")
	if again := take("again"); again != first {
		t.Errorf("an unchanged home added %d objects", again-first)
	}
	must(t, os.WriteFile(sp.Home()+"/1500", []byte("new"), 0o600))
	if added := take("changed") - first; added != 3 {
		t.Errorf("one change added %d objects, want the contents, a page and the list of pages", added)
	}

	// What a killed removal leaves, the next snapshot clears.
	must(t, os.WriteFile(sp.SnapshotsDir()+untidyName, nil, 0o600))
	must(t, os.RemoveAll(snapshotsOf(sp).Path("changed")))
	must(t, os.WriteFile(sp.Home()+"/1500", nil, 0o600))
	if added := take("later") - first; added != 2 {
		t.Errorf("%d objects were added, want a page and the list of pages", added)
	}
}
