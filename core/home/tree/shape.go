package tree

import (
	"errors"
	"fmt"
	"strings"

	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/platform/disk"
)

// Shape checks entries that were read from a file, in order. Those that it
// accepts can be built without touching anything outside the root.
type Shape struct {
	kinds map[string]disk.Mode
	// earlier, if set, has the entries that were accepted, so that the kinds of files need not be kept.
	earlier List
}

// CheckShape is Shape for a whole list, which must be in order.
func (l List) CheckShape() error {
	var s Shape
	for i, e := range l {
		s.earlier = l[:i]
		if i > 0 && Compare(l[i-1].Path, e.Path) >= 0 {
			return fmt.Errorf("the entry %.200q is out of order", e.Path)
		}
		if err := s.Accept(e); err != nil {
			return err
		}
	}
	return nil
}

func (s *Shape) isFile(path string) bool {
	return s.kinds[path] == disk.Regular || s.earlier.Find(path).Is(disk.Regular)
}

// Accept checks the next entry.
func (s *Shape) Accept(e *Entry) error {
	if err := s.check(e); err != nil {
		return fmt.Errorf("the entry %.200q %w", e.Path, err)
	}
	if s.kinds == nil {
		s.kinds = map[string]disk.Mode{}
	}
	if s.earlier == nil || !e.Is(disk.Regular) {
		s.kinds[e.Path] = e.Mode.Type()
	}
	return nil
}

func (s *Shape) check(e *Entry) error {
	switch parent := s.kinds[pathtable.Parent(e.Path)]; {
	case s.kinds[e.Path] != 0:
		return errors.New("comes twice")
	case e.Path == "." && e.Is(disk.Directory):
		return nil
	case !plainPath(e.Path):
		return errors.New("has a name that is absolute, too long, or has . or .. in it")
	case parent == disk.Symlink:
		return errors.New("passes through a link")
	case parent != disk.Directory:
		return errors.New("is in no directory that came before it")
	case e.SameAs != "" && (!e.Is(disk.Regular) || !s.isFile(e.SameAs)):
		return errors.New("is a hard link to no file that came before it")
	case e.Is(disk.Symlink) && (e.Target == "" || len(e.Target) > disk.LongestPath || strings.Contains(e.Target, "\x00")):
		return errors.New("is a link with no valid target")
	case !e.Is(disk.Regular) && !e.Is(disk.Directory) && !e.Is(disk.Symlink):
		return errors.New("is a device, a pipe or of an unknown type")
	}
	return nil
}

// fs.ValidPath would refuse names that are not UTF-8.
func plainPath(path string) bool {
	const longestName = 255 * 3 // macOS counts characters
	for name := range strings.SplitSeq(path, "/") {
		if name == "" || name == "." || name == ".." || len(name) > longestName {
			return false
		}
	}
	return len(path) <= disk.LongestPath && !strings.Contains(path, "\x00")
}
