package ledger

import (
	"io/fs"

	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// Listings lets a walk that must go in order read its next directories at once.
type Listings map[string]listing

type listing struct {
	entries []fs.FileInfo
	err     error
}

// Take lists a directory, and reads ahead in the subdirectories that the walk will enter.
func (ahead Listings) Take(dir string, enters func(name string) bool) ([]fs.FileInfo, error) {
	got, read := ahead[dir]
	delete(ahead, dir)
	if !read {
		got = list(dir)
	}
	var next []string
	for _, entry := range got.entries {
		if entry.IsDir() && enters(entry.Name()) {
			next = append(next, dir+"/"+entry.Name())
		}
	}
	for i, each := range work.Map(next, list) {
		ahead[next[i]] = each
	}
	return got.entries, got.err
}

func list(dir string) (l listing) {
	l.entries, l.err = disk.Stats(dir)
	return l
}
