// Package gitconfig reads and writes the text of git's config files, as git does.
package gitconfig

import (
	"bytes"
	"iter"
	"strings"
)

// Setting is one key and its value.
type Setting struct {
	Section, Key string // in lower case
	Subsection   string
	Value        string
	Bare         bool // the key stands alone, which means true
	// Header is the offset of its section's bracket. Start and End enclose the key and the value, with the line's end.
	Header, Start, End int
}

// Set makes a setting from a key as git config spells it, such as gpg.ssh.program.
func Set(name, value string) Setting {
	s := Setting{Value: value}
	s.Section, s.Key, _ = strings.Cut(name, ".")
	if dot := strings.LastIndexByte(s.Key, '.'); dot >= 0 {
		s.Subsection, s.Key = s.Key[:dot], s.Key[dot+1:]
	}
	return s
}

// Name spells the key as git config does.
func (s Setting) Name() string {
	if s.Subsection == "" {
		return s.Section + "." + s.Key
	}
	return s.Section + "." + s.Subsection + "." + s.Key
}

// Includes reports whether the setting's value is a file to read, always or on a condition.
func (s Setting) Includes() bool {
	return s.Key == "path" && (s.Section == "include" || s.Section == "includeif")
}

// String gives the setting with its section, as one line.
func (s Setting) String() string { return s.header() + " " + s.assignment() }

func (s Setting) header() string {
	if s.Subsection == "" {
		return "[" + s.Section + "]"
	}
	return "[" + s.Section + ` "` + strings.ReplaceAll(escaped(s.Subsection), "\n", "") + `"]`
}

func (s Setting) assignment() string {
	if s.Bare {
		return s.Key
	}
	return s.Key + " = " + Quote(s.Value)
}

// Quote writes any text as a value.
func Quote(value string) string {
	value = escaped(value)
	for _, control := range [][2]string{{"\n", `\n`}, {"\t", `\t`}, {"\b", `\b`}} {
		value = strings.ReplaceAll(value, control[0], control[1])
	}
	return `"` + value + `"`
}

// A launch writes dozens of lines, and a Replacer for each would show in its time.
func escaped(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), `"`, `\"`)
}

// Settings lists a file's settings in order. It passes over a line that git would refuse.
func Settings(data []byte) iter.Seq[Setting] {
	return func(yield func(Setting) bool) {
		r := reader{data: data, at: len(data) - len(bytes.TrimPrefix(data, []byte("\ufeff")))}
		var section Setting
		for r.at < len(data) {
			switch c := data[r.at]; {
			case c == '[':
				section = r.header()
			case isLetter(c):
				if setting, ok := r.setting(section); ok && !yield(setting) {
					return
				}
			case strings.IndexByte(blanks+"\n", c) >= 0:
				r.at++
			default:
				r.skipLine()
			}
		}
	}
}

const blanks = " \t\r"

type reader struct {
	data []byte
	at   int
}

// next reads a byte. The end of the file, and CRLF, read as the end of a line.
func (r *reader) next() byte {
	if r.at >= len(r.data) {
		return '\n'
	}
	r.at++
	if r.data[r.at-1] == '\r' && r.at < len(r.data) && r.data[r.at] == '\n' {
		r.at++
	}
	return r.data[r.at-1]
}

func (r *reader) skipLine() {
	for c := byte(0); c != '\n'; {
		c = r.next()
	}
}

func (r *reader) afterBlanks() byte {
	for {
		if c := r.next(); strings.IndexByte(blanks, c) < 0 {
			return c
		}
	}
}

func (r *reader) name(others string) string {
	start := r.at
	for r.at < len(r.data) && (isLetter(r.data[r.at]) || strings.IndexByte("0123456789-"+others, r.data[r.at]) >= 0) {
		r.at++
	}
	return strings.ToLower(string(r.data[start:r.at]))
}

func (r *reader) header() (section Setting) {
	section.Header = r.at
	r.at++
	section.Section, section.Subsection, _ = strings.Cut(r.name("."), ".")
	if r.afterBlanks() != '"' {
		return section
	}
	var quoted []byte
	if section.Subsection != "" {
		quoted = []byte(section.Subsection + ".")
	}
	for c := r.next(); c != '"'; c = r.next() {
		if c == '\\' {
			c = r.next()
		}
		if c == '\n' {
			return Setting{}
		}
		quoted = append(quoted, c)
	}
	r.next()
	section.Subsection = string(quoted)
	return section
}

func (r *reader) setting(s Setting) (_ Setting, ok bool) {
	s.Start = r.at
	s.Key = r.name("")
	switch r.afterBlanks() {
	case '\n':
		s.Bare = true
	case '=':
		s.Value = r.value()
	default:
		r.skipLine()
		return s, false
	}
	s.End = r.at
	return s, true
}

func (r *reader) value() string {
	var value []byte
	end, quoted := 0, false // what lies past end is blanks that may yet turn out to trail
	for c := r.next(); c != '\n'; c = r.next() {
		switch {
		case !quoted && (c == '#' || c == ';'):
			r.skipLine()
			return string(value[:end])
		case !quoted && strings.IndexByte(blanks, c) >= 0:
			if len(value) > 0 {
				value = append(value, c)
			}
			continue
		case c == '"':
			quoted = !quoted
		case c != '\\':
			value = append(value, c)
		default:
			c = r.next()
			if i := strings.IndexByte("ntb", c); i >= 0 {
				value = append(value, "\n\t\b"[i])
			} else if c != '\n' {
				value = append(value, c)
			}
		}
		end = len(value)
	}
	return string(value[:end])
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }
