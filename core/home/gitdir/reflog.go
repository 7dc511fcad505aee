package gitdir

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// LogEntry is one line of a reflog.
type LogEntry struct {
	Old, New string
	Rest     string // who and when, then a tab and the message
}

// Reflog lists the values that a ref has had, oldest first. The stash's lists the stashes.
type Reflog []LogEntry

// ParseReflog passes over the lines that are no entries, as git does.
func ParseReflog(data []byte) (log Reflog) {
	for line := range strings.Lines(string(data)) {
		if words := strings.SplitN(strings.TrimRight(line, "\r\n"), " ", 3); len(words) == 3 && IsID(words[0]) && IsID(words[1]) {
			log = append(log, LogEntry{words[0], words[1], words[2]})
		}
	}
	return log
}

func (e LogEntry) message() string {
	_, message, _ := strings.Cut(e.Rest, "\t")
	return message
}

// IsCommit reports whether git commit wrote the entry. Git never translates that word.
func (e LogEntry) IsCommit() bool {
	return strings.HasPrefix(e.message(), "commit")
}

// KeepsWork reports whether the entry is from a command that adds to a branch's commits, or carries them along.
func (e LogEntry) KeepsWork() bool {
	commands := []string{"commit", "merge", "pull", "rebase", "cherry-pick", "revert", "am"}
	return slices.ContainsFunc(commands, func(command string) bool { return strings.HasPrefix(e.message(), command) })
}

// LeavesDetached reports whether a checkout moved away from a commit that HEAD had with no branch.
func (e LogEntry) LeavesDetached() bool {
	return strings.HasPrefix(e.message(), "checkout: moving from "+e.Old+" to ")
}

// Without returns the entries that another log lacks. Their old values do not count, as git rewrites those when it drops an entry.
func (log Reflog) Without(other Reflog) Reflog {
	has := make(map[LogEntry]bool, len(other))
	for _, e := range other {
		has[LogEntry{New: e.New, Rest: e.Rest}] = true
	}
	return slices.DeleteFunc(slices.Clone(log), func(e LogEntry) bool { return has[LogEntry{New: e.New, Rest: e.Rest}] })
}

// Regain returns the log with some entries of an earlier version back in their places.
func (log Reflog) Regain(lost, earlier Reflog) Reflog {
	stayGone := earlier.Without(log).Without(lost)
	return append(earlier.Without(stayGone), log.Without(earlier)...)
}

// Chained gives each entry the one before it as its old value. That is where git looks for stash@{1}.
func (log Reflog) Chained() Reflog {
	chained := slices.Clone(log)
	for i := 1; i < len(chained); i++ {
		chained[i].Old = chained[i-1].New
	}
	return chained
}

// Last is the newest value, if there is one.
func (log Reflog) Last() string {
	if len(log) == 0 {
		return ""
	}
	return log[len(log)-1].New
}

// Moved returns the log with an entry that says that Quarters has given the ref that value.
func (log Reflog) Moved(to, message string, at time.Time) Reflog {
	rest := fmt.Sprintf("Quarters <quarters@localhost> %d +0000\t%s", at.Unix(), message)
	return append(log, LogEntry{cmp.Or(log.Last(), strings.Repeat("0", len(to))), to, rest})
}

// Text writes the log.
func (log Reflog) Text() []byte {
	text := []byte{}
	for _, e := range log {
		text = fmt.Appendf(text, "%s %s %s\n", e.Old, e.New, e.Rest)
	}
	return text
}
