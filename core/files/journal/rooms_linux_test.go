package journal

import (
	"os"
	"testing"

	"example.com/quarters/core/base/statefile"
)

func TestWhatCannotBeStagedInTheStoreCannotBeListed(t *testing.T) {
	home := t.TempDir()
	store, err := os.MkdirTemp("/dev/shm", "store-")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(store)) })
	_, err = Run(t.Context(), store+"/journal.json", Plan{
		Steps: []Step{{Path: statefile.Name(home + "/rc"), To: &Node{Mode: 0o644}}},
		Write: func(_ int, path string) error { return os.WriteFile(path, []byte("secret"), 0o600) },
		Prepared: func() error {
			entries, err := os.ReadDir(home)
			for _, entry := range entries {
				if info, _ := entry.Info(); !info.IsDir() || info.Mode().Perm() != unlistable {
					t.Errorf("the home holds %s, with mode %v", entry.Name(), info.Mode())
				}
			}
			return err
		},
	})
	must(t, err)
	if entries, _ := os.ReadDir(home); len(entries) != 1 || entries[0].Name() != "rc" {
		t.Errorf("the home holds %v", entries)
	}
}
