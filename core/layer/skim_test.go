package layer

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/spacetest"
)

// gist is all that a launch takes from a scan: how many files wait, and those that need a look.
func gist(found *scan.Result) string {
	files, notable := 0, slices.Concat(found.Private, found.Redundant, slices.Sorted(maps.Keys(found.Dirs)))
	for _, e := range found.Entries {
		files += e.Unlisted
		if !e.StoredDir() {
			files++
		}
		if filepath.Base(e.Rel) == ".git" || e.Traits.Has(assets.Hidden) || e.Traits.Has(assets.Agent) || e.Real != nil || e.Base != nil {
			notable = append(notable, e.Rel)
		}
	}
	return fmt.Sprint(files, notable, found.LeadsTo)
}

func TestASkimMissesNothingThatALaunchNeeds(t *testing.T) {
	dirs := []string{"new", "new/a", "new/a/b", "new/c", ".local/share/tool", ".local/share/keyrings", ".local/share/opencode", ".cache/tool"}
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			account, random := spacetest.New(t, nil), rand.New(rand.NewPCG(seed, 0))
			l, err := Open(account.Store, account.Create(t, "s", space.Layered, nil))
			spacetest.Must(t, err)
			defer l.Close()
			passedOver := false
			for round := range 25 {
				spacetest.Must(t, l.Refresh(Choice{Backend: settings.Overlay}, settings.Settings{}, nil, nil))
				spacetest.Must(t, os.WriteFile(l.Ledger.RunsDir()+"/1", nil, 0o600))
				rel := dirs[random.IntN(len(dirs))]
				dir := l.Ledger.Path(rel)
				spacetest.Must(t, os.MkdirAll(dir, 0o700))
				switch name := fmt.Sprintf("%s/%d", dir, round); random.IntN(9) {
				case 0:
					err = os.RemoveAll(dir)
				case 1:
					err = os.WriteFile(dir+"/.git", nil, 0o600)
				case 2:
					err = os.Symlink(l.Ledger.Survey().Real(".cache/tool/x"), name)
				case 3:
					err = os.MkdirAll(l.Ledger.Survey().Real(filepath.Dir(rel)), 0o700) // by the user
				default:
					for i := range 35 {
						spacetest.Must(t, os.WriteFile(fmt.Sprint(name, "-", i), nil, 0o600))
					}
				}
				spacetest.Must(t, err)
				time.Sleep(time.Duration(random.IntN(2)) * 25 * time.Millisecond) // only times that are at rest are relied on
				l.Ledger.Resurvey()
				skimmed, err := l.Skim()
				spacetest.Must(t, err)
				full, err := l.Scan()
				spacetest.Must(t, err)
				if gist(skimmed) != gist(full) {
					t.Fatalf("round %d: a skim found %s, and a scan %s", round, gist(skimmed), gist(full))
				}
				passedOver = passedOver || len(skimmed.Entries) < len(full.Entries)
				spacetest.Must(t, skimmed.RecordBases())
				spacetest.Must(t, os.Remove(l.Ledger.RunsDir()+"/1"))
			}
			if !passedOver {
				t.Error("no skim passed over anything")
			}
		})
	}
}
