// Package getopt reads another program's arguments as getopt(3) does, so that an adapter can change some and pass all on.
package getopt

import (
	"slices"
	"strings"
)

// Option is one letter of a command line.
type Option struct {
	Letter byte
	Value  string
	index  int // of the argument that the value ends
}

// Line is a command's arguments.
type Line struct {
	Args     []string
	Options  []Option
	Operands int // the index of the first one
}

// Parse reads the options before the first operand. The letters in valued take a value.
func Parse(args []string, valued string) *Line {
	line := &Line{Args: slices.Clone(args)}
	line.Operands = line.ReadOptions(0, valued)
	return line
}

// ReadOptions adds the options that start at an index, and returns the index after them.
func (l *Line) ReadOptions(from int, valued string) (end int) {
	for end = from; end < len(l.Args); end++ {
		switch arg := l.Args[end]; {
		case arg == "--":
			return end + 1
		case len(arg) < 2 || arg[0] != '-':
			return end
		case arg[1] == '-': // Apple's ssh-add has long options, none with a value
			l.Options = append(l.Options, Option{Letter: '-', index: end})
		default:
			end = l.readLetters(end, valued)
		}
	}
	return end
}

// readLetters reads one argument, such as -vp22. It returns the index of the last one used, which may be a separate value.
func (l *Line) readLetters(index int, valued string) int {
	arg := l.Args[index]
	for i := 1; i < len(arg); i++ {
		if strings.IndexByte(valued, arg[i]) < 0 {
			l.Options = append(l.Options, Option{Letter: arg[i], index: index})
			continue
		}
		value := arg[i+1:]
		if value == "" && index+1 < len(l.Args) {
			index++
			value = l.Args[index]
		}
		l.Options = append(l.Options, Option{arg[i], value, index})
		break
	}
	return index
}

// Has reports whether any of the letters was given.
func (l *Line) Has(letters string) bool {
	return slices.ContainsFunc(l.Options, func(o Option) bool { return strings.IndexByte(letters, o.Letter) >= 0 })
}

// Last returns the value of a letter's last use.
func (l *Line) Last(letter byte) (value string) {
	for _, o := range l.Options {
		if o.Letter == letter {
			value = o.Value
		}
	}
	return value
}

// Rewrite changes each value of a letter.
func (l *Line) Rewrite(letter byte, change func(string) string) {
	for i, o := range l.Options {
		if o.Letter == letter && o.Value != "" {
			l.Options[i].Value = change(o.Value)
			l.Args[o.index] = strings.TrimSuffix(l.Args[o.index], o.Value) + l.Options[i].Value
		}
	}
}
