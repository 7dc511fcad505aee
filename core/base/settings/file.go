package settings

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"example.com/quarters/platform/disk"
)

// File is a settings file that a new space is being given. It keeps its text, with the comments, until a key changes.
type File struct {
	text   []byte // nil once the values differ from it
	values map[string]any
}

// ReadFile reads and checks a settings file. A missing one is empty.
func ReadFile(path string) (File, error) {
	f := File{values: map[string]any{}}
	if _, err := Load(path); err != nil || !disk.Exists(path) {
		return f, err
	}
	var values map[string]any
	text, err := disk.Read(path, MaxBytes)
	f.text = bytes.TrimPrefix(text, []byte("\ufeff"))
	if err == nil {
		err = toml.Unmarshal(f.text, &values)
	}
	for key, value := range values {
		f.values[strings.ToLower(key)] = value
	}
	return f, err
}

// Drop takes keys out.
func (f *File) Drop(keys ...string) {
	for _, key := range keys {
		if _, set := f.values[key]; set {
			delete(f.values, key)
			f.text = nil
		}
	}
}

// Underlay adds the keys of another file that this one lacks.
func (f *File) Underlay(base File) {
	if len(f.values) == 0 && len(base.values) > 0 {
		f.text, f.values = base.text, maps.Clone(base.values)
	}
	for key, value := range base.values {
		if _, set := f.values[key]; !set {
			f.text, f.values[key] = nil, value
		}
	}
}

// Append adds to a list those items that it lacks.
func (f *File) Append(key string, items []string) {
	for _, item := range items {
		if list, _ := f.values[key].([]any); !slices.Contains(list, any(item)) {
			f.text, f.values[key] = nil, append(slices.Clip(list), item)
		}
	}
}

// Suggestion is a list that a new space's settings get unless they set its key already.
type Suggestion struct {
	Key     string
	Value   []string
	Comment string // one line, which stands above the key
}

// Suggest adds those of the suggestions whose keys the file lacks. Call it last: any other change drops the comments.
func (f *File) Suggest(suggestions []Suggestion) (err error) {
	if f.text == nil && len(f.values) > 0 {
		if f.text, err = toml.Marshal(f.values); err != nil {
			return err
		}
	}
	// They go in front, since a key at the end would belong to the file's last table.
	var added []byte
	for _, s := range suggestions {
		if _, set := f.values[s.Key]; set {
			continue
		}
		items := make([]string, len(s.Value))
		for i, item := range s.Value {
			items[i] = strconv.Quote(item)
		}
		added = fmt.Appendf(added, "# %s\n%s = [%s]\n\n", s.Comment, s.Key, strings.Join(items, ", "))
		f.values[s.Key] = s.Value
	}
	f.text = append(added, f.text...)
	return nil
}

// Save writes the file, unless it sets nothing, and returns what it sets.
func (f *File) Save(path string) (s Settings, err error) {
	if len(f.values) == 0 {
		return s, nil
	}
	if f.text == nil {
		f.text, err = toml.Marshal(f.values)
	}
	if err == nil {
		s, err = Parse(path, f.text)
	}
	if err != nil {
		return s, err
	}
	return s, disk.WriteSynced(path, f.text)
}
