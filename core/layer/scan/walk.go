package scan

import (
	"io/fs"
	"os"
	"slices"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/platform/disk"
)

// scanner is one pass over a layer.
type scanner struct {
	Result
	caches
	backend  Marks
	outline  *outline      // nil if every tree is to be listed
	usual    *sharedFields // those of the last entry, for the next to share
	since    int64
	gitDirs  map[string]bool
	ahead    ledger.Listings
	met      []position                 // the outermost caches
	newLinks map[string]map[string]bool // by directory, the targets of the links that runs made there
}

// position is a path, and what the walk knows from its directory.
type position struct {
	rel    string
	traits assets.Trait
	// inHome is false below what is not a directory in the real home. Looking
	// there might follow a link that the run has replaced.
	inHome bool
	unseen bool // the layer showed nothing of the home here

	cache    string // the tool's cache that it is in, or the directory that tools share
	interest interest

	touched int64  // when the layer's directory here, or the nearest one above, last changed
	gitDir  string // the one that it is in, of those whose hooks and config are held back
	applied bool   // a directory in which runs see only what has a record
}

// Find scans a layer.
func Find(l *ledger.Ledger, backend Marks) (*Result, error) {
	if !l.Used() {
		return &Result{}, nil
	}
	s, err := find(l, backend, nil)
	if err != nil {
		return nil, err
	}
	return &s.Result, nil
}

func find(l *ledger.Ledger, backend Marks, outlined *outline) (*scanner, error) {
	home, err := l.Home()
	if err != nil {
		return nil, err
	}
	// The mode of the home itself is never offered, and must not lock Quarters out.
	top := position{rel: ".", inHome: true}
	if info, err := os.Lstat(l.Space.Home()); err == nil {
		top.touched = disk.StampOf(info).MTime
		if info.Mode()&0o700 != 0o700 {
			_ = os.Chmod(l.Space.Home(), 0o700) // if this fails, the walk says why
		}
	}
	// What the entries need of the caches is known only after a pass.
	for known := findCaches(l, home); ; {
		s := &scanner{
			Result: Result{sides: &sides{l, home}, Relinked: map[string]fs.FileInfo{}, LeadsTo: map[string]string{}, Dirs: map[string]bool{}},
			caches: known, backend: backend, outline: outlined,
			since: l.Since().UnixNano(), gitDirs: l.HeldBack().GitDirs(), ahead: ledger.Listings{}, newLinks: map[string]map[string]bool{},
		}
		s.usual = &sharedFields{sides: s.sides}
		if err := s.walk(top); err != nil {
			return nil, err
		}
		if !s.wantMore() {
			return s, s.completeDatabases()
		}
	}
}

// child is the position of a name in a directory.
func (s *scanner) child(dir position, name string) position {
	if dir.rel != "." {
		name = dir.rel + "/" + name
	}
	at := position{rel: name, traits: s.home.Below(dir.traits, name), inHome: dir.inHome, touched: dir.touched}
	at.gitDir = dir.gitDir
	if at.gitDir == "" && s.gitDirs[name] {
		at.gitDir = name
	} else if inner, _ := disk.Below(name, at.gitDir); at.gitDir != "" && gitdir.RunsCode(inner) {
		at.traits |= assets.AgentCode
	}
	if at.traits.IsHiddenAgents() && s.wasChangedInSight(name) {
		at.traits = at.traits.Without(assets.Hidden)
	}
	if dir.unseen || dir.applied || s.ledger.Unseen()[name] {
		_, recorded := s.ledger.Records()[name]
		at.unseen = !recorded
	}
	return s.inCache(dir, at)
}

// wasChangedInSight reports whether an entry at a path is from a run that saw the user's version, which the layer now hides.
func (s *scanner) wasChangedInSight(rel string) bool {
	record, recorded := s.ledger.Records()[rel]
	return recorded && (!record.Mode.IsDir() || record.DeletedUnixNS != 0)
}

// walk visits what a directory of the layer holds, and then what has been deleted from it.
func (s *scanner) walk(dir position) error {
	present, err := s.ahead.Take(s.ledger.Path(dir.rel), func(name string) bool {
		at := s.child(dir, name)
		return !at.private() && (s.outline == nil || s.outline.unchangedAt(at.rel) == nil)
	})
	if err != nil {
		return err
	}
	for _, stored := range present {
		at := s.child(dir, stored.Name())
		if at.cache != "" && dir.cache == "" {
			s.met = append(s.met, at)
		}
		// A live run may delete it meanwhile.
		if err := s.visit(at, stored); err != nil && !disk.Missing(err) {
			return err
		}
	}
	vanished, err := s.backend.Vanished(dir.rel, present)
	for _, name := range vanished {
		if err == nil {
			_, err = s.deleted(s.child(dir, name))
		}
	}
	return err
}

// visit sorts one entry of the layer into the result. The order of the cases matters.
func (s *scanner) visit(at position, stored fs.FileInfo) error {
	switch mark := s.backend.Inspect(at.rel, stored); {
	case mark == Untouched:
		return nil
	case strings.HasPrefix(stored.Name(), ledger.EditPrefix):
		s.Stranded = append(s.Stranded, at.rel) // a command is at work in it, or was killed
		return nil
	case at.onWayToHeld():
		return s.passToHeld(at, stored)
	case mark == MovedLink:
		s.Unlinked = append(s.Unlinked, at.rel)
		s.Redundant = append(s.Redundant, at.rel)
		s.Private = append(s.Private, at.rel)
		return nil
	case at.traits.Has(assets.Agent) && at.traits.Has(assets.Runtime) && mark == Written && !isMountPoint(stored):
		s.Stranded = append(s.Stranded, at.rel) // such a lock may name the mount that it was made on
		return nil
	case at.private() || (mark == Deletion && at.cache != ""):
		s.Private = append(s.Private, at.rel)
		return nil
	case mark == Written && !ledger.Ordinary(stored):
		return s.pipeOrSocket(at)
	case mark == Deletion:
		_, err := s.deleted(at)
		return err
	case !stored.IsDir() && s.ledger.Records()[at.rel].Idle == disk.StampOf(stored):
		s.noChange(at, stored)
		return nil
	}
	entry, err := s.entry(at, stored)
	switch {
	case err != nil:
		return err
	case entry.HoldsCaches && ledger.IsLink(entry.Real):
		entry.own().Problem = "would replace your link to a cache"
		return s.directory(at, entry)
	case at.passedOver(entry):
		s.Private = append(s.Private, at.rel)
		return nil
	case stored.IsDir():
		return s.directory(at, entry)
	}
	return s.leaf(at, entry)
}

// isMountPoint knows a directory over which each launch mounts an empty one for an agent's server.
// If it were removed and made anew, every launch would have to save the ledger twice.
func isMountPoint(stored fs.FileInfo) bool {
	return stored.IsDir() && slices.ContainsFunc(assets.AgentServers, func(s assets.AgentServer) bool { return slices.Contains(s.State, stored.Name()) })
}

func (s *scanner) add(entry Entry) int {
	entry.Stored, entry.Real = disk.Shrink(entry.Stored), disk.Shrink(entry.Real)
	s.Entries = append(s.Entries, &entry)
	return len(s.Entries) - 1
}
