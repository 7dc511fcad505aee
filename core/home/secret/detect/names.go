package detect

import (
	"iter"
	"slices"
	"strings"
)

// maxNameBytes is the length past which text is not read as a name.
const maxNameBytes = 256

// strength says how surely a name announces a secret.
type strength int

const (
	harmless strength = iota
	doubtful          // a lone "key", which is mostly a map's or a keyboard's
	likely            // "key" or "auth" among other words
	certain
)

// isSecret reports whether a value under that name is to be masked.
func isSecret(name, value string) bool {
	switch strengthOf(name) {
	case harmless:
		return isSecretByValue(name, value)
	case doubtful:
		mayBeKey := len(value) >= 8 && hasDigit(value) && !strings.ContainsAny(value, " \t\\")
		return (mayBeKey || isToken(value, probably)) && !isOrdinary(value) && !isKeystroke(value)
	case likely:
		return len(value) >= 5 && !isOrdinary(value) && !isKeystroke(value)
	default:
		return !isOrdinary(value)
	}
}

// isSecretByValue is for the names that are a secret's only with a certain kind of value.
func isSecretByValue(name, value string) bool {
	switch {
	case !containsSecretWord(name):
		return false
	case isSeedPhrase(name, value), isUserAndPassword(value) && namesLogin(name):
		return true
	case namesGroupOfSecrets(name):
		return isToken(value, possibly)
	}
	isSessionID := isDigest(value) && hasWord(name, "session")
	return carriesLogin(name) && isToken(value, probably) && !isSessionID
}

// meaningOf spells out pwd, which is the working directory if its value is a path.
func meaningOf(name, value string) string {
	if strings.EqualFold(name, "pwd") && !strings.Contains(value, "/") {
		return "password"
	}
	return name
}

func strengthOf(name string) strength {
	if len(name) > maxNameBytes || !containsSecretWord(name) {
		return harmless
	}
	name = name[strings.LastIndexAny(name, ":/")+1:] // npm's //host/:_authToken, vim's g:token
	if strings.EqualFold(name, "key") {
		return doubtful
	}
	strongest, isFirst, inCapitals := harmless, true, isUpper(at(name, len(name)-1))
	qualified, public, describesIt := false, false, false
	for word := range wordsOf(name) {
		if s := strengthOfWord(word, isFirst, inCapitals); s != harmless {
			strongest, describesIt = max(strongest, s), false
		}
		qualified = qualified || isQualifier(word)
		public = public || isPublicKind(word)
		describesIt = describesIt || isAttribute(word)
		isFirst = false
	}
	switch {
	case strongest == harmless, describesIt, public && strongest < certain:
		return harmless
	case qualified:
		return certain
	}
	return strongest
}

func strengthOfWord(word string, isFirst, inCapitals bool) strength {
	switch {
	case slices.Contains(certainWords, word), endsInSecret(word):
		return certain
	case word == "pwd" && !isFirst: // MYSQL_PWD, but not the working directory
		return certain
	case slices.Contains(likelyWords, word), slices.Contains(capitalWords, word) && inCapitals:
		return likely
	case slices.Contains(capitalWords, word):
		return doubtful
	}
	return harmless
}

// endsInSecret also knows words that are run together, as in PGPASSWORD.
func endsInSecret(word string) bool {
	if slices.ContainsFunc(certainEndings, func(ending string) bool { return strings.HasSuffix(word, ending) }) {
		return true
	}
	// Not bypass, or a compiler's passes.
	whose, isPass := strings.CutSuffix(word, "pass")
	return isPass && isAmong(whose, "remote", "user", "db", "admin", "proxy", "smtp", "imap", "key", "store")
}

// namesGroupOfSecrets reports whether a list or table of that name is one of secrets.
func namesGroupOfSecrets(name string) bool {
	return strengthOf(strings.TrimSuffix(name, "s")) != harmless
}

// carriesLogin knows the names that are a secret's only if their value looks like one.
func carriesLogin(name string) bool {
	last := lastWord(name)
	if kind, isKey := strings.CutSuffix(last, "key"); isKey {
		return !isAmong(kind, "", "pub", "public", "host", "gpg", "signing", "cache")
	}
	return slices.Contains(carrierWords, last)
}

// namesLogin knows the names under which a user and a password stand together.
func namesLogin(name string) bool {
	return hasWord(name, loginWords...) || strings.HasSuffix(lastWord(name), "auth")
}

func isSeedPhrase(name, value string) bool {
	const fewestWords = 12
	return strings.Count(value, " ") >= fewestWords-1 && hasWord(name, seedWords...) && value == strings.ToLower(value)
}

// namesHandle reports a name such as next_page_token, whose value opens nothing.
func namesHandle(name string) bool {
	if last := lastWord(name); strings.Contains(last, "pass") || last == "secret" {
		return false
	}
	words := slices.Collect(wordsOf(upTo(name, maxNameBytes)))
	return slices.Contains(words, "public") || (len(words) > 1 && isAmong(words[len(words)-2], "cache", "page", "idempotency"))
}

// namesIdentity reports whether a member says which thing its object is about.
func namesIdentity(name string) bool {
	return hasWord(name, "name", "id", "host", "hostname", "server", "url", "uri", "endpoint", "registry", "repository", "user", "username")
}

// namesDigest reports a name whose value looks random and is no secret.
func namesDigest(name string) bool {
	return namesIdentity(name) || hasWord(name, "uuid", "guid", "hash", "sum", "checksum", "digest", "sha", "fingerprint",
		"version", "rev", "revision", "commit", "head", "etag", "lock", "stamp")
}

// wordsOf splits a name at punctuation, digits and camelCase, in lower case.
func wordsOf(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		lower := lowerASCII(name)
		for start := skipTo(name, 0, isLetter); start < len(name); {
			end := start + 1
			for isLetter(at(name, end)) && !startsHump(name, end) {
				end++
			}
			if !yield(lower[start:end]) {
				return
			}
			start = skipTo(name, end, isLetter)
		}
	}
}

// startsHump reports the K of apiKey and of APIKey.
func startsHump(name string, i int) bool {
	return isUpper(name[i]) && (isLower(at(name, i-1)) || isLower(at(name, i+1)))
}

func lastWord(name string) (last string) {
	for word := range wordsOf(name[max(0, len(name)-maxNameBytes):]) {
		last = word
	}
	return last
}

func hasWord(name string, wanted ...string) bool {
	for word := range wordsOf(upTo(name, maxNameBytes)) {
		if slices.Contains(wanted, word) {
			return true
		}
	}
	return false
}
