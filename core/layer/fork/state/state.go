// Package state is what a fork keeps beside its copy, out of any run's reach: its record, and the saved trees
// that the record names. Whoever changes either holds the layer's lock. docs/formats.md has the format.
package state

import (
	"cmp"
	"errors"
	"os"
	"slices"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
)

const formatVersion = 1

// Record is fork/record.json. Paths in it are below the project, unless they say otherwise.
type Record struct {
	statefile.Sealed
	// ForkedFileNS and CopiedFileNS are when the copying began and ended, by the clock that stamps files.
	ForkedFileNS int64 `json:"forked_file_ns"`
	CopiedFileNS int64 `json:"copied_file_ns"`
	// Base is that of the last apply, or of the making. Rebased stands in for it while the fork's work is on other commits.
	Base    Base  `json:"base"`
	Rebased *Base `json:"rebased,omitempty"`
	// Ignored are the tops of what git ignores in the base.
	Ignored []statefile.Name `json:"ignored,omitempty"`
	// LeftOut are the installed packages, caches and large ignored files that the copy has, and the saved trees lack.
	LeftOut      []statefile.Name `json:"left_out,omitempty"`
	Repositories []Repository     `json:"repositories,omitempty"` // the outer ones first
	Applies      []Apply          `json:"applies,omitempty"`      // oldest first
	Seen         Seen             `json:"seen,omitzero"`
}

// Base is the version of the project that the fork's changes are counted from.
type Base struct {
	// Commits has, by the path of each repository, the commit of the user's that the two trees stand on.
	Commits map[statefile.Name]string `json:"commits,omitempty"`
	// Origin is those commits' files, and what the user had beyond their commits when they forked.
	Origin pool.Digest `json:"origin"`
	// Tree is the origin, and what has been applied.
	Tree pool.Digest `json:"tree"`
}

// CommitOf gives a repository's commit. Until the fork takes in another, that is the one that it started at.
func (b Base) CommitOf(r Repository) string { return cmp.Or(b.Commits[r.Path], r.Start) }

// Repository is the project's, or one inside it, such as a submodule.
type Repository struct {
	Path   statefile.Name `json:"path"`    // of its work tree
	GitDir statefile.Name `json:"git_dir"` // in the copy
	Real   statefile.Name `json:"real"`    // the absolute path of the real repository
	Start  string         `json:"start,omitempty"`
	Name   string         `json:"name,omitempty"` // of the author
	Email  string         `json:"email,omitempty"`
	// Branches has, for each real branch that the fork has made, the commits that it last set it to.
	// There are two while it is being moved.
	Branches map[statefile.Name][]string `json:"branches,omitempty"`
	// Brought are the commits of the fork's that the real repository has been given.
	Brought []string `json:"brought,omitempty"`
}

// Apply is what it takes to undo one.
type Apply struct {
	AtUnixNS int64 `json:"at_unix_ns"`

	Paths []statefile.Name `json:"paths"`
	// Before and After hold those paths of the real project, with the directories above them.
	Before pool.Digest `json:"before"`
	After  pool.Digest `json:"after"`
	Base   Base        `json:"base"` // until then
}

// Seen is what git last said of the project's repository in the copy. It holds while Heads stays the same.
type Seen struct {
	// Heads sums up, by the path of each repository, what both sides have checked out.
	Heads map[statefile.Name]string `json:"heads"`

	Branch  statefile.Name `json:"branch,omitempty"`
	Commits []Commit       `json:"commits,omitempty"`
	// Parted is where the copy's branch parts from the start, if it lacks that.
	Parted string `json:"parted,omitempty"`
	// Added are the files that its commits have brought under git's control.
	Added []statefile.Name `json:"added,omitempty"`
}

// Commit is one that a fork has made. Its texts are raw.
type Commit struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
	Author  string `json:"author"`
	UnixS   int64  `json:"unix_s"`
}

func recordPath(sp space.Space) string { return sp.ForkDir() + "/record.json" }
func nextPath(sp space.Space) string   { return sp.ForkDir() + "/next.json" }

// Trace is a path that changes with each apply and undo.
func Trace(sp space.Space) string { return recordPath(sp) }

// EmptyGitDir is a repository with nothing in it, from which git is asked about the copy's files.
func EmptyGitDir(sp space.Space) string { return sp.ForkDir() + "/git" }

// Check fails for a space that is no fork.
func Check(sp space.Space) error {
	if !sp.Fork {
		return fault.New(fault.Unsupported, "%q is not a fork", sp.Name).WithHint("make one, in the project, with: quarters create NAME --fork")
	}
	return nil
}

// CheckProject fails for a fork whose real project is not where it was.
func CheckProject(sp space.Space) error {
	if !sp.Fork {
		return nil
	}
	project := string(sp.Project)
	if resolved, _ := disk.Resolve(project); resolved != project || !disk.IsDir(project) {
		return fault.New(fault.NotFound, "the project of %q is no longer at %s", sp.Name, project).
			WithHint("move it back there; the fork's own files are in %s", human.ShellWord(sp.Copy()))
	}
	return nil
}

// Load reads a fork's record.
func Load(sp space.Space) (*Record, error) {
	r := &Record{}
	found, err := statefile.Load(recordPath(sp), formatVersion, r)
	if err == nil && !found {
		err = statefile.Damaged(recordPath(sp), os.ErrNotExist)
	}
	return r, err
}

// Save replaces the record.
func (r *Record) Save(sp space.Space) error { return statefile.Save(recordPath(sp), formatVersion, r) }

// CurrentBase is the one that holds for what the copy has checked out.
func (r *Record) CurrentBase() Base { return *cmp.Or(r.Rebased, &r.Base) }

// Top returns the project's own repository, or nil if it has none.
func (r *Record) Top() *Repository {
	if len(r.Repositories) == 0 || r.Repositories[0].Path != "." {
		return nil
	}
	return &r.Repositories[0]
}

// HasMade reports whether the fork has made a real branch of that name, which the user may have deleted since.
func (r *Repository) HasMade(branch string) bool { return r.Branches[statefile.Name(branch)] != nil }

// Propose writes the record that is to hold once a transaction on the real project is committed.
func (r *Record) Propose(sp space.Space) error { return statefile.Save(nextPath(sp), formatVersion, r) }

// Conclude puts the proposed record into effect. It takes the real paths that the transaction left alone, and can be repeated.
func Conclude(sp space.Space, skipped []statefile.Name) error {
	next := &Record{}
	if found, err := statefile.Load(nextPath(sp), formatVersion, next); err != nil || !found {
		return err
	}
	if len(skipped) == 0 {
		return cmp.Or(os.Rename(nextPath(sp), recordPath(sp)), disk.Sync(sp.ForkDir()))
	}
	// The base stays, so that what did not arrive is still listed. An undo that did not end can be tried again.
	r, err := Load(sp)
	if err != nil {
		return err
	}
	if latest := len(next.Applies) - 1; latest >= 0 && !slices.ContainsFunc(r.Applies, next.Applies[latest].is) {
		apply := next.Applies[latest]
		apply.Paths = slices.DeleteFunc(apply.Paths, func(path statefile.Name) bool {
			return slices.Contains(skipped, sp.Project+"/"+path)
		})
		r.Applies = append(r.Applies, apply)
	}
	if err := r.Save(sp); err != nil {
		return err
	}
	return os.Remove(nextPath(sp))
}

func (a Apply) is(other Apply) bool { return a.Before == other.Before && a.After == other.After }

// Tidy deletes what a killed command had staged. No transaction may be under way.
func Tidy(sp space.Space) error {
	return errors.Join(statefile.Tidy(recordPath(sp)), statefile.Tidy(nextPath(sp)), disk.RemoveTree(nextPath(sp)), disk.RemoveTree(stagedDir(sp)))
}

// Rehome follows the real repositories of a fork, if the home that holds them has moved. It can be repeated.
func Rehome(sp space.Space, from, to string) error {
	if !sp.Fork || !disk.Within(string(sp.Project), from) {
		return nil
	}
	r, err := Load(sp)
	if err != nil {
		return err
	}
	for i := range r.Repositories {
		r.Repositories[i].Real = r.Repositories[i].Real.Moved(from, to)
	}
	return r.Save(sp)
}
