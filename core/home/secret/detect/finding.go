package detect

import "example.com/quarters/core/text/syntax"

// A Field is a value in a file, secret or not.
type Field struct {
	syntax.Span             // what a placeholder would replace
	Value       syntax.Span // the value alone, without its quotes
	Name        string
	Scope       *Scope

	Spelling Spelling
	Quoting  syntax.Quote // for ShellText: the quoting in force where the span starts
	Quote    byte         // for other spellings: the quote around the span, if any

	// IsVariable says that Name is a variable of the environment, for which --inherit may pass a value.
	IsVariable bool
	// Tied says that the text around the value decides who gets it, as a command or a URL does.
	Tied bool
}

// Spelling says what kind of text stands in a field's place, and so what may stand there instead.
type Spelling uint8

// The spellings.
const (
	PlainText    Spelling = iota // any word will do, or none
	YAMLScalar                   // a scalar with no quotes
	BareLiteral                  // a number in JSON or TOML, where a word needs quotes
	ShellText                    // text in which variables expand
	FishVariable                 // the colon and the value in a line of fish_variables
	WholeFile                    // a file in an encoding that cannot be edited
)

// A Finding is a field that holds a secret.
type Finding struct {
	Field
	// Within is the longer value that the secret is a part of, if there is one.
	Within syntax.Span
	// FromNet says that only the safety net found it.
	FromNet bool
	// Lookalike says that it only stands where a secret might. It is to be left as it is.
	Lookalike bool

	rule rule
	// innerName is what the secret is called inside a field of another name, as in a connection string.
	innerName string
}

// A rule is what gave a secret away.
type rule uint8

const (
	byName     rule = iota
	byShape         // a known service's token
	byKeyBlock      // a private key in PEM
	byURL           // scheme://user:password@server
	byAddress       // user:password@server, with no scheme
	byLogin         // the place of a password, as after curl's -u
	byWebhook
	byLooks // a random word with no name
	byRepeat
)

// found returns the finding of a rule that needs no name. The names given here are part of each stored placeholder.
func (r rule) found(value span) Finding {
	names := [...]string{
		byShape: "token", byKeyBlock: "private key", byURL: "URL", byAddress: "address",
		byLogin: "login", byWebhook: "webhook", byLooks: "random", byRepeat: "repeat",
	}
	return Finding{Field: Field{Span: value, Value: value, Name: names[r]}, rule: r}
}

// namedValue returns the finding of a value that its name gave away.
func namedValue(name string, value span) Finding {
	return Finding{Field: Field{Span: value, Value: value, Name: name}, rule: byName}
}
