package scan

import (
	"cmp"
	"io/fs"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/codekeys"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/platform/disk"
)

// Entry is one path at which the layer differs from the home. A scan may hold
// hundreds of thousands, so its versions are mostly a disk.Brief, which has no name.
type Entry struct {
	*sharedFields
	Rel    string
	Stored fs.FileInfo    // the layer's version; nil if it was deleted
	Real   fs.FileInfo    // the user's version; nil if there is none
	Base   *ledger.Record // the user's version when the layer took it; nil if there was none
	Traits assets.Trait
	// Conflict says that the user's version is no longer the base.
	Conflict bool
	// Spares marks a deleted directory that has to stay, for something in it that the run could not see.
	Spares bool
	// HoldsCaches marks a directory in which each tool has a cache, as .cache is.
	HoldsCaches bool

	deleted int64 // when, if it was
}

// sharedFields are the fields that are alike in most entries. Those share one copy, so write only to what own returns.
type sharedFields struct {
	*sides
	// Database is the path of the SQLite database that the entry is a log of.
	Database string
	// Cache is the path of the one tool's cache that it is in, or its own if it HoldsCaches.
	Cache string
	// GitDir is the git directory that it is in, if that has passed through.
	GitDir string
	// Unlisted is how many files and links a skim has passed over in a directory.
	Unlisted int
	// Problem says why the entry cannot be applied.
	Problem string

	taken, target string // empty unless they differ from what Rel implies
}

func (e *Entry) own() *sharedFields {
	e.sharedFields = new(*e.sharedFields)
	return e.sharedFields
}

// Taken is the path whose real file the entry changes. It is not Rel where a run replaced a dotfile link.
func (e Entry) Taken() string { return cmp.Or(e.taken, e.Rel) }

// Target is the real path that applying the entry changes.
func (e Entry) Target() string {
	if e.target != "" {
		return e.target
	}
	return e.home.Real(e.Taken())
}

// AimedAt returns the entry with another Target, and with what is there as its Real.
func (e Entry) AimedAt(path string) (aimed Entry, err error) {
	e.own().target = path
	e.Real, err = disk.Lookup(path)
	return e, err
}

// StoredDir reports whether the layer's version is a directory.
func (e Entry) StoredDir() bool { return ledger.IsDir(e.Stored) }

// RealDir reports whether the user's version is a directory.
func (e Entry) RealDir() bool { return ledger.IsDir(e.Real) }

// BothFiles reports whether both versions are regular files.
func (e Entry) BothFiles() bool { return ledger.IsFile(e.Stored) && ledger.IsFile(e.Real) }

// StoredFile reports whether the layer's version is a regular file.
func (e Entry) StoredFile() bool { return ledger.IsFile(e.Stored) }

// Offered reports whether an entry is for the user to review.
func (e Entry) Offered() bool {
	switch {
	case e.Ignored():
		return false
	case e.IsAgentState() && e.Format() != nil:
		return !e.changesNoCode()
	}
	return !e.IsAgentData()
}

// IsAgentData reports an entry that goes home with no review, at least in part. Only a file or a new directory
// does so. A database that the user has is in use at any time, so another never takes its place unasked.
func (e Entry) IsAgentData() bool {
	fits := e.BothFiles() || (e.Real == nil && (e.StoredFile() || e.StoredDir()))
	if !e.IsAgentState() || !e.Traits.Has(assets.AgentData) || !fits || e.Problem != "" {
		return false
	}
	return !e.Traits.Has(assets.Database) || !disk.Exists(e.home.Real(cmp.Or(e.Database, e.Rel)))
}

// IsAgentState reports whether an entry is a coding agent's, and not hidden.
func (e Entry) IsAgentState() bool { return e.Traits.IsAgentState() }

// Ignored reports whether the settings keep an entry from review.
func (e Entry) Ignored() bool { return e.Traits.Has(assets.Ignored) }

// Format is that of a settings file that has both harmless keys and ones that run code, and nil for any other.
func (e Entry) Format() codekeys.Format {
	if inner, _ := disk.Below(e.Rel, e.GitDir); e.GitDir != "" && gitdir.IsConfig(inner) {
		return codekeys.Git(gitdir.OfSubmodule(e.Rel))
	}
	if !e.IsAgentState() {
		return nil
	}
	return codekeys.OfAgent(e.home.Name(e.Rel), e.Traits)
}

// Times are those at which the change may have been made. A file that waits again after an undo has kept only the second.
func (e Entry) Times() [2]int64 {
	if e.Stored == nil {
		return [2]int64{e.deleted, e.deleted}
	}
	stamp := disk.BriefOf(e.Stored).Stamp
	return [2]int64{stamp.CTime, stamp.MTime}
}
