package detect

import (
	"slices"
	"strings"
)

// hexWords finds the hex and the UUIDs that may be secrets. Most are hashes or ids, so the more a file
// looks like a login, the more of them count. Most of all if it has another secret with no name.
func (d *Document) hexWords(besideUnnamed bool) (found []Finding) {
	text, name := d.Text, ""
	isLogin := besideUnnamed || len(d.Findings) > 0
	for word := range tokenWords(text) {
		value := word.In(text)
		// The items of a list share its name, so neither a dash nor another item is one.
		isItem := value == "-" || isHexKey(value) || looksRandom(value) == surely
		isJSONKey := strings.HasPrefix(text[word.End:], `":`)
		if isJSONKey || !isItem {
			name = strings.TrimSuffix(value, "s")
			isLogin = isLogin || isAmong(lowerASCII(value), "user", "username", "email", "login")
			continue
		}
		if !isHexKey(value) || namesDigest(name) || d.overlaps(word) {
			continue
		}
		isUUID := strings.Contains(value, "-") // which no public key is
		if (isUUID || !isPublished(text, word, name)) && (besideUnnamed || !namesThing(name)) {
			found = append(found, byLooks.found(word))
		}
	}
	if isLogin {
		return found
	}
	hashLengths := []int{32, uuidLength, 56, sha256Length, 96, 128}
	return slices.DeleteFunc(found, func(f Finding) bool { return slices.Contains(hashLengths, length(f.Span)) })
}

// isHexKey takes a UUID too, but never what may be a commit's hash.
func isHexKey(word string) bool {
	const shortest = 32
	return shortest <= len(word) && len(word) <= longestUnnamed && isHex(word) && !isCommit(word) && looksRandom(word) >= probably
}

// namesThing knows the names whose value in hex mostly says only which one is meant.
func namesThing(name string) bool {
	return hasWord(name, "tenant", "org", "organization", "project", "workspace", "subscription", "account", "team", "zone", "client",
		"device", "machine", "instance", "installation", "profile", "identifier", "current", "active", "md", "crc", "signingkey", "gpg", "pgp")
}
