package builtin

import (
	"bytes"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"example.com/quarters/core/text/jsonmerge"
	"example.com/quarters/platform/disk"
)

// settingsIn lists each key of a file that has text for its value. A file that cannot be read has none, and so allows nothing.
func (u User) settingsIn(path string) iter.Seq2[string, string] {
	const largest = 1 << 20
	return func(yield func(key, value string) bool) {
		data, err := disk.Read(path, largest)
		if err != nil {
			return
		}
		data = bytes.TrimPrefix(data, []byte("\ufeff"))
		var tree map[string]any
		switch filepath.Ext(path) {
		case ".json", ".jsonc":
			err = jsonmerge.Decode(data, &tree)
		case ".toml":
			err = toml.Unmarshal(data, &tree)
		default:
			tree = u.assignments(string(data))
		}
		if err == nil {
			walk("", tree, yield)
		}
	}
}

// walk gives the items of a list the list's own key.
func walk(key string, value any, yield func(key, value string) bool) (goOn bool) {
	switch value := value.(type) {
	case string:
		return yield(strings.TrimPrefix(key, "."), value)
	case []any:
		for _, item := range value {
			if !walk(key, item, yield) {
				return false
			}
		}
	case map[string]any:
		for name, member := range value {
			if !walk(key+"."+name, member, yield) {
				return false
			}
		}
	}
	return true
}

// assignments reads .npmrc, pip.conf, Go's env file and a .env. It lists all the values of a key, whichever section has them.
func (u User) assignments(text string) map[string]any {
	values, key := map[string][]any{}, ""
	for line := range strings.Lines(text) {
		line = withoutComment(line)
		name, value, assigns := strings.Cut(line, "=")
		if !assigns {
			name, value, assigns = strings.Cut(line, ": ") // pip takes this too
		}
		isIndented := strings.HasPrefix(line, " ") || strings.HasPrefix(line, "\t")
		switch {
		case isIndented && (!assigns || strings.Contains(name, "://")):
			value = line // pip goes on with a list like this
		case assigns:
			key = strings.TrimPrefix(strings.TrimSpace(name), "export ")
		default:
			continue
		}
		value = os.Expand(strings.Trim(value, "\"' \t\r\n"), func(name string) string { return u.Env[name] })
		values[key] = append(values[key], value)
	}
	tree := make(map[string]any, len(values))
	for key, list := range values {
		tree[key] = list
	}
	return tree
}

func withoutComment(line string) string {
	for i, r := range line {
		startsWord := i == 0 || line[i-1] == ' ' || line[i-1] == '\t'
		if startsWord && (r == '#' || r == ';') {
			return line[:i]
		}
	}
	return line
}
