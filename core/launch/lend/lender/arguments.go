package lender

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/home/hostgit"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/text/syntax"
	"example.com/quarters/platform/disk"
)

// runView tells which of the host's files a run can read. The run proves it, by opening each.
type runView struct {
	guarded []string                   // no directory that holds one of these may be named
	open    func(path string) *os.File // nil if it cannot
}

// firstUnreadable finds a name in the arguments that leads to what the run cannot read.
func (v runView) firstUnreadable(args []string, dir, home string) (name string, found bool) {
	checked := map[string]bool{}
	for _, arg := range args {
		for _, name := range possibleNames(arg) {
			for _, path := range possiblePaths(name, dir, home) {
				if !checked[path] && !v.allows(path) {
					return name, true
				}
				checked[path] = true
			}
		}
	}
	return "", false
}

// possibleNames lists the parts of an argument that a program may take for a file, as in
// --body-file=NAME, -FNAME, field=@NAME, NAME,NAME and NAME#label. Words in a sentence are none.
func possibleNames(arg string) []string {
	const separators = "=@,:;#<"
	names, start := []string{arg}, 0
	for i := range len(arg) {
		if strings.IndexByte(separators, arg[i]) >= 0 {
			names, start = append(names, arg[:i], arg[start:i], arg[i+1:]), i+1
		}
	}
	if strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") {
		for i := 1; i < len(arg) && syntax.IsNameByte(arg[i]); i++ {
			names = append(names, arg[i+1:])
		}
	}
	if _, rest, isURL := strings.Cut(arg, "file://"); isURL {
		names = append(names, unescape(strings.TrimPrefix(rest, "localhost")))
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" || len(name) > disk.LongestPath })
}

// possiblePaths allows for programs that expand ~ or globs, or that drop .. before they follow links.
func possiblePaths(name, dir, home string) (paths []string) {
	for _, path := range slices.Compact([]string{name, settings.ExpandHome(name, home)}) {
		pattern := path
		if !filepath.IsAbs(path) {
			path, pattern = dir+"/"+path, pathtable.Escape(dir)+"/"+path
		}
		paths = append(paths, path, filepath.Clean(path))
		if strings.ContainsAny(name, "*?[") && !strings.ContainsFunc(name, unicode.IsSpace) {
			matches, _ := filepath.Glob(pattern) // what is no pattern matches nothing
			paths = append(paths, matches...)
		}
	}
	return paths
}

func (v runView) allows(path string) bool {
	if slices.Contains([]string{os.DevNull, "/dev/stdin", "/dev/stdout", "/dev/stderr"}, path) {
		return true
	}
	if leadsThroughProcess(path) {
		return false
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return true // it names no file that the command could open
	}
	onHost, err := os.Stat(resolved)
	if err != nil || (!onHost.IsDir() && !onHost.Mode().IsRegular()) {
		return false
	}
	file := v.open(resolved)
	if file == nil {
		return false
	}
	defer file.Close()
	inside, err := file.Stat()
	if err != nil {
		return false
	}
	if onHost.IsDir() {
		return os.SameFile(onHost, inside) && !slices.ContainsFunc(v.guarded, func(guarded string) bool { return disk.Within(guarded, resolved) })
	}
	// A descriptor need not be open for reading.
	if _, err := file.ReadAt(make([]byte, 1), 0); (err != nil && !errors.Is(err, io.EOF)) || !inside.Mode().IsRegular() {
		return false
	}
	return os.SameFile(onHost, inside) || (onHost.Size() == inside.Size() && sameContents(resolved, file))
}

// leadsThroughProcess finds paths such as /proc/self/cwd/NAME, which lead elsewhere for the command than for the lender.
func leadsThroughProcess(path string) bool {
	for end := range len(path) + 1 {
		if end > 0 && (end == len(path) || path[end] == '/') {
			if !disk.Exists(path[:end]) {
				return false
			}
			if hostgit.LeadsInto(path[:end], []string{"/proc", "/dev/fd"}) {
				return true
			}
		}
	}
	return false
}

// sameContents is for an overlay, which gives a file another identity.
func sameContents(path string, inside *os.File) bool {
	onHost, err := disk.Open(path)
	if err != nil {
		return false
	}
	defer onHost.Close()
	want, got := sha256.New(), sha256.New()
	size, err := io.Copy(want, onHost)
	_, insideErr := io.Copy(got, io.NewSectionReader(inside, 0, size))
	return cmp.Or(err, insideErr) == nil && bytes.Equal(want.Sum(nil), got.Sum(nil))
}
