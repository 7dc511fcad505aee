package detect

import "strings"

// A judge weighs the findings of one document, and says which are sure enough to call the file a secret's.
type judge struct {
	*Document
	proof Proof
}

func (d *Document) judge(proof Proof) judge { return judge{d, proof} }

// isSmallSetting reports a file that may be a login as a whole, so that a secret in it needs no name.
func (j judge) isSmallSetting() bool {
	return j.proof == Plausible && j.file.amongSettings && j.file.isSmall()
}

// isAccount reports settings that say where to log in. A password in them may look like any word.
func (j judge) isAccount() bool {
	return j.proof == Plausible && j.file.amongSettings && j.file.namesServer()
}

// weigh says why a finding counts as a secret, if it does.
func (j judge) weigh(f Finding) Reason {
	const shortestKey = 100 // with its first and last line
	value := f.Value.In(j.Text)
	passesProof := j.proof == Plausible || looksRandom(value) >= probably
	switch {
	case f.Lookalike:
		return Nothing
	case strings.Contains(value, pemBegin) && strings.Contains(value, "PRIVATE KEY") && len(value) >= shortestKey:
		return PrivateKey
	case j.isStandIn(value):
		return Nothing
	case passesProof && len(appendTokens(nil, j.Text, f.Value)) > 0:
		return KnownToken
	case passesProof && (f.rule == byWebhook || j.inURL(f.Value)):
		return URLPassword
	case f.rule == byLooks && j.isSmallSetting():
		return RandomValue
	case f.rule == byLooks:
		return Nothing
	case j.isNamed(f.Name, f.Scope, value), j.isNamedInside(f, value):
		return NamedValue
	case f.rule == byLogin && j.proof == Plausible:
		return NamedValue
	case f.rule == byAddress && passesProof:
		return URLPassword
	}
	return Nothing
}

// inURL reports the login of a URL, or the path of a webhook.
func (j judge) inURL(value span) bool {
	const reach = 256
	before := j.Text[max(0, value.Start-reach):value.Start]
	_, afterScheme, ok := strings.Cut(before[strings.LastIndexAny(before, " \t\r\n\"'")+1:], "://")
	return ok && (at(j.Text, value.End) == '@' || afterScheme == "" || strings.Contains(afterScheme, "hooks"))
}

// isStandIn reports a value that only shows where a secret would go.
func (j judge) isStandIn(value string) bool {
	const longestBlank = 40
	lower := strings.ToLower(value)
	switch {
	case strings.Trim(lower, "x*.:•…_- ") == "":
		return true
	case isBlankToFill(lower) && len(value) <= longestBlank && looksRandom(value) < probably:
		return true
	case isAmong(lower, "changeme", "change_me", "change-me", "password", "pass", "secret", "token", "string", "redacted", "todo"):
		return true
	case j.proof == Plausible:
		return false
	}
	for _, word := range []string{"example", "xxxx", "your", "dummy", "sample", "placeholder", "..."} {
		if strings.Contains(lower, word) {
			return true
		}
	}
	return false
}

// isBlankToFill tells <token> and %PASSWORD% from a password that starts with such a sign.
func isBlankToFill(lower string) bool {
	if hasAnyPrefix(lower, "<", "%", "[", "{") {
		return !hasDigit(lower) || strings.ContainsAny(lower[1:], ">%]})$")
	}
	return strings.HasPrefix(lower, "your")
}

// isNamedInside weighs a secret by the name that it has inside a longer value.
func (j judge) isNamedInside(f Finding, value string) bool {
	inResourceName := at(j.Text, f.Value.Start-1) == ':' // as in arn:…:secret:NAME
	return f.innerName != "" && !inResourceName && j.isNamed(f.innerName, nil, value)
}

// isNamed reports whether a name and its value together pass the proof.
func (j judge) isNamed(name string, scope *Scope, value string) bool {
	strength, isRandom := strengthOf(name), looksRandom(value) >= probably
	switch {
	case namesHandle(name):
		return false
	case j.proof == Evident:
		return strength == certain && isRandom
	case isSeedPhrase(name, value):
		return true
	case strength == doubtful && lastWord(name) == "key" && !j.file.namesSecrets: // mostly a map's
		return isRandom && !scope.inList() && !isCommit(value)
	case isRandom, namesLogin(name) && isUserAndPassword(value):
		return true
	}
	return strength != harmless && j.isWeakSecret(name, scope, value)
}

// isWeakSecret weighs a value that a person may have chosen, under a secret's name.
func (j judge) isWeakSecret(name string, scope *Scope, value string) bool {
	strength, last := strengthOf(name), lastWord(name)
	isScriptsOwn := j.isScript() && name != strings.ToUpper(name) // its own variables are in lower case
	isSentence := strings.Contains(value, " ") && !isAmong(last, "password", "passphrase")
	namesPassword := strings.Contains(last, "pass") || hasAnyPrefix(last, "pw", "psw") || hasWord(name, "nickserv")
	switch {
	case isVariableName(value):
		return false
	case !hasDigit(value) && (!isAlnum(at(value, 0)) || isScriptsOwn):
		return false
	case j.file.namesSecrets:
		return (strength == certain || hasDigit(value)) && j.isChosenPassword(value, last)
	case isSentence, strength < certain:
		return false
	case isAmong(last, "raw", "plaintext") && j.isAccount():
		return mayBePassword(value)
	case namesPassword:
		return j.isChosenPassword(value, last)
	}
	// An editor's theme lists the tokens of a language, as plain words.
	mayBeWord := strengthOf(last) != harmless && !scope.inList() && !strings.Contains(value, ".") && !isLabel(value, last)
	return len(value) >= 8 && !hasAny(value, isBlank) && (hasDigit(value) || mayBeWord)
}

// isChosenPassword tells a password from a form's label. One capitalised word could be either.
func (j judge) isChosenPassword(value, lastOfName string) bool {
	const shortest = 4
	if len(value) < shortest {
		return false
	}
	return !isLabel(value, lastOfName) || (!strings.Contains(value, " ") && j.isAccount())
}
