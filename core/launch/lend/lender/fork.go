package lender

import (
	"cmp"

	"example.com/quarters/core/base/statefile"
)

// In a fork the run works in a copy, which it may see at the project's own path. The remotes and
// the settings are still the real project's, but a lent command must never be led into that.

// workTree is where the run's files are on the host.
func (l *lender) workTree() string { return string(cmp.Or(l.Copy, l.Project)) }

// toHost gives the host's path for one of the run's.
func (l *lender) toHost(path statefile.Name) statefile.Name {
	if l.Copy == "" {
		return path
	}
	return path.Moved(string(l.CopySeenAt), string(l.Copy))
}

// toRun is the reverse.
func (l *lender) toRun(path statefile.Name) statefile.Name {
	if l.Copy == "" {
		return path
	}
	return path.Moved(string(l.Copy), string(l.CopySeenAt))
}
