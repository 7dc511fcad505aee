package e2e

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/quarters/platform/disk"
)

// HomeTree is each path of a home with its type, mode and contents.
type HomeTree map[string]string

// AddTree adds all at or below a path, but for the store.
func (w *World) AddTree(state HomeTree, top string) {
	root := filepath.Dir(w.Home)
	Must(w.T, filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		Must(w.T, err)
		if path == w.Home+"/.quarters" {
			return fs.SkipDir
		}
		info, err := entry.Info()
		Must(w.T, err)
		contents, _ := os.Readlink(path)
		if data, err := disk.Read(path, 1<<20); err == nil && contents == "" {
			contents = string(data)
		}
		state[strings.TrimPrefix(path, root)] = fmt.Sprintf("%v %q", info.Mode(), strings.ReplaceAll(contents, root, ""))
		return nil
	}))
}

// Differences is empty for equal trees.
func (want HomeTree) Differences(got HomeTree) string {
	all := maps.Clone(want)
	maps.Copy(all, got)
	var report strings.Builder
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if want[name] != got[name] {
			fmt.Fprintf(&report, "%q: want [%.200s], got [%.200s]\n", name, want[name], got[name])
		}
	}
	return report.String()
}

// SameTree ends the test if the trees differ.
func SameTree(t testing.TB, what string, want, got HomeTree) {
	t.Helper()
	if report := want.Differences(got); report != "" {
		t.Fatalf("%s:\n%s", what, report)
	}
}
