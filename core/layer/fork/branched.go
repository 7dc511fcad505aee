package fork

import (
	"fmt"

	"example.com/quarters/core/text/human"
)

// Branched is what Branch did in one repository.
type Branched struct {
	Repository string // its work tree, as ~/x
	Branch     string
	Tip        string
	Was        string // what the real branch was at, if there was one
	Commits    int    // that the fork has made
	Dropped    int    // that the branch had, and the fork has since dropped or rewritten
	// Uncommitted is how many files the last commit has, if one was added for what the fork has not committed.
	Uncommitted int
	// Filtered are the files, as ~/x, that git would pass through a program such as Git LFS. They come only as they were committed.
	Filtered []string
	// Unwatched are the changed files, as ~/x, that git is told to pass over, as by skip-worktree. They too come only as they were committed.
	Unwatched []string
	// Nested are the repositories, as ~/x, that the fork has added inside this one. Their files and commits do not come.
	Nested []string
	Moved  bool // false if the branch was there already, just so
}

// InWords says what the branch has, in a sentence.
func (b Branched) InWords() string {
	has := human.Count(b.Commits, "commit") + " of the fork's"
	if b.Uncommitted > 0 {
		has += ", and a last one with " + human.Count(b.Uncommitted, "file") + " that it has not committed"
	}
	if !b.Moved {
		return fmt.Sprintf("The branch %s in %s is up to date, with %s.", b.Branch, b.Repository, has)
	}
	return fmt.Sprintf("The branch %s in %s now has %s.", b.Branch, b.Repository, has)
}

// Cautions say what the branch lacks, a sentence each.
func (b Branched) Cautions() (sentences []string) {
	const mostNamed = 5
	if b.Dropped > 0 {
		sentences = append(sentences, fmt.Sprintf("It has lost %s that the fork has dropped or rewritten. It was at %.12s.", human.Count(b.Dropped, "commit"), b.Was))
	}
	if len(b.Unwatched) > 0 {
		sentences = append(sentences, "Files marked skip-worktree or assume-unchanged come only as the fork committed them: "+human.List(b.Unwatched, mostNamed)+".")
	}
	if len(b.Filtered) > 0 {
		sentences = append(sentences, "Files that git filters come only as the fork committed them: "+human.List(b.Filtered, mostNamed)+".")
	}
	if len(b.Nested) > 0 {
		sentences = append(sentences, "These are repositories of their own, and stay in the fork: "+human.List(b.Nested, mostNamed)+".")
	}
	return sentences
}

// HasBranch reports whether the fork has made that branch in the project's own repository.
func (c *Changes) HasBranch(name string) bool {
	top := c.record.Top()
	return top != nil && top.HasMade(name)
}
