package trust

import (
	"os"
	"path/filepath"
	"slices"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/lock"
)

const version = 1

// doubt is a file that a limited run could write.
type doubt struct {
	Path statefile.Name `json:"path"`
	// Rewritable is unset if runs could only add the file while it was missing.
	Rewritable bool `json:"rewritable,omitempty"`
	// DuringARun is the verdict on the change at ChangedUnixNS. It outlasts the record of that run.
	DuringARun    bool  `json:"during_a_run,omitempty"`
	ChangedUnixNS int64 `json:"changed_unix_ns,omitempty"`
}

// doubts is the store's list, locked.
type doubts struct {
	statefile.Header
	Files []doubt `json:"files"`

	path   string
	held   *lock.Lock
	loaded []doubt
}

func doubtsPath(store space.Store) string { return store.Root + "/doubted/files.json" }

func openDoubts(store space.Store) (d *doubts, err error) {
	d = &doubts{path: doubtsPath(store)}
	if err := os.MkdirAll(filepath.Dir(d.path), 0o700); err != nil {
		return nil, err
	}
	if d.held, err = lock.Wait(filepath.Dir(d.path)); err != nil {
		return nil, err
	}
	if _, err := statefile.Load(d.path, version, d); err != nil {
		d.held.Release()
		return nil, err
	}
	d.loaded = slices.Clone(d.Files)
	return d, nil
}

// close saves what has changed.
func (d *doubts) close() error {
	defer d.held.Release()
	if slices.Equal(d.Files, d.loaded) {
		return nil
	}
	return statefile.Save(d.path, version, d)
}

func (d *doubts) find(path string) *doubt {
	for i := range d.Files {
		if string(d.Files[i].Path) == path {
			return &d.Files[i]
		}
	}
	return nil
}

func (d *doubts) add(path string) *doubt {
	d.Files = append(d.Files, doubt{Path: statefile.Name(path)})
	return &d.Files[len(d.Files)-1]
}

func (d *doubts) drop(path string) {
	d.Files = slices.DeleteFunc(d.Files, func(noted doubt) bool { return string(noted.Path) == path })
}
