package codekeys

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/gitconfig"
)

// Git returns the format of a repository's config. A key is harmless only if it cannot change
// what the host runs, where it pushes, or who it commits as.
func Git(ofSubmodule bool) Format {
	return func(base, ours, onto []byte, part Part) ([]byte, error) {
		change := gitChange{base: gitKeys(base), ours: gitKeys(ours), onto: gitKeys(onto), ofSubmodule: ofSubmodule}
		// git never takes this key out, so the file was emptied or overwritten rather than edited.
		version := keyID{"core", "repositoryformatversion"}
		if part == Harmless && change.base[version] != nil && change.ours[version] == nil {
			return nil, errors.New("it is no longer a repository's config")
		}
		return sectioned{gitLines, change.partOf}.carry(base, ours, onto, part)
	}
}

// gitChange is the three versions of a config, by key. Some keys are judged by their neighbours.
type gitChange struct {
	base, ours, onto map[keyID][]line
	ofSubmodule      bool
}

func gitKeys(config []byte) map[keyID][]line {
	lines, _ := gitLines(config) // carry reports a text that cannot be read
	return byKey(lines)
}

func (c gitChange) partOf(was, is []line) Part {
	if c.isHarmless(was, is) {
		return Harmless
	}
	return Code
}

func (c gitChange) isHarmless(was, is []line) bool {
	l := slices.Concat(was, is)[0]
	section, _, hasSubsection := strings.Cut(l.section, "\x00")
	if hasSubsection {
		section += ".*"
	}
	name := section + "." + l.key
	isAdded := len(was) == 0 && len(is) == 1
	switch {
	case name == "branch.*.remote", name == "branch.*.merge":
		return c.startsTracking(l.section)
	case name == "core.worktree":
		// Without the key, a submodule's work tree is where its .git file is.
		return c.ofSubmodule && len(is) == 0
	case isAdded && slices.Contains(assets.GitInitSettings, name+"="+l.value):
		return true
	}
	return slices.Contains(assets.HarmlessGitKeys, name) || slices.Contains(assets.HarmlessGitKeys, section)
}

// startsTracking reports whether a branch that tracked nothing now tracks the repository itself, or a remote that
// the user had and still has. Git takes any other name for a path, and a push would run the hooks that are there.
// To stop tracking is not harmless either: pushes then go to origin, and a later run could choose afresh.
func (c gitChange) startsTracking(branch string) bool {
	remoteKey, mergeKey := keyID{branch, "remote"}, keyID{branch, "merge"}
	if c.base[remoteKey] != nil || c.base[mergeKey] != nil || len(c.ours[remoteKey]) != 1 {
		return false
	}
	remote := c.ours[remoteKey][0].value
	url := keyID{"remote\x00" + remote, "url"}
	return remote == "." || (c.base[url] != nil && c.onto[url] != nil)
}

// gitLines cuts a config at its settings. Only what is read here is ever written into another file, and in a plain spelling.
func gitLines(data []byte) ([]line, error) {
	// git ends a key's name at a NUL, so a subsection could spell any other key.
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("it is not text")
	}
	at := len(data) - len(bytes.TrimPrefix(data, byteOrderMark))
	lines := []line{{text: string(data[:at])}}
	take := func(l line, start, end int) {
		start = at + len(bytes.TrimRight(data[at:start], " \t"))
		l.text = string(data[start:end])
		lines, at = append(lines, line{between: true, text: string(data[at:start])}, l), end
	}
	for s := range gitconfig.Settings(data) {
		l := line{section: s.Section, key: s.Key, value: s.Value, fresh: "\t" + s.Key + " = " + plain(s.Value) + "\n"}
		if s.Subsection != "" {
			l.section += "\x00" + s.Subsection
		}
		if s.Bare {
			l.value, l.fresh = "true", "\t"+s.Key+"\n"
		}
		if s.Section != "" && s.Header >= at {
			header, _, _ := bytes.Cut(data[s.Header:s.Start], []byte("\n"))
			take(line{section: l.section}, s.Header, min(s.Header+len(header)+1, s.Start))
		}
		s.Key, s.Bare = "", true
		l.header = strings.TrimSpace(s.String()) + "\n"
		take(l, s.Start, s.End)
	}
	return append(lines, line{between: true, text: string(data[at:])}), nil
}

// plain quotes a value only where git would.
func plain(value string) string {
	if quoted := gitconfig.Quote(value); len(quoted) != len(value)+2 || strings.ContainsAny(value, "#;\r") || strings.TrimSpace(value) != value {
		return quoted
	}
	return value
}
