package secret

import (
	"strings"

	"example.com/quarters/core/home/secret/detect"
	"example.com/quarters/core/text/syntax"
)

// A placeholder is a mark, inside the syntax that makes it fit its place.
type placeholder struct{ before, mark, after string }

// expansion is how a language reads a variable. A mark is written as a variable
// that is never set, after the one that --inherit may pass.
type expansion int

const (
	noExpansion expansion = iota
	braced                // ${NAME:-}, which also works under `set -u`
	dollar                // $NAME, in fish and tmux
)

// A form is a way to write a placeholder.
type form struct {
	open, close string
	expansion   expansion
	empty       string // what Strip writes instead
}

var (
	plainText  = form{}
	yamlScalar = form{empty: `""`}
	newString  = form{open: `"`, close: `"`, empty: `""`} // for a number in JSON or TOML
	comment    = form{open: "# ", close: "\n"}
	// fish expands nothing in fish_variables. The mark joins the variable's name
	// instead, so that the real name stays unset and fish still keeps the line.
	universal = form{open: "_", close: ":", empty: ":"}
)

// formOf picks the form that fits a finding's place.
func formOf(doc *detect.Document, f detect.Finding) form {
	switch f.Spelling {
	case detect.YAMLScalar:
		return yamlScalar
	case detect.BareLiteral:
		return newString
	case detect.FishVariable:
		return universal
	case detect.WholeFile:
		return comment
	case detect.ShellText:
		return shellForm(doc.Format, f.Quoting, doc.Text[f.End:])
	default:
		return plainText
	}
}

// shellForm returns the form that expands under some quoting. rest is the text after the placeholder.
func shellForm(format syntax.Format, quoting syntax.Quote, rest string) form {
	f := form{expansion: braced}
	if format == syntax.Fish || format == syntax.Tmux {
		f.expansion = dollar
	}
	nameWouldGoOn := rest != "" && (syntax.IsNameByte(rest[0]) || rest[0] == '[')
	switch {
	case format == syntax.Csh && quoting == syntax.Bare: // csh stops at an unset variable
		return newString
	case format == syntax.Csh || quoting == syntax.Verbatim:
		return plainText
	case quoting == syntax.Bare:
		f.open, f.close, f.empty = `"`, `"`, `""`
	case quoting == syntax.Single:
		f.open, f.close = `'"`, `"'`
	case quoting == syntax.Escaped:
		f.open, f.close = `'"`, `"$'`
	case f.expansion == dollar && nameWouldGoOn:
		f.close = `""`
	}
	return f
}

// around writes a mark in this form.
func (f form) around(mark string, secret detect.Finding) placeholder {
	p := placeholder{before: f.open, mark: mark, after: f.close}
	switch f.expansion {
	case braced:
		if secret.IsVariable {
			p.before += "${" + secret.Name + ":-}"
		}
		p.before, p.after = p.before+"${", ":-}"+p.after
	case dollar:
		if secret.IsVariable {
			p.before += "$" + secret.Name
		}
		p.before += "$"
	case noExpansion:
	}
	return p
}

// unwrap removes a placeholder's syntax from the text on both sides of its mark.
func unwrap(before, after string) (string, string) {
	switch {
	case strings.HasSuffix(before, "${") && strings.HasPrefix(after, ":-}"):
		before, after = cutVariable(strings.TrimSuffix(before, "${"), "${", ":-}"), strings.TrimPrefix(after, ":-}")
	case strings.HasSuffix(before, "$"):
		before = cutVariable(strings.TrimSuffix(before, "$"), "$", "")
	case strings.HasSuffix(before, universal.open) && strings.HasPrefix(after, universal.close):
		return strings.TrimSuffix(before, universal.open) + ":", strings.TrimPrefix(after, universal.close)
	}
	if strings.HasSuffix(before, `'"`) && strings.HasPrefix(after, `"'`) {
		return strings.TrimSuffix(before, `'"`), strings.TrimPrefix(after, `"'`)
	}
	return before, after
}

// cutVariable removes the variable that a text ends with, if it ends with one.
func cutVariable(text, opener, closer string) string {
	rest, closed := strings.CutSuffix(text, closer)
	end := len(rest)
	for end > 0 && syntax.IsNameByte(rest[end-1]) {
		end--
	}
	if rest, opened := strings.CutSuffix(rest[:end], opener); opened && closed {
		return rest
	}
	return text
}
