package detect

import "strings"

// A lookalike is code that stands where a secret might. Emptying it would break the code.
// A value that looks random is never one.

// isLookalike goes by the name and the value alone.
func isLookalike(name, value string) bool {
	namesProgram := strings.HasSuffix(lowerASCII(name), "askpass")
	isPattern := strengthOf(name) == doubtful && (strings.Contains(value, "[0-9]") || strings.Contains(value, "[a-z]"))
	return (namesProgram || isPattern) && looksRandom(value) < probably
}

// isLookalike also knows the text of a help message, and the patterns of vim's syntax files.
func (p pair) isLookalike(value span) bool {
	word := value.In(p.Text)
	if isLookalike(p.name, word) {
		return true
	}
	isPattern := p.isCode() && isAmong(p.first, "syn", "syntax") && p.previous == "match"
	isHelp := p.isFlag() && p.spaced && !p.isString(value) && (spellsName(word, p.name) || goesOnWithSentence(word))
	return (isPattern || isHelp) && looksRandom(word) < surely && len(appendTokens(nil, p.Text, value)) == 0
}

// spellsName reports the second word of `--api-key API_KEY`.
func spellsName(word, name string) bool {
	letters := strings.NewReplacer("-", "", "_", "")
	return hasAny(word, isUpper) && strings.EqualFold(letters.Replace(word), letters.Replace(name))
}

func goesOnWithSentence(word string) bool {
	return isAmong(word, "and", "or", "but", "is", "to", "for", "with", "if", "option", "flag")
}

// isLookalikeLogin knows the programs whose -u takes no user, as in `date -u +%H:%M`.
func (r *wordReader) isLookalikeLogin(flag, password span) bool {
	if flag.In(r.Text) != "-u" || looksRandom(password.In(r.Text)) == surely {
		return false
	}
	argument := strings.TrimLeft(r.Text[flag.End:password.Start], " \t\\\"'")
	isDateFormat := strings.HasPrefix(argument, "+") && strings.Contains(argument, "%")
	return isDateFormat || isAmong(r.previous, "date", "gdate", "diff", "sort", "rsync")
}
