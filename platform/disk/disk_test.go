package disk

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestBelowAgreesWithRel(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	path := func() string {
		text := "/"
		for range r.IntN(4) {
			text = filepath.Join(text, []string{"a", "ab", "a.b", "b"}[r.IntN(4)])
		}
		return text
	}
	for range 2000 {
		path, dir := path(), path()
		rel, _ := filepath.Rel(dir, path)
		if rest, ok := Below(path, dir); ok != filepath.IsLocal(rel) || (ok && filepath.Clean(rest) != rel) {
			t.Fatalf("Below(%q, %q) = %q, %v", path, dir, rest, ok)
		}
	}
}

func TestReadKeepsToItsLimitAndNeverWaits(t *testing.T) {
	dir, text := t.TempDir(), strings.Repeat("x", 5000)
	if err := errors.Join(Replace(dir+"/file", []byte(text)), unix.Mkfifo(dir+"/pipe", 0o600)); err != nil {
		t.Fatal(err)
	}
	if data, err := Read(dir+"/file", 5000); string(data) != text {
		t.Errorf("read %d bytes: %v", len(data), err)
	}
	for name, want := range map[string]error{"file": ErrTooLarge, "pipe": ErrNotRegular, ".": ErrNotRegular, "absent": fs.ErrNotExist} {
		if _, err := Read(dir+"/"+name, 4999); !errors.Is(err, want) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func TestPublishReplacesNotEvenAnEmptyDirectory(t *testing.T) {
	from, to := t.TempDir(), t.TempDir()
	if err := Publish(from, to); !errors.Is(err, fs.ErrExist) || !Exists(from) {
		t.Errorf("got %v", err)
	}
}

func TestRemoveTreeRemovesALinkAndNotItsTarget(t *testing.T) {
	target, link := t.TempDir(), t.TempDir()+"/link"
	if err := errors.Join(Replace(target+"/file", nil), os.Symlink(target, link), RemoveTree(link), RemoveTree(link)); err != nil {
		t.Fatal(err)
	}
	if Exists(link) || !Exists(target+"/file") {
		t.Error("the wrong one is gone")
	}
}
