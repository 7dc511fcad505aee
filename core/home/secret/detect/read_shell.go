package detect

import (
	"strings"

	"example.com/quarters/core/text/syntax"
)

// readCommand finds the values that one command of a shell file assigns.
func (d *Document) readCommand(c syntax.Command) {
	words := c.Proper(d.Text)
	if len(words) == 0 {
		return
	}
	program := words[0].In(d.Text)
	// An assignment that stands alone may move. One that feeds a command may not.
	standsAlone := !c.Captured && (syntax.Declares(program) || d.areAssignments(words))
	for i, word := range words {
		name, value, assigns := syntax.Assignment(word.In(d.Text))
		isArray := strings.HasPrefix(value, "(")
		switch {
		case assigns && program != "alias" && !isArray:
			d.addVariable(name, between(word.End-len(value), word.End), !standsAlone)
		case isSetter(word.In(d.Text)):
			d.readSet(words[i+1:], i == 0, c.Captured)
		}
	}
}

func (d *Document) areAssignments(words []span) bool {
	for _, word := range words {
		if _, _, assigns := syntax.Assignment(word.In(d.Text)); !assigns {
			return false
		}
	}
	return true
}

func isSetter(word string) bool {
	return word == "set" || word == "setenv" || word == "set-environment" || word == "set-option" || word == "config"
}

// readSet reads the `NAME VALUE` of `set -gx`, `setenv`, `git config` and the like.
func (d *Document) readSet(arguments []span, isProgram, captured bool) {
	operands := syntax.SkipFlags(d.Text, arguments)
	if len(operands) < 2 || (d.Format == syntax.Fish && !syntax.SetsValue(d.Text, arguments)) {
		return
	}
	value := operands[1]
	if d.Format == syntax.Fish && isProgram {
		value.End = operands[len(operands)-1].End // a list
	}
	if value.In(d.Text) != "=" {
		d.addVariable(strings.Trim(operands[0].In(d.Text), `"'`), value, captured || !isProgram)
	}
}

// addVariable records a name whose value is shell text. The field takes in the
// quotes, because single ones would not let a placeholder expand.
func (d *Document) addVariable(name string, words span, tied bool) {
	f := Field{Span: words, Value: words, Name: name, Spelling: ShellText, IsVariable: syntax.IsName(name), Tied: tied}
	raw := words.In(d.Text)
	if len(raw) >= 2 && isQuote(raw[0]) && raw[len(raw)-1] == raw[0] {
		f.Value = between(words.Start+1, words.End-1)
	}
	value := f.Value.In(d.Text)
	literal, expands := literalPart(raw, d.Format)
	if (!expands || isMostlyLiteral(value, literal)) && isSecret(name, literal) && !isOrdinary(value) {
		d.addSecret(f)
		return
	}
	// A value that is one thing is masked whole if a secret turns up in it.
	isOneThing := !strings.ContainsAny(value, " \t\n") || strings.HasPrefix(value, pemBegin)
	if f.IsVariable && !expands && value != "" && isOneThing {
		d.addHarmless(f)
	}
}

// isMostlyLiteral tells "pa$$w0rd" and "s3cr3t$SUFFIX" from "$DIR/key" and "Bearer $TOKEN".
func isMostlyLiteral(value, literal string) bool {
	head, _, _ := strings.Cut(value, "$")
	switch {
	case strings.Contains(value, "$(") || hasAnyPrefix(value, "`", "("):
		return false
	case head == "" && isDigit(at(value, 1)) && strings.Count(value, "$") >= 3: // a password's hash
		return len(literal) >= shortestToken
	case head == "" || isOneOf(head[len(head)-1], ` _-:./="`): // the variable is a part of its own
		return len(literal) >= 6 && hasDigit(literal) && !strings.ContainsAny(literal, " /")
	}
	return len(literal) >= 2
}

// literalPart returns shell text without its quotes and variables, and whether
// it has any variable. It stops at a command substitution.
func literalPart(raw string, format syntax.Format) (literal string, expands bool) {
	if !strings.ContainsAny(raw, "$`(") {
		return strings.Trim(raw, `"'`), false
	}
	isFish := format == syntax.Fish
	var out []byte
	var quote byte
	for i := 0; i < len(raw); i++ {
		switch c, next := raw[i], at(raw, i+1); {
		case isQuote(c) && quote == 0:
			quote = c
		case isQuote(c) && quote == c:
			quote = 0
		case quote == '\'':
			out = append(out, c)
		case c == '\\':
			out = append(out, next)
			i++
		case c == '`' && !isFish, c == '$' && next == '(', c == '(' && quote == 0 && isFish:
			return string(out), true
		case c == '$' && (syntax.IsNameByte(next) || isOneOf(next, "{@*#?$")):
			i, expands = lastOfVariable(raw, i), true
		case c == '$' && next == '\'':
			// This only opens a string.
		default:
			out = append(out, c)
		}
	}
	return string(out), expands
}

// lastOfVariable returns the offset of the last byte of the variable whose $ is at an offset.
func lastOfVariable(text string, dollar int) int {
	first := text[dollar+1]
	if first == '{' {
		return indexFrom(text, dollar, "}")
	}
	if isDigit(first) || !syntax.IsNameByte(first) {
		return dollar + 1
	}
	end := skip(text, dollar+1, syntax.IsNameByte)
	if at(text, end) == '[' {
		return indexFrom(text, end, "]")
	}
	return end - 1
}

// fitCommand notes the quoting around a secret in the middle of a command.
func (d *Document) fitCommand(f *Field) {
	f.Spelling, f.Quoting = ShellText, d.Layout.QuoteAt(f.Start)
	statement, inStatement := d.Layout.StatementAt(f.Start)
	inAlias := inStatement && d.Format == syntax.Shell && strings.HasPrefix(statement.In(d.Text), "alias ")
	switch {
	case inAlias && f.Quoting == syntax.Single:
		f.Quoting = syntax.Double // left as it is, the placeholder expands when the alias is used
	case f.Quoting != syntax.Bare:
		f.IsVariable = false // the string may be run later, and a value must not become code
	}
}
