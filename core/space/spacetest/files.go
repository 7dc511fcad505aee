package spacetest

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Files is a tree: the text of each file, by path. A path that ends in a slash is
// a directory, and a text that starts with "-> " is the target of a link.
type Files map[string]string

// Absent is the text, for WantFiles, of a path that must not exist.
const Absent = "<absent>"

const linkMark = "-> "

// Write puts files below a directory, private to their owner, with the directories that they need.
func Write(t testing.TB, dir string, files Files) {
	t.Helper()
	for name, text := range files {
		path := dir + "/" + name
		Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		if target, isLink := strings.CutPrefix(text, linkMark); isLink {
			Must(t, os.Symlink(target, path))
		} else if !strings.HasSuffix(name, "/") {
			Must(t, os.WriteFile(path, []byte(text), 0o600))
		}
	}
}

// Read returns the files, links and empty directories below a directory. It follows no link.
func Read(t testing.TB, dir string) Files {
	t.Helper()
	files := Files{}
	Must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == dir {
			return err
		}
		name := path[len(dir)+1:]
		delete(files, filepath.Dir(name)+"/")
		if entry.IsDir() {
			name += "/"
		}
		files[name] = text(t, path)
		return nil
	}))
	return files
}

// WantFiles checks those paths below a directory, and no others.
func WantFiles(t testing.TB, dir string, want Files) {
	t.Helper()
	for name, wanted := range want {
		if got := text(t, dir+"/"+name); got != wanted {
			t.Errorf("%s is %q, want %q", name, got, wanted)
		}
	}
}

// WantTree checks all that Read finds below a directory.
func WantTree(t testing.TB, dir string, want Files) {
	t.Helper()
	if got := Read(t, dir); !maps.Equal(got, want) {
		t.Errorf("%s holds\n%q, want\n%q", dir, got, want)
	}
}

func text(t testing.TB, path string) string {
	t.Helper()
	info, err := os.Lstat(path)
	if os.IsNotExist(err) {
		return Absent
	}
	Must(t, err)
	switch info.Mode().Type() {
	case fs.ModeDir:
		return ""
	case fs.ModeSymlink:
		target, err := os.Readlink(path)
		Must(t, err)
		return linkMark + target
	}
	data, err := os.ReadFile(path)
	Must(t, err)
	return string(data)
}
