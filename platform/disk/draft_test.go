package disk

import (
	"errors"
	"io/fs"
	"os"
	"testing"
)

func TestANamedDraftClearsOnlyAbandonedOnes(t *testing.T) {
	dir := t.TempDir()
	var drafts [3]*Draft
	for i := range drafts {
		draft, err := newNamedDraft(dir + "/file")
		if err != nil {
			t.Fatal(err)
		}
		drafts[i] = draft
		if i == 0 {
			draft.File.Close() // as a kill would
		}
	}
	if err := drafts[1].Publish(); err != nil {
		t.Fatal(err)
	}
	if err := drafts[2].Publish(); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a second draft gave %v", err)
	}
	err := errors.Join(drafts[1].Close(), drafts[2].Close())
	if entries, _ := os.ReadDir(dir); err != nil || len(entries) != 1 || entries[0].Name() != "file" {
		t.Errorf("the directory holds %v: %v", entries, err)
	}
}
