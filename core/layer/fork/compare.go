package fork

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/rollback"
	"example.com/quarters/core/files/threeway"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/sqlite"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer/project"
	"example.com/quarters/core/text/linediff"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// comparison is the copy, its base and the real project, side by side. Its items are the paths that the real project has yet to get.
type comparison struct {
	rollback.ThreeWay
	scanned
	actual realFiles
	// flags has the reasons for which applying everything leaves an item, by its path.
	flags map[string][]flag
	// merges has the items that the user has edited too, elsewhere in the file.
	merges map[string]bool
	// losses has the paths at which the fork takes back what the user had not committed.
	losses map[string]loss
	// unfinished has the operation that each repository is in the middle of, by the path of its work tree.
	unfinished map[string]string
}

// flag is a reason to bring a path only when it is named.
type flag struct {
	reason string // the rest of "it …"
	top    string // to name this, or something in it, is to name the path
}

// The reasons.
const (
	isIgnored         = "is ignored by git"
	runsOnOpening     = project.RunsOnOpening
	hasPlaceholder    = project.GainedPlaceholder
	leadsOut          = "is a link that leads out of the project"
	losesWork         = "takes back what you had not committed"
	inOtherRepository = "is in a repository of its own"
	hasMarkers        = "has conflict markers"
	isHalfDone        = "is part of an unfinished " // rebase, say
	losesCommits      = "takes back work of yours that the fork's branch lacks"
)

func (f *opened) compare(ctx context.Context, named []string) (*comparison, error) {
	s, err := f.scanCopy(ctx, f.record.CurrentBase().Tree, named)
	if err != nil {
		return nil, err
	}
	c := &comparison{scanned: s, flags: map[string][]flag{}, unfinished: f.findUnfinished()}
	if c.actual, err = f.scanReal(ctx, c.withLogs(), s.copy.entries); err != nil {
		return nil, err
	}
	c.ThreeWay = f.carryChanges(c, s.copy.entries)
	if err := c.findMerges(ctx); err != nil {
		return nil, err
	}
	if err := c.awaitIgnored(); err != nil {
		return nil, err
	}
	if c.losses, err = f.findLosses(ctx, s, c.actual); err != nil {
		return nil, err
	}
	f.findFlags(ctx, c)
	return c, nil
}

// carryChanges takes the copy's entries, in which the caller may have narrowed a file to some hunks.
func (f *opened) carryChanges(c *comparison, entries tree.List) rollback.ThreeWay {
	base := savedVersion(c.saved)
	base.unknown, base.since = c.unsaved, f.record.ForkedFileNS
	shown := f.carry(c.actual, c.withLogs(), base, version{entries: entries, Contents: c.copy})
	shown.LeaveOpen(shown.JoinDatabases())
	return shown
}

// withLogs adds to the changed paths the other files of each SQLite database among them, since a log fits only one version of it.
func (s scanned) withLogs() []string {
	paths := slices.Clone(s.changed)
	for _, path := range s.changed {
		if database, isLog := sqlite.DatabaseOf(path); isLog {
			paths = append(paths, sqlite.Files(database)...)
		} else if sqlite.NamedAsDatabase(path) {
			paths = append(paths, sqlite.Files(path)...)
		}
	}
	return paths
}

// findMerges looks at the files that both sides have changed. It notes those whose edits go together,
// and drops those in which the user has made the fork's edits already.
func (c *comparison) findMerges(ctx context.Context) error {
	c.merges = map[string]bool{}
	addsNothing := map[string]bool{}
	for _, d := range c.Items {
		if !c.About(d.Path).Conflict {
			continue
		}
		merged, err := c.Merged(ctx, d)
		switch {
		case errors.Is(err, pool.ErrAltered):
			return err
		case err == nil:
			c.merges[d.Path], addsNothing[d.Path] = true, c.hasAlready(ctx, d, merged)
		}
	}
	c.Drop(func(d pool.Difference) bool { return addsNothing[d.Path] })
	return nil
}

// hasAlready reports whether the real file has that text, and the fork has no other mode to give it.
func (c *comparison) hasAlready(ctx context.Context, d pool.Difference, text []byte) bool {
	mode := wantedEntry(d).Mode
	changesMode := mode != d.Now.Mode && mode != c.saved.Find(d.Path).Mode
	now, err := c.Read(ctx, threeway.Version{}, d.Path, linediff.MaxBytes)
	return err == nil && !changesMode && bytes.Equal(now, text)
}

func (f *opened) findFlags(ctx context.Context, c *comparison) {
	if len(c.Items) == 0 {
		return
	}
	marks := project.NewMarks(c.Root, f.home, func(path string) bool { return c.copy.entries.Has(path) || disk.Exists(c.Abs(path)) })
	found := work.Map(c.Items, func(d pool.Difference) (flags []flag) {
		ignoredTop := ""
		for top := d.Path; top != "."; top = pathtable.Parent(top) {
			if c.ignored[top] {
				ignoredTop = top
			}
		}
		if top := marks.Top(d.Path); top != "" && wantedEntry(d) != nil {
			flags = append(flags, flag{runsOnOpening, top})
		}
		if ignoredTop != "" {
			return append(flags, flag{isIgnored, ignoredTop})
		}
		if c.gainsMarkers(ctx, d) {
			flags = append(flags, flag{hasMarkers, d.Path})
		}
		if operation := c.unfinished[f.workTreeOf(d.Path)]; operation != "" {
			flags = append(flags, flag{isHalfDone + operation, d.Path})
		}
		if c.losses[d.Path] != noLoss {
			flags = append(flags, flag{f.lossReason(d.Path), c.topOfDeletion(d.Path)})
		}
		if top := f.otherWorkTreeOf(c.scanned, d.Path); top != "" {
			flags = append(flags, flag{inOtherRepository, top})
		}
		if wantedEntry(d).Is(disk.Symlink) && !c.staysInside(wantedEntry(d)) {
			flags = append(flags, flag{leadsOut, d.Path})
		}
		if project.GainsPlaceholder(ctx, f.masker, c.Tree, d.Path, c.Base, c.Wanted) {
			flags = append(flags, flag{hasPlaceholder, d.Path})
		}
		return flags
	})
	for i, flags := range found {
		if len(flags) > 0 {
			c.flags[c.Items[i].Path] = flags
		}
	}
}

// topOfDeletion gives the outermost directory that the fork has deleted along with a path, or else the path.
func (c *comparison) topOfDeletion(path string) string {
	for pathtable.Parent(path) != "." && !c.copy.entries.Has(pathtable.Parent(path)) {
		path = pathtable.Parent(path)
	}
	return path
}

// isOwnWork is false for an item that git ignores, or that only takes back what the user had not committed.
func (c *comparison) isOwnWork(d pool.Difference) bool {
	isFile := wantedEntry(d).IsLeaf() || d.Now.IsLeaf()
	return isFile && c.ignoredTop(d.Path) == "" && c.losses[d.Path] != lossAlone
}

func (c *comparison) staysInside(link *tree.Entry) bool {
	target := link.Target
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(c.Abs(link.Path)), target)
	}
	inside, isInside := disk.Below(filepath.Clean(target), c.Root)
	return isInside && !slices.ContainsFunc(strings.Split(inside, "/"), gitdir.IsGitName)
}

// ignoredTop is empty for an item that git does not ignore.
func (c *comparison) ignoredTop(path string) string {
	for _, flag := range c.flags[path] {
		if flag.reason == isIgnored {
			return flag.top
		}
	}
	return ""
}
