// Package rcfile reads start-up files without running them: which other
// files they load, and which of their lines deserve a second look.
package rcfile

import (
	"path"
	"strings"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/text/syntax"
)

// Uses are the files that a start-up file reads. A path that depends on a command's
// output, the working directory or an unknown variable is left out.
type Uses struct {
	// Loaded has those that it runs, each once, as "~/rel" or absolute. They may hold glob characters.
	Loaded []string
	// Values has those that it names where a variable is set from a command, or by read.
	Values []Value
}

// Read finds what a start-up file uses. name is the file's slash path below the home.
// It fails if the file is too intricate to be sure of the lists.
func Read(name string, data []byte) (Uses, error) {
	r := read(name, data)
	uses := Uses{Loaded: r.found, Values: r.values}
	if r.overflowed {
		return uses, fault.New(fault.ResourceLimit, "%s expands or nests too far to tell which files it loads, whose secrets would stay in sight", path.Join(r.dir, path.Base(name))).
			WithHint("name those files with fewer braces and variables")
	}
	return uses, nil
}

func read(name string, data []byte) *reader {
	r := &reader{text: string(data), format: syntax.FormatOfText(name, data), dir: path.Dir(name), seen: map[string]bool{}, loaders: map[string]bool{}}
	if !path.IsAbs(name) {
		r.dir = "~/" + r.dir
	}
	r.variables, r.budget = map[string]*variable{}, baseBudget+budgetPerByte*len(data)
	switch {
	case r.format.HasCommands():
		// No shell loads a binary file, whose bytes may look like any nesting.
		tooDeep := syntax.Walk(r.text, r.format, r.command).TooDeep && !strings.Contains(r.text, "\x00")
		r.overflowed = r.overflowed || tooDeep
	case r.format == syntax.Git:
		r.gitIncludes()
	case r.format == syntax.Vim:
		r.vimSources()
	}
	return r
}

type reader struct {
	text      string
	format    syntax.Format
	dir       string // the file's own directory
	variables map[string]*variable
	loop      string          // in zsh's `for f (a b)`, the variable that the next command is the list for
	function  string          // the last one defined
	loaders   map[string]bool // functions that source their argument
	budget    int             // bytes that expansions may still produce
	found     []string
	values    []Value
	seen      map[string]bool

	overflowed bool // a file that is loaded may be missing from found
}

func (r *reader) add(files ...string) {
	for _, file := range files {
		r.overflowed = r.overflowed || file == overflow
		if rel, ok := strings.CutPrefix(file, "~/"); ok {
			rel = path.Clean("./" + rel)
			if rel == "." || rel == ".." || strings.HasPrefix(rel, "../") {
				continue
			}
			file = "~/" + rel
		} else {
			file = path.Clean(file)
			if !path.IsAbs(file) || strings.HasPrefix(file, "/dev/") {
				continue
			}
		}
		if !r.seen[file] {
			r.seen[file], r.found = true, append(r.found, file)
		}
	}
}

func (r *reader) command(c syntax.Command) {
	words := c.Proper(r.text)
	if c.Commented || len(words) == 0 {
		return
	}
	// What one command has used up must not keep a later, plain one from being read.
	r.budget = max(r.budget, budgetPerByte*(words[len(words)-1].End-words[0].Start))
	if r.loop != "" {
		r.assign(r.loop, r.expandAll(words))
		r.loop = ""
		return
	}
	if name, ok := syntax.Defines(r.text, words); ok {
		r.function = name
		return
	}
	arguments := syntax.SkipFlags(r.text, words[1:])
	switch program := strings.TrimPrefix(words[0].In(r.text), `\`); {
	case program == "." || program == "source" || program == "source-file" || r.loaders[program]:
		r.source(arguments)
	case program == "for" && len(arguments) > 1:
		r.assign(arguments[0].In(r.text), r.expandAll(arguments[2:]))
	case program == "for" && len(arguments) == 1 && strings.HasPrefix(r.text[arguments[0].End:], " ("):
		r.loop = arguments[0].In(r.text)
	case (program == "set" || program == "setenv") && len(arguments) > 1 && syntax.SetsValue(r.text, words[1:]):
		r.noteValues(arguments[0].In(r.text), r.text[arguments[0].End:max(arguments[len(arguments)-1].End, syntax.LineEnd(r.text, arguments[0].End))])
		r.assign(arguments[0].In(r.text), r.expandAll(arguments[1:]))
	case program == "read" && len(arguments) > 0:
		r.noteValues(arguments[0].In(r.text), r.text[arguments[0].End:syntax.LineEnd(r.text, arguments[0].End)])
	case program == ":":
		r.expandAll(arguments) // for what ${NAME:=default} assigns
	case r.format == syntax.Tmux && (program == "if-shell" || c.Words[0].In(r.text) == "if"):
		r.tmuxBranches(words[1:])
	case syntax.Declares(program):
		r.assignments(arguments)
	default:
		r.assignments(words)
	}
}

func (r *reader) source(arguments []syntax.Span) {
	if len(arguments) == 0 {
		return
	}
	if r.format != syntax.Tmux {
		arguments = arguments[:1]
	}
	switch strings.Trim(arguments[0].In(r.text), `"`) {
	case "$1", "${1}", "$@", "$argv", "$argv[1]":
		r.loaders[r.function] = true
	default:
		r.add(r.expandAll(arguments)...)
	}
}

func (r *reader) assignments(words []syntax.Span) {
	for _, word := range words {
		name, value, ok := syntax.Assignment(word.In(r.text))
		switch {
		case ok && strings.HasPrefix(value, "("):
			r.assign(name, r.expandArray(value[1:]))
		case ok && value != "":
			r.noteValues(name, value)
			r.assign(name, r.expand(value, 0))
		case !ok && !syntax.IsName(word.In(r.text)):
			return
		}
	}
}

// tmuxBranches reads the quoted commands of an if-shell.
func (r *reader) tmuxBranches(words []syntax.Span) {
	for _, word := range words {
		if fields := strings.Fields(strings.Trim(word.In(r.text), `"'`)); len(fields) > 1 && (fields[0] == "source" || fields[0] == "source-file") {
			r.add(r.expand(fields[len(fields)-1], 0)...)
		}
	}
}
