package project_test

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/layer/layertest"
	"example.com/quarters/core/space/spacetest"
	"example.com/quarters/platform/disk"
)

// damage makes random changes to a few paths, so that they meet. It writes through no link, as each leads nowhere.
func damage(random *rand.Rand, root string) {
	anyPath := func() string {
		path := root
		for range 1 + random.IntN(3) {
			path += "/" + []string{"a", "a b", "é\n", ".git"}[random.IntN(4)]
		}
		return path
	}
	// A change that its path rules out is just not made.
	for range 25 {
		path := anyPath()
		_ = os.MkdirAll(filepath.Dir(path), 0o755)
		switch random.IntN(8) {
		case 0:
			_ = disk.RemoveTree(path)
		case 1:
			_ = disk.RemoveTree(path)
			_ = os.Symlink(fmt.Sprint("nowhere/", random.IntN(3)), path)
		case 2:
			_ = os.Chmod(path, []fs.FileMode{0o700, 0o755, 0o555}[random.IntN(3)])
		case 3:
			_ = os.Rename(anyPath(), path)
		case 4:
			_ = os.Link(anyPath(), path)
		case 5:
			_ = disk.RemoveTree(path)
			fallthrough
		default:
			_ = os.WriteFile(path, fmt.Append(nil, random.IntN(10)), 0o644)
		}
	}
}

// withModes reads a tree's contents, links and modes.
func withModes(t *testing.T, root string) files {
	found := spacetest.Read(t, root)
	spacetest.Must(t, filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			found["mode of "+path[len(root):]] = info.Mode().String()
		}
		return err
	}))
	return found
}

func TestARestoreGivesTheSavedTreeAndAnUndoGivesTheDamageBack(t *testing.T) {
	seeds := uint64(60)
	if testing.Short() {
		seeds = 8
	}
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			f := layertest.New(t, settings.Links, files{"app/": ""})
			random, root := rand.New(rand.NewPCG(seed, 0)), f.Home+"/app"
			want := func(after string, tree files) {
				t.Helper()
				if got := withModes(t, root); !maps.Equal(got, tree) {
					t.Fatalf("after %s the project holds\n%q, want\n%q", after, got, tree)
				}
			}
			damage(random, root)
			saved, first := withModes(t, root), f.Begin()
			damage(random, root)
			damaged := withModes(t, root)
			f.End(first)
			want("the run", damaged)

			mustRestore(t, f)
			want("the restore", saved)
			wantRows(t, f)
			spacetest.Must(t, undo(t, f))
			want("the undo", damaged)
		})
	}
}
