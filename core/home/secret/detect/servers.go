package detect

import "strings"

// These know the logins that stand under the name of their server.

// Bundler keeps each server's login under the server's address, as in BUNDLE_GEMS__EXAMPLE__COM.
const bundlerPrefix = "BUNDLE_"

func endOfBundlerKey(text string, word span) int {
	end := skipTo(upTo(text, word.End+maxNameBytes), word.End, isSpace)
	if strings.HasPrefix(text[word.End:], "://") && text[end-1] == ':' {
		return end - 1
	}
	return word.End
}

// namesOneServer reports a name that is a server's address.
func namesOneServer(name string) bool {
	if address, ok := strings.CutPrefix(name, bundlerPrefix); ok {
		return strings.Contains(address, "__") && !hasAnyPrefix(address, "BUILD__", "LOCAL__", "MIRROR__", "GEM__TEST", "GEM__CI")
	}
	return strings.IndexByte(name, '.') > 0 && isServer(name)
}

// isLoginToServer reports user:password under a name that says where it is for, rather than what it is.
func isLoginToServer(name, value string) bool {
	user, password, _ := strings.Cut(value, ":")
	isPair := user != "" && hasOnly(user, func(c byte) bool { return isWordByte(c) || c == '@' }) && !hasWord(user, "sha", "md")
	isRandomPair := isPair && !strings.HasPrefix(password, "//") && !strings.Contains(password, ":") && looksRandom(password) >= probably
	switch {
	case !namesOneServer(name):
		return isRandomPair && (hasWord(name, accountWords...) || namesLogin(name))
	case strings.HasPrefix(name, bundlerPrefix):
		return isUserAndPassword(value) || looksRandom(value) >= probably
	}
	return isRandomPair || (isUserAndPassword(value) && hasDigit(password))
}
