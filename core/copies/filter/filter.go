// Package filter decides what of a home goes into a copy. Clones, templates,
// exports and snapshots all ask it, and it answers from the table of paths.
package filter

import (
	"context"
	"slices"

	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/space/relocate"
	"example.com/quarters/platform/disk"
)

// Why something is left out, besides the reasons of a scan.
const (
	Cache      = "cache"
	Runtime    = "runtime file"
	Credential = "credentials"
	Login      = "agent login or transcripts"
	Hidden     = "hidden by the settings"
	History    = "history"
	Approval   = "approvals of projects"
	Excluded   = "excluded"
	Project    = "project repository"
	Authorship = "git author and signing only; the rest of the file is kept"
	Unchecked  = "too large to check for secrets"
	Stripped   = "secret values only; the rest of the file is kept"
)

// Options are the user's choices for a copy.
type Options struct {
	Credentials bool // keep keys, tokens, logins and histories
	DryRun      bool // only report; take no lease and write nothing
	// Exclude are globs below the home.
	Exclude []string
	// NoAuthor and NoProjects make a copy fit to start other people's work from.
	NoAuthor, NoProjects bool
}

// Report is what a copy holds, and how it differs from its source. Paths are relative to the home.
type Report struct {
	Entries int
	Bytes   int64
	LeftOut []tree.Note
	// Repositories are the git repositories that the copy holds.
	Repositories []string
	// Bound are the space's directories outside its home, which no copy touches.
	Bound []string
	relocate.Outcome
}

// Selection is what goes into a copy of a home.
type Selection struct {
	Home    disk.Dir
	Entries tree.List
	Edited  map[string][]byte // contents to use instead of the file's own
	LeftOut []tree.Note
}

// Select scans a home and applies the policy. What the globs in hide match counts as a credential. Close the result.
func Select(ctx context.Context, home string, opts Options, hide ...string) (*Selection, error) {
	dir, err := disk.OpenDir(home)
	if err != nil {
		return nil, err
	}
	s := &Selection{Home: dir, Edited: map[string][]byte{}}
	if err := s.choose(ctx, opts, hide); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Selection) choose(ctx context.Context, opts Options, hide []string) error {
	listing, err := tree.Scan(ctx, s.Home, newRules().sieve)
	if err != nil {
		return err
	}
	s.Entries, s.LeftOut = listing.Entries, listing.Skipped
	if !opts.Credentials {
		if err := s.withhold(ctx, hide); err != nil {
			return err
		}
	}
	// Only now, since what is excluded may be the link or the config by which a credential is known.
	if err := s.narrow(opts); err != nil {
		return err
	}
	for dir, err := range listing.Shut {
		if s.Entries.At(dir) != nil {
			return err
		}
	}
	s.Entries.JoinHardLinks()
	return nil
}

// Close releases the home.
func (s *Selection) Close() { _ = s.Home.Close() }

// Report describes the selection.
func (s *Selection) Report() Report {
	return Report{Entries: len(s.Entries), Bytes: s.Entries.Bytes(), LeftOut: slices.Clip(s.LeftOut), Repositories: s.repositories()}
}
