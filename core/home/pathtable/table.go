// Package pathtable says what a path in a home is: a credential, a start-up
// file, noise. It joins the built-in table, the host's variables and the
// space's settings, and reads nothing from the disk.
package pathtable

import (
	"path"
	"runtime"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"example.com/quarters/assets"
)

// Rule gives traits to a glob: relative to the home, or absolute outside it.
type Rule struct {
	Pattern string
	Traits  assets.Trait
}

// Table classifies paths.
type Table struct {
	rules   []Rule
	literal map[string]assets.Trait
	globs   map[int][]glob // by the number of slashes in what they match
}

const anyDepth = -1

// glob is a rule with the plain text that it starts and ends with, which rules out most paths.
type glob struct {
	Rule
	head, tail string
}

const globSigns = `*?[]{}\`

// A slash beside ** is no part of every match.
func newGlob(rule Rule) glob {
	head, tail := rule.Pattern[:strings.IndexAny(rule.Pattern, globSigns)], rule.Pattern[strings.LastIndexAny(rule.Pattern, globSigns)+1:]
	return glob{rule, strings.TrimSuffix(head, "/"), strings.TrimPrefix(tail, "/")}
}

// New returns the built-in table.
func New() *Table {
	const usualRules = 480
	t := &Table{
		rules: make([]Rule, 0, usualRules), literal: make(map[string]assets.Trait, usualRules), globs: map[int][]glob{},
	}
	for _, row := range assets.Paths {
		for _, pattern := range row.Paths {
			t.Add(pattern, row.Traits)
		}
	}
	assets.AgentRows(t.Add)
	return t
}

// Add gives traits to a glob.
func (t *Table) Add(pattern string, traits assets.Trait) {
	t.rules = append(t.rules, Rule{pattern, traits})
	pattern = Fold(pattern)
	if !IsGlob(pattern) {
		t.literal[pattern] |= traits
		return
	}
	depth := strings.Count(pattern, "/")
	if _, choices, _ := strings.Cut(pattern, "{"); strings.Contains(pattern, "**") || strings.Contains(choices, "/") {
		depth = anyDepth
	}
	t.globs[depth] = append(t.globs[depth], newGlob(Rule{pattern, traits}))
}

// Mark gives traits to one path, whatever characters its name holds.
func (t *Table) Mark(name string, traits assets.Trait) { t.literal[Fold(name)] |= traits }

// Rules lists what Add was given.
func (t *Table) Rules() []Rule { return t.rules }

// Of returns the traits of a path, its own and those of the directories above it.
func (t *Table) Of(name string) assets.Trait {
	if name == "" || name == "." || name == "/" {
		return 0
	}
	return t.Below(t.Of(Parent(name)), name)
}

// Below is Of for a walk, which knows the traits of the path's directory already.
func (t *Table) Below(parent assets.Trait, name string) assets.Trait {
	name = Fold(name)
	traits := parent.Without(assets.NotInherited) | t.literal[name]
	for _, globs := range [][]glob{t.globs[strings.Count(name, "/")], t.globs[anyDepth]} {
		for i := range globs {
			if g := &globs[i]; strings.HasPrefix(name, g.head) && strings.HasSuffix(name, g.tail) && doublestar.MatchUnvalidated(g.Pattern, name) {
				traits |= g.Traits
			}
		}
	}
	traits = traits.WithAgentCode()
	if traits.Has(assets.Shown) && !traits.Has(assets.Store) {
		return traits.Without(assets.Hidden | assets.Masked)
	}
	return traits
}

// Match reports whether a glob matches a path. Most pairs differ in their first or last byte.
func Match(pattern, name string) bool {
	differ := func(a, b byte) bool { return a != b && !strings.ContainsRune(globSigns, rune(a)) }
	return !differ(pattern[0], name[0]) && !differ(pattern[len(pattern)-1], name[len(name)-1]) &&
		doublestar.MatchUnvalidated(pattern, name)
}

// Parent is path.Dir for a path that is clean already.
func Parent(name string) string {
	switch i := strings.LastIndexByte(name, '/'); i {
	case -1:
		return "."
	case 0:
		return "/"
	default:
		return name[:i]
	}
}

// IsGlob reports whether a pattern can match more than one path.
func IsGlob(pattern string) bool { return strings.ContainsAny(pattern, `*?[{\`) }

// Escape turns a path into the glob that matches only it.
func Escape(name string) string {
	if !IsGlob(name) {
		return name
	}
	return strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`, `{`, `\{`, `}`, `\}`).Replace(name)
}

// Relocate makes the rows for a variable's usual place hold at its new one too.
func (t *Table) Relocate(move assets.Relocation, to string) {
	if to == "." && move.Usual == "" {
		return
	}
	hasMoved := move.Usual != "" && to != move.Usual
	to = Escape(to)
	if hasMoved {
		t.copyRules(move.Usual, to)
	}
	for _, name := range move.Holds {
		t.copyRules(name, path.Join(to, name))
	}
}

func (t *Table) copyRules(from, to string) {
	rules := t.rules
	t.Add(to, t.Of(from))
	for _, rule := range rules {
		if rest, ok := strings.CutPrefix(rule.Pattern, from+"/"); ok {
			t.Add(path.Join(to, rest), rule.Traits)
		}
	}
}

// Fold spells a path as the table compares it. macOS file systems ignore
// case unless formatted otherwise, so .SSH is .ssh.
func Fold(name string) string {
	if runtime.GOOS == "darwin" {
		return strings.ToLower(name)
	}
	return name
}
