package rcfile

import (
	"iter"
	"strings"

	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/text/syntax"
)

func (r *reader) lines() iter.Seq[string] {
	return strings.FieldsFuncSeq(r.text[syntax.AfterBOM(r.text):], func(c rune) bool { return c == '\n' || c == '\r' })
}

// gitIncludes reads `path` in the [include] and [includeIf] sections.
func (r *reader) gitIncludes() {
	for setting := range gitconfig.Settings([]byte(r.text)) {
		switch file := setting.Value; {
		case !setting.Includes() || file == "":
		case strings.HasPrefix(file, "~") || strings.HasPrefix(file, "/"):
			r.add(file)
		default:
			r.add(r.dir + "/" + file)
		}
	}
}

// vimSources reads `source` and its short forms, also between bars.
func (r *reader) vimSources() {
	for line := range r.lines() {
		if strings.HasPrefix(strings.TrimSpace(line), `"`) {
			continue
		}
		for command := range strings.SplitSeq(line, "|") {
			command = strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(command, " \t:"), "silent"), "! \t")
			n := syntax.NameLength(command)
			isSource := n >= len("so") && strings.HasPrefix("source", command[:n])
			if isSource || command[:n] == "luafile" {
				file, _, _ := strings.Cut(command[n:], `"`)
				r.add(r.expand(strings.Trim(file, "! \t"), 0)...)
			}
		}
	}
}
