package statefile

import (
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/quarters/platform/disk"
)

// Name is a path or a link's target. Those are any bytes, and encoding/json
// would alter what is not UTF-8, so such a name is stored as a Go string literal.
type Name string

// MarshalText implements encoding.TextMarshaler.
func (n Name) MarshalText() ([]byte, error) {
	if !utf8.ValidString(string(n)) || strings.HasPrefix(string(n), `"`) {
		return strconv.AppendQuote(nil, string(n)), nil
	}
	return []byte(n), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (n *Name) UnmarshalText(text []byte) (err error) {
	name := string(text)
	if strings.HasPrefix(name, `"`) {
		name, err = strconv.Unquote(name)
	}
	*n = Name(name)
	return err
}

// IsRelative reports whether the name is a clean path strictly below some directory.
func (n Name) IsRelative() bool { return n.isClean() && n != "." && filepath.IsLocal(string(n)) }

// IsAbs reports whether the name is a clean path strictly below the root.
func (n Name) IsAbs() bool { return n.isClean() && n != "/" && filepath.IsAbs(string(n)) }

func (n Name) isClean() bool { return filepath.Clean(string(n)) == string(n) }

// Names converts paths for storing.
func Names(paths []string) []Name {
	names := make([]Name, len(paths))
	for i, path := range paths {
		names[i] = Name(path)
	}
	return names
}

// Paths is the reverse of Names.
func Paths(names []Name) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = string(name)
	}
	return paths
}

// Moved returns where a path is after a directory has been renamed. One that is not in that directory stays.
func (n Name) Moved(from, to string) Name {
	if rest, inside := disk.Below(string(n), from); inside {
		return Name(filepath.Join(to, rest))
	}
	return n
}
