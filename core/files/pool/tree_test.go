package pool

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/space/spacetest"
	"example.com/quarters/platform/disk"
)

// fixture is a tree with more entries than are saved at once, and more pages than are read at once.
type fixture struct {
	*testing.T
	root disk.Dir
	dir  string
}

const fixtureFiles = 10_000

func newFixture(t *testing.T) fixture {
	path, err := disk.Resolve(t.TempDir())
	spacetest.Must(t, err)
	root, err := disk.OpenDir(path)
	spacetest.Must(t, errors.Join(err, root.Mkdir("d")))
	t.Cleanup(func() { root.Close() })
	for i := range fixtureFiles {
		spacetest.Must(t, os.WriteFile(fmt.Sprintf("%s/d/%05d", path, i), nil, 0o600))
	}
	spacetest.Must(t, root.Link("d/00001", "twin"))
	return fixture{t, root, t.TempDir()}
}

func (f fixture) scan() tree.List {
	listing, err := tree.Scan(f.Context(), f.root, func(string) func(*tree.Entry) string { return nil })
	spacetest.Must(f.T, err)
	listing.Entries.JoinHardLinks()
	return listing.Entries
}

func (f fixture) save(name string, earlier Index) Index {
	p, err := Open(f.dir)
	spacetest.Must(f.T, err)
	batch, err := p.NewBatch(f.dir + "/" + name)
	spacetest.Must(f.T, err)
	defer batch.Close()
	sum, _, err := batch.Add(f.Context(), Saving{Root: f.root, Entries: f.scan(), Earlier: earlier})
	spacetest.Must(f.T, err)
	p, err = Open(f.dir)
	spacetest.Must(f.T, err)
	index, err := p.Index(sum, time.Now().Add(time.Hour)) // so that every file is at rest
	spacetest.Must(f.T, err)
	return index
}

func paths(list tree.List) (all []string) {
	for _, e := range list {
		all = append(all, e.Path)
	}
	return all
}

func TestBesideKeepsOnlyWhatMayDiffer(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	index := f.save("1", Index{})
	spacetest.Must(t, errors.Join(f.root.Unlink("d/00000"), os.WriteFile(f.root.Path("d/09999"), []byte("x"), 0o600), f.root.Symlink("d", "new")))

	unsure, err := index.Beside(f.scan())
	spacetest.Must(t, err)
	if got := fmt.Sprint(paths(unsure.Saved.Entries), paths(unsure.Now)); got != "[. d d/00000 d/00001 d/09999 twin] [. d d/00001 d/09999 new twin]" {
		t.Errorf("it keeps %s", got)
	}
}

func TestADamagedPageFailsAReadAndNoSave(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	first := f.save("1", Index{})
	spacetest.Must(t, os.WriteFile(first.pool.path(first.pages[len(first.pages)-2]), []byte("damage"), 0o600))
	_, besideErr := first.Beside(f.scan())
	if _, err := first.Tree(); !errors.Is(err, ErrAltered) || !errors.Is(besideErr, ErrAltered) {
		t.Errorf("reading it gave %v and %v", err, besideErr)
	}

	saved, err := f.save("2", first).Tree()
	spacetest.Must(t, err)
	if !slices.Equal(paths(saved.Entries), paths(f.scan())) || !saved.Complete() {
		t.Errorf("the next save has %d entries", len(saved.Entries))
	}
}
