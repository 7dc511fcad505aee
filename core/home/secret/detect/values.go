package detect

import (
	"net/netip"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/quarters/core/text/syntax"
)

// MarkPrefix starts the mark in every placeholder. A value that has one is masked already.
const MarkPrefix = "quarters_masked_"

// isOrdinary reports whether a value is no secret under any name: nothing, a
// switch, a small number or a sign, the path of a file, or a placeholder.
func isOrdinary(value string) bool {
	if len(value) <= len("keychain") {
		switch strings.ToLower(strings.TrimSpace(value)) {
		case "", "~", "true", "false", "yes", "no", "on", "off", "null", "nil", "none", "auto", "always", "never", "default", "keyring", "keychain":
			return true
		}
	}
	if len(value) < 3 && !hasAny(value, isLetter) {
		return true
	}
	// A key in base64 can start with a slash too, so only the usual roots count.
	isPath := hasAnyPrefix(value, "~/", "./", "../", "/home/", "/Users/", "/root/", "/etc/", "/usr/", "/var/", "/opt/",
		"/run/", "/tmp/", "/dev/", "/mnt/", "/srv/", "/nix/", "/path/", "/Library/", "/Volumes/")
	return isPath || strings.Contains(value, MarkPrefix)
}

// isReference reports whether a value only says where to get the secret.
func isReference(value string) bool {
	rest, ok := strings.CutPrefix(value, "$")
	if !ok {
		return hasAnyPrefix(value, "{{", "{env:", "op://", "os.environ/")
	}
	// $ecret1 is more likely a password than a variable.
	isVariable := syntax.IsName(rest) && (rest == strings.ToUpper(rest) || !hasDigit(rest))
	return isVariable || hasAnyPrefix(rest, "{", "(", "HOME/")
}

func isKeystroke(value string) bool {
	return hasAnyPrefix(strings.ToLower(upTo(value, len("control"))),
		"^", "<", `\e`, `\c`, "c-", "m-", "ctrl", "control", "alt+", "alt-", "shift", "cmd+", "cmd-", "super+", "meta+")
}

// isVariableName knows a value such as OPENAI_API_KEY.
func isVariableName(value string) bool {
	return strings.Contains(value, "_") && hasOnly(value, func(c byte) bool { return isUpper(c) || c == '_' })
}

// isLabel reports text that a form would show for a secret's field, in any language. word is the last of the field's name.
func isLabel(value, word string) bool {
	if strings.ContainsFunc(value, func(r rune) bool { return unicode.IsDigit(r) || strings.ContainsRune("@#$%^&*_+=", r) }) {
		return false
	}
	first, _ := utf8.DecodeRuneInString(value)
	startsSentence := unicode.IsLetter(first) && !unicode.IsLower(first) && value[1:] == strings.ToLower(value[1:])
	speaksOfField := strings.Contains(value, " ") && strings.Contains(strings.ToLower(value), word)
	return startsSentence || speaksOfField
}

// mayBePassword is asked of a word that stands where a password could.
func mayBePassword(word string) bool {
	const shortest = 6
	if len(word) < shortest || hasOnly(word, isDigit) || strings.ContainsAny(word, `/<>(){}"',;`) {
		return false
	}
	return !isOrdinary(word) && !isReference(word) && !isHostName(word) && !isLabel(word, "")
}

// isUserAndPassword reports the value of HTTP's basic authentication.
func isUserAndPassword(value string) bool {
	user, password, _ := strings.Cut(value, ":")
	return user != "" && mayBePassword(password) && !strings.Contains(password, ":") && !hasAny(value, isBlank)
}

// isHostName is also true of most files' names.
func isHostName(word string) bool {
	ending := strings.TrimPrefix(path.Ext(word), ".")
	return word == "localhost" || (len(ending) >= 2 && hasOnly(ending, isLower) && hasOnly(word, isWordByte))
}

// isServer is stricter than isHostName.
func isServer(word string) bool {
	if isDigit(at(word, len(word)-1)) {
		address, err := netip.ParseAddr(word)
		return err == nil && address.Is4()
	}
	ending := path.Ext(word)
	inCountry := len(ending) == len(".de") && strings.Count(word, ".") > 1
	return isHostName(word) && (inCountry || isAmong(ending, ".com", ".net", ".org", ".edu", ".gov", ".io", ".lan", ".internal"))
}

const (
	uuidLength   = 36
	commitLength = 40
	sha256Length = 64
)

// isHex allows the dashes of a UUID.
func isHex(value string) bool {
	return hasOnly(value, func(c byte) bool { return isDigit(c) || isOneOf(c, "abcdefABCDEF-") })
}

func isCommit(value string) bool { return len(value) == commitLength && isHex(value) }

// isDigest reports what may be a commit's hash, a checksum or a UUID.
func isDigest(value string) bool {
	value = value[strings.IndexByte(value, ':')+1:] // as in sha256:…
	return slices.Contains([]int{uuidLength, commitLength, sha256Length}, len(value)) && isHex(value)
}
