package inventory

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/platform/disk"
)

// expand lists the names that a pattern matches. A plain path is its own match, whether or not it exists.
func (s *Survey) expand(pattern string) []string {
	if !pathtable.IsGlob(pattern) {
		return []string{pattern}
	}
	base, rest := doublestar.SplitPattern(pattern)
	dir := s.Real(base)
	if s.ForCopy {
		var err error
		if dir, err = s.resolve(dir); err != nil {
			return nil
		}
	}
	var names []string
	if filepath.Base(rest) != rest || rest == "**" {
		var options []doublestar.GlobOption
		if strings.Contains(rest, "**") {
			options = append(options, doublestar.WithNoFollow()) // a link could lead it in circles, or over the whole disk
		}
		names, _ = doublestar.Glob(os.DirFS(dir), rest, options...)
	} else {
		for name := range s.list(dir) {
			if pathtable.Match(rest, name) {
				names = append(names, name)
			}
		}
		slices.Sort(names)
	}
	for i, name := range names {
		names[i] = filepath.Join(base, name)
	}
	return names
}

// Present reports whether the home had anything at a path.
func (s *Survey) Present(rel string) bool {
	_, exists := s.kind(rel)
	return exists
}

// HasDir reports whether the home had a directory at a path, and not only a link to one.
func (s *Survey) HasDir(rel string) bool {
	kind, exists := s.kind(rel)
	return exists && kind.IsDir()
}

// kind returns the type of what is at a path. The rows share their directories, so each is looked at once.
func (s *Survey) kind(rel string) (fs.FileMode, bool) {
	kind, known := s.kinds[rel]
	if !known {
		kind = s.lookAt(rel)
		s.kinds[rel] = kind
	}
	return kind, kind != absent
}

func (s *Survey) lookAt(rel string) fs.FileMode {
	if rel == "." || rel == "/" {
		return fs.ModeDir
	}
	actual := s.Real(rel)
	// Only the home's own listing is sure to be worth reading whole.
	if pathtable.Parent(actual) == s.RealHome && runtime.GOOS != "darwin" {
		if kind, exists := s.list(s.RealHome)[filepath.Base(actual)]; exists {
			return kind
		}
		return absent
	}
	info, err := os.Lstat(actual)
	if err == nil {
		return info.Mode().Type()
	}
	if !errors.Is(err, fs.ErrPermission) {
		s.fail(err)
	}
	return absent
}

const absent = fs.ModeIrregular

func (s *Survey) list(dir string) map[string]fs.FileMode {
	kinds, known := s.listed[dir]
	if !known {
		entries, err := os.ReadDir(dir)
		if err != nil && (dir == s.RealHome || !errors.Is(err, fs.ErrPermission)) {
			s.fail(err)
		}
		kinds = make(map[string]fs.FileMode, len(entries))
		for _, entry := range entries {
			kinds[entry.Name()] = entry.Type()
		}
		s.listed[dir] = kinds
	}
	return kinds
}

func (s *Survey) sortedNames(dir string) []string { return slices.Sorted(maps.Keys(s.list(dir))) }

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// Small reports whether a tree is the size of a dotfile, rather than of a disk that the home links to.
func (s *Survey) Small(root string) bool {
	const mostEntries = 500
	if _, known := s.small[root]; !known {
		bytes := int64(0)
		err := disk.Walk(root, mostEntries, func(_ string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			info, err := entry.Info()
			if err == nil {
				bytes += info.Size()
				if bytes > MaxClone {
					return disk.ErrTooLarge
				}
			}
			return err
		})
		s.small[root] = err == nil
	}
	return s.small[root]
}
