package pool

import (
	"bytes"
	"path/filepath"
	"testing"

	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
)

func encodePage(records []record) []byte {
	page := &coder{}
	for i := range records {
		page.record(&records[i])
	}
	return page.data
}

func FuzzIndex(f *testing.F) {
	entry := func(path string, mode disk.Mode) tree.Entry {
		return tree.Entry{Path: path, Status: disk.Status{Mode: mode}}
	}
	root, file, twin, link := entry(".", disk.Directory), entry("a\xff", disk.Regular), entry("b", disk.Regular), entry("c", disk.Symlink)
	file.Size, file.Attributes, twin.SameAs, link.Target = 9000, disk.Attributes{"user.a": {0}}, file.Path, ".."
	f.Add(encodePage([]record{{Entry: &root}, {Entry: &file, sparse: &[]disk.Extent{{Offset: 4096, Length: 9}}}, {Entry: &twin}, {Entry: &link}}))
	f.Fuzz(func(t *testing.T, page []byte) {
		records, err := decodePage(page)
		if err != nil {
			return
		}
		again, err := decodePage(encodePage(records))
		if err != nil || !bytes.Equal(encodePage(again), encodePage(records)) {
			t.Fatalf("the page changes when it is written again: %v", err)
		}
		accepted, _ := Index{}.treeOf(records)
		for _, e := range accepted.Entries {
			if !filepath.IsLocal(e.Path) || (e.SameAs != "" && !filepath.IsLocal(e.SameAs)) {
				t.Fatalf("%q (%q) is accepted", e.Path, e.SameAs)
			}
		}
	})
}
