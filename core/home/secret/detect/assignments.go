package detect

import (
	"strings"

	"example.com/quarters/core/text/syntax"
)

// An assignment is a name with a value after it, in any language. It is read with no regard to the file's
// format or size, so that a line which misleads a reader, or a wrong guess of the format, uncovers nothing.
type assignment struct {
	pair
	// operator is a sign that assigns in some language. Without one, blanks or other punctuation lead to the value.
	operator string
	value    span
}

// assignment returns the value after a word, if the word is a secret's name.
func (r *wordReader) assignment(word span) (Finding, bool) {
	if strings.HasPrefix(word.In(r.Text), bundlerPrefix) {
		word.End = endOfBundlerKey(r.Text, word)
	}
	isServersKey := isOneOf(at(r.Text, skip(r.Text, word.End, isBlank)), `:="'`) && namesOneServer(word.In(r.Text))
	if (!r.mayBeName && !isServersKey) || word.Start < r.longValueEnd {
		return Finding{}, false
	}
	name := strings.TrimLeft(word.In(r.Text), "-")
	a := assignment{pair: r.newPair(word, name)}
	if !a.read() {
		return Finding{}, false
	}
	// To read a long value again for each name in it would take long.
	if length(a.value) > longestUnnamed {
		r.longValueEnd = a.value.End
	}
	value := a.value.In(r.Text)
	a.name = meaningOf(name, value)
	switch {
	case a.operator != "" && isLoginToServer(a.name, value):
		return byLogin.found(a.value), !a.isCodeRatherThanValue()
	case isSecret(a.name, value):
		return namedValue(a.name, a.value), a.isConvincing() && !a.isCodeRatherThanValue() && !a.isLookalike(a.value)
	}
	return Finding{}, false
}

// read finds the operator and the value, and reports whether there is a value.
func (a *assignment) read() bool {
	const mostBetween = 64
	text := upTo(a.Text, a.separator+maxLooseValue)
	if a.previous == "alias" || strings.HasSuffix(text[:a.word.Start], "${") {
		return false
	}
	start := a.separator
	if start == a.word.End && isQuote(at(text, start)) { // it ends a longer name, such as "API token"
		a.quoted, start = true, skip(text, start+1, isBlank)
	}
	start = skipType(text, start)
	a.operator = operatorAt(text, start)
	start = skip(text, start+len(a.operator), isBlank)

	// Any punctuation may lead to a string, as in token("x") or (token . "x").
	opening := skipSet(upTo(text, start+mostBetween), start, " \t=:,<>(.")
	switch {
	case opening == a.word.End:
		return false
	case isQuote(at(text, opening)) || (at(text, opening) == '\\' && isQuote(at(text, opening+1))):
		if opening > start {
			a.operator = ""
		}
		a.value = a.valueAfterName(opening)
		a.value.Start = skipScheme(text[:a.value.End], a.value.Start)
	case a.operator == "" && !a.spaced:
		a.value = a.valueAfterName(opening) // as in <token>x</token>
	default:
		a.value = a.bareValue(text, skipScheme(text, skipSet(text, start, " \t=:")))
	}
	return length(a.value) > 0
}

// valueAfterName is valueAt for a place where the name's own quotes are closed.
func (a *assignment) valueAfterName(start int) span {
	afterName := *a.wordReader
	if a.quoted && a.quote == at(a.Text, a.word.End) {
		afterName.quote = 0
	}
	return afterName.valueAt(start)
}

func operatorAt(text string, i int) string {
	if !isOneOf(at(text, i), ":|?+=<-") || hasAnyPrefix(text[i:], "==", "=~", "://") {
		return ""
	}
	for _, operator := range [...]string{"::=", "||=", "??=", ":=", "?=", "+=", "=>", "<-", "->", "=", ":"} {
		if strings.HasPrefix(text[i:], operator) {
			return operator
		}
	}
	return ""
}

// skipType passes the type in `token: string = "x"`.
func skipType(text string, start int) int {
	word := skipSet(text, start, ": &")
	end := skip(text, word, isLetter)
	if end > word && hasAnyPrefix(text[end:], ` = "`, ` = '`) {
		return end + len(" ")
	}
	return start
}

// bareValue reads a value with no quotes: one word if that will do, or else all up to a comment.
func (a *assignment) bareValue(text string, start int) span {
	wordAt := func(start int) span {
		word := a.valueAfterName(start)
		if a.hasBareLines() && a.startsStatement() {
			word = between(start, skipTo(text, start, isSpace))
		}
		return between(word.Start, word.Start+len(strings.TrimRight(word.In(a.Text), ",;")))
	}
	first := wordAt(start)
	if a.operator == "" || endsStatement(text, first.End) || looksRandom(first.In(text)) >= probably {
		return first
	}
	// The first word may be a scheme, as in `Authorization: SSWS x`.
	if isBlank(at(text, first.End)) && hasOnly(first.In(text), isLetter) {
		if second := wordAt(skip(text, first.End, isBlank)); looksRandom(second.In(text)) >= probably {
			return second
		}
	}
	if !a.hasBareLines() || !a.startsStatement() {
		return first
	}
	end := first.End
	for !endsStatement(text, end) {
		end = skipTo(text, skip(text, end, isBlank), isSpace)
	}
	return between(start, end)
}

// endsStatement reports whether only a comment, or nothing, follows an offset on its line.
func endsStatement(text string, i int) bool {
	i = skip(text, skipSet(text, i, ","), isBlank)
	return i >= len(text) || isOneOf(text[i], "\r\n#;") || hasAnyPrefix(text[i:], "//", "/* ", "-- ", "% ", "<!--")
}

// hasBareLines reports a format in which a value needs no quotes, whatever is in it.
func (a *assignment) hasBareLines() bool {
	switch a.Format {
	case syntax.INI, syntax.Dotenv, syntax.Git, syntax.Npmrc:
		return true
	}
	return a.file.foreign || a.inForeignLine()
}

// inForeignLine reports a line that no reader knows: any in a foreign file, or one that does not fit a format of lines.
func (a *assignment) inForeignLine() bool {
	if a.file.foreign {
		return true
	}
	if a.Format != syntax.INI && a.Format != syntax.Dotenv && a.Format != syntax.YAML {
		return false
	}
	head := upTo(a.Text[a.lineStart:], maxNameBytes)
	first := skip(head, 0, isWordByte)
	isEntry := isOneOf(at(head, skip(head, first, isBlank)), "=:") || isAmong(head[:first], "", "-", "export")
	continuesValue := a.Format == syntax.YAML && isBlank(at(a.Text, a.lineStart-1))
	return !isEntry && !continuesValue
}

// startsStatement reports whether nothing but a keyword or a sign comes before the name on its line.
func (a *assignment) startsStatement() bool {
	const longestHead = 16
	if a.word.Start-a.lineStart > longestHead {
		return false
	}
	head := strings.TrimRight(a.Text[min(a.lineStart, a.word.Start):a.word.Start], " \t\"':$")
	return isAmong(head, "", "set", "export", "override", "let", "var", "const", "local", "#define", "ENV")
}

// isConvincing weighs how the value is joined to its name. The less it looks like an assignment, the more is asked of the value.
func (a *assignment) isConvincing() bool {
	value, isString := a.value.In(a.Text), a.isInQuotes()
	// In a script, $name is being read, as in [ $token = "x" ].
	isRead := at(a.Text, a.word.Start-1) == '$' && (a.isScript() || a.operator == ":")
	assigns := a.operator != "" && !isRead
	after := a.value.End
	if isString {
		after++
	}
	fillsLine := a.startsStatement() && endsStatement(a.Text, after)

	switch {
	case a.isCode() && !a.file.foreign && !isString: // a bare word is mostly a variable
		return assigns && looksRandom(value) == surely
	case assigns && (isString || fillsLine):
		return true
	case fillsLine && a.hasBareLines():
		return true
	case isString && a.inForeignLine() && !a.file.prose && strengthOf(a.name) >= likely:
		return true
	case a.endsRow():
		return true
	case assigns:
		return looksRandom(value) >= probably
	}
	// This is more likely a command or a sentence.
	return isToken(value, probably) && !isCommit(value) && strengthOf(a.name) == certain
}

// isInQuotes is also true where a scheme stands between the quote and the value.
func (a *assignment) isInQuotes() bool {
	return isOneOf(at(a.Text, a.value.End), `"'\`) && strings.ContainsAny(a.Text[a.separator:a.value.Start], `"'`)
}

// endsRow reports a password at the end of a short row of words, as in `user me password x`.
func (a *assignment) endsRow() bool {
	if !a.file.amongSettings || a.file.prose || !a.inForeignLine() || !endsInSecret(a.name) || strengthOf(a.name) != certain {
		return false
	}
	isLast := mayBePassword(a.value.In(a.Text)) && endsStatement(a.Text, a.value.End)
	return isLast && !strings.HasPrefix(a.Text, "#!") && isRow(a.Text[a.lineStart:a.value.End]) && !a.file.hasSentences()
}

// isCodeRatherThanValue reports a value that only says how to get the secret.
func (a *assignment) isCodeRatherThanValue() bool {
	if a.file.foreign || (a.hasBareLines() && a.startsStatement()) {
		return isReference(a.value.In(a.Text)) // any other $ or bracket is plain text there
	}
	return a.isComputed(a.value)
}
