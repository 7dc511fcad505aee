package detect

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"example.com/quarters/core/text/syntax"
)

// These know the files that are a secret as a whole. They can be hidden, but not masked.

// isKeyStore goes by a file's name and first bytes, since what is in one cannot be read.
func isKeyStore(name string, data []byte, proof Proof) bool {
	const keePass, javaKeys, elf, machO, zip = "\x03\xd9\xa2\x9a", "\xfe\xed\xfe\xed", "\x7fELF", "\xcf\xfa\xed\xfe", "PK"
	base, head := strings.ToLower(path.Base(name)), string(data[:min(len(data), len(keePass))])
	// These hold no secret, and builds need them.
	holdsCertificates := hasWord(base, "trust", "truststore", "trusted") || strings.Contains(base, "cacert") || base == "debug.keystore"
	switch {
	case head == keePass:
		return true
	case holdsCertificates:
		return false
	case head == javaKeys, isAmong(path.Ext(base), ".p12", ".pfx", ".jks", ".keystore", ".kdbx", ".keytab", ".macaroon"):
		return true
	case hasAnyPrefix(head, elf, machO, zip), proof == Evident && path.Ext(base) != ".key":
		return false
	}
	return NamesSecrets(name) && (IsBinary(data) || isCiphertext(data))
}

// isCiphertext knows the random bytes that happen to have no zero among them: over a quarter are not UTF-8.
func isCiphertext(data []byte) bool {
	head := data[:min(len(data), largestLogin)]
	return 4*len(bytes.ToValidUTF8(head, nil)) < 3*len(head)
}

// puttyKey finds the key in one of PuTTY's files.
func puttyKey(text string) []clue {
	if !strings.HasPrefix(text[syntax.AfterBOM(text):], "PuTTY-User-Key-File") {
		return nil
	}
	// The key is what follows this heading, whether or not it looks like one.
	if heading := strings.Index(text, "\nPrivate-Lines:"); heading >= 0 && len(linesOfBase64(text[heading:])) == 0 {
		return []clue{{between(heading+1, len(text)), PrivateKey}}
	}
	return linesOfBase64(text)
}

func linesOfBase64(text string) (found []clue) {
	for line := range linesOf(text) {
		line = trimEnd(text, line)
		if length(line) >= shortestToken && hasOnly(line.In(text), isTokenByte) && !isOrdinary(line.In(text)) {
			found = append(found, clue{line, PrivateKey})
		}
	}
	return found
}

// loneToken returns the text if it is one secret and nothing else.
func (j judge) loneToken(name string) (clue, bool) {
	all := trimEnd(j.Text, between(skip(j.Text, syntax.AfterBOM(j.Text), isSpace), len(j.Text)))
	return clue{all, LoneToken}, j.isLoneToken(name, all.In(j.Text))
}

func (j judge) isLoneToken(name, text string) bool {
	const longest = 8 << 10
	if j.proof == Plausible && len(text) < largestLogin && isKeyInNumbers(text) {
		return true
	}
	if len(text) > longest || strings.ContainsAny(text, "\r\n") || strings.Contains(text, "://") {
		return false
	}
	if isOrdinary(text) || isReference(text) || j.isStandIn(text) {
		return false
	}
	base, randomness := path.Base(name), looksRandom(text)
	isOneWord := hasOnly(strings.TrimRight(text, "="), func(c byte) bool { return isWordByte(c) || isOneOf(c, "+/:|~") })
	if j.proof == Plausible && j.file.namesSecrets && strings.Contains(strings.ToLower(base), "pass") {
		// A password may be any text but a comment or a setting.
		return isOneWord || (len(text) >= 4 && text[0] != '#' && formatOfLine(text) == "")
	}
	switch {
	case !isOneWord:
		return false
	case hasTokenShape(text):
		return true
	case j.proof == Evident:
		return j.file.namesSecrets && randomness >= probably
	case j.file.namesSecrets:
		return len(text) >= 12 || (len(text) >= 8 && hasDigit(text))
	case j.isSmallSetting() && carriesLogin(base) && randomness >= probably:
		return true
	case namesDigest(base):
		return false
	}
	// Hex is a hash, unless it has a dotfile at the top of the home to itself.
	isHash := (isDigest(text) || isHex(text)) && (name != base || base[0] != '.')
	isRandom := (len(text) >= shortestToken && randomness >= probably) || (j.isSmallSetting() && randomness == surely)
	return isRandom && !isHash
}

// isKeyInNumbers reports a text that is one list of as many bytes as a key has, of which few are equal.
func isKeyInNumbers(text string) bool {
	if at(text, 0) != '[' {
		return false
	}
	numbers := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("[], \r\n\t", r) })
	count := len(numbers)
	isNoByte := func(number string) bool { return len(number) > len("255") || !hasOnly(number, isDigit) }
	if (count != 32 && count != 64) || slices.ContainsFunc(numbers, isNoByte) {
		return false
	}
	slices.Sort(numbers)
	return 4*len(slices.Compact(numbers)) >= 3*count
}

// randomWordsOfLogins is for a file of logins in a format of its own: it finds each long random word that is not said to be public.
func randomWordsOfLogins(text string) (found []clue) {
	if strings.Contains(text, pemBegin) {
		return nil // a certificate or a public key, since no private one was found
	}
	previous := ""
	for word := range tokenWords(text) {
		if mayBeLogin(previous, word.In(text)) {
			found = append(found, clue{word, NamedValue})
		}
		previous = word.In(text)
	}
	return found
}

// linesOfLogins takes every line for a login, if the file's whole name says that it has nothing else,
// or if it is no more than a user on one line and a password on the next.
func linesOfLogins(name, text string) (found []clue) {
	if !namesListOfLogins(name) {
		words := strings.Fields(text[syntax.AfterBOM(text):])
		if len(words) != 2 || !strings.Contains(strings.TrimSpace(text), "\n") || !mayBePassword(words[1]) {
			return nil
		}
	}
	for line := range linesOf(text) {
		line = trimEnd(text, between(skip(text, line.Start, isBlank), line.End))
		if length(line) > 0 && text[line.Start] != '#' && !strings.Contains(line.In(text), MarkPrefix) {
			found = append(found, clue{line, NamedValue})
		}
	}
	return found
}

// IsValueOf reports whether a file is a secret, given that a variable of that name is set to its text.
func IsValueOf(variable string, data []byte) bool {
	value := strings.TrimSpace(string(data))
	if strings.Contains(value, "\n") || IsBinary(data) {
		return false
	}
	return isSecret(variable, value) || (looksRandom(value) >= probably && !namesDigest(variable))
}
