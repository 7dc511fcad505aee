package settings

import (
	"slices"
	"strings"
	"unicode"

	"example.com/quarters/core/fault"
)

// Lend is a use of the host's credentials: git, or the words that a command starts with.
type Lend string

// The lends that are no commands.
const (
	LendGitRead Lend = "git:read" // fetches
	LendGit     Lend = "git"      // also signs, and pushes without touching the default branch or dropping others' commits
	LendGitAll  Lend = "git:all"  // also pushes to the default branch, and rewrites or deletes any other
)

// ParseLend reads a lend, and leaves one space between its words.
func ParseLend(text string) (Lend, error) {
	words := strings.Fields(text)
	lend := Lend(strings.Join(words, " "))
	folded := Lend(strings.ToLower(string(lend)))
	switch {
	case folded.IsGit():
		return folded, nil
	case lend == "", strings.ContainsFunc(string(lend), unicode.IsControl), strings.HasPrefix(string(folded), "git:"):
		return "", fault.New(fault.InvalidInput, "cannot lend %q", text).WithHint(`lend git, git:read, git:all, or a command such as "gh pr"`)
	case strings.EqualFold(words[0], "git"):
		return "", fault.New(fault.InvalidInput, "cannot lend %q: on the host, git would obey files that the run can write", text).
			WithHint("lend git or git:read")
	case strings.Contains(words[0], "/"), strings.ContainsAny(words[0][:1], ".-"):
		return "", fault.New(fault.InvalidInput, "cannot lend %q: it does not start with the name of a command", text).
			WithHint("put the program on your PATH, outside the project, and lend its name")
	}
	return lend, nil
}

// IsGit reports whether the lend is one of git's, and so no command.
func (l Lend) IsGit() bool { return l == LendGitRead || l == LendGit || l == LendGitAll }

// Command returns the words of a lent command, and nothing for git.
func (l Lend) Command() []string {
	if l.IsGit() {
		return nil
	}
	return strings.Fields(string(l))
}

// Meaning says in a few words what the lend allows.
func (l Lend) Meaning() string {
	switch l {
	case LendGitRead:
		return "fetch only"
	case LendGit:
		return "fetch, sign, and push to any branch but the default"
	case LendGitAll:
		return "fetch, sign, push to any branch, and force or delete any but the default"
	}
	return "runs on the host"
}

// LendsPush reports whether any of the lends lets git push.
func LendsPush(lends []Lend) bool {
	return slices.Contains(lends, LendGit) || slices.Contains(lends, LendGitAll)
}
