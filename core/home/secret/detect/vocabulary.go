package detect

import (
	"slices"
	"strings"
	"sync"
)

// The words that can make a name a secret's. Each list here must be in secretWords.
var (
	// certainWords announce a secret by themselves.
	certainWords = []string{
		"pass", "pw", "psw", "pswd", "pword", "passwort", "passcode", "sshpass", "nickserv", "credential", "credentials", "authorization",
	}
	// certainEndings do so also where words are run together, as in PGPASSWORD.
	certainEndings = []string{"token", "secret", "password", "passwd", "passphrase", "apikey", "secretkey", "accesskey", "privatekey", "authkey"}
	likelyWords    = []string{"key", "auth", "oauth", "creds", "totp"}
	// In lower case, these are mostly a pattern or a marker.
	capitalWords = []string{"pat", "cookie"}
	// carrierWords name a secret only if the value looks like one.
	carrierWords = []string{"session", "bearer", "jwt", "access", "refresh", "psk", "api"}
	// loginWords name a user and a password that stand together.
	loginWords = []string{"login", "sasl", "basic", "userpwd", "userinfo"}
	// accountWords may do so too.
	accountWords = []string{"host", "server", "user", "account"}
	// seedWords name the words from which a wallet derives its keys.
	seedWords = []string{"mnemonic", "seed", "recovery"}
)

// isQualifier knows the words that leave no doubt about a key, as in API_KEY.
func isQualifier(word string) bool {
	return isAmong(word, "api", "private", "access", "license", "encryption", "master", "raw", "plaintext")
}

// isPublicKind knows the words that make a key harmless, as in PUBLIC_KEY or LEADER_KEY.
func isPublicKind(word string) bool {
	return isAmong(word, "public", "pub", "publishable", "gpg", "bind", "binding", "leader", "prefix", "hot", "sort")
}

// isAttribute knows the words that turn a secret's name into that of a fact about it, as in PASSWORD_STORE_DIR.
func isAttribute(word string) bool {
	switch word {
	case "dir", "directory", "path", "file", "filename", "home", "sock", "socket", "url", "uri", "endpoint", "host", "domain", "port",
		"cmd", "command", "commands", "helper", "program", "provider", "backend", "store", "eval", "process", "source", "env", "var",
		"timeout", "ttl", "time", "delay", "expiry", "expires", "length", "size", "limit", "count", "max", "min",
		"name", "user", "username", "email", "type", "mode", "method", "format", "style", "scheme", "algorithm", "pattern", "regex",
		"prompt", "color", "foreground", "background", "icon", "symbol", "char", "map", "table", "bindings", "enabled", "opts", "options":
		return true
	}
	return false
}

// A stem is three letters in a row, at five bits each, so that their case is lost.
type stem uint16

const allStems = 1 << 15

func (s stem) next(c byte) stem { return (s<<5 | stem(c&31)) % allStems }

// A wordIndex finds the words above in a name, by their last three letters.
type wordIndex struct {
	hasStem [allStems]bool
	words   map[stem][]string
}

// secretWords is made from those lists, so it cannot fall behind them.
var secretWords = sync.OnceValue(func() *wordIndex {
	index := &wordIndex{words: map[stem][]string{}}
	for _, word := range slices.Concat(certainWords, certainEndings, likelyWords, capitalWords, carrierWords, loginWords, accountWords, seedWords) {
		for before := range stem(32) { // any byte may come before a word of two letters
			last := before
			for i := range len(word) {
				last = last.next(word[i])
			}
			if !slices.Contains(index.words[last], word) {
				index.hasStem[last], index.words[last] = true, append(index.words[last], word)
			}
		}
	}
	return index
})

// containsSecretWord is false for most names, and spares splitting them into words.
func containsSecretWord(name string) bool {
	index, last := secretWords(), stem(0)
	for i := range len(name) {
		last = last.next(name[i])
		if !index.hasStem[last] {
			continue
		}
		for _, word := range index.words[last] {
			if strings.EqualFold(name[max(0, i+1-len(word)):i+1], word) {
				return true
			}
		}
	}
	return false
}
