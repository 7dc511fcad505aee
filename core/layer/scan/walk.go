package scan

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/platform/disk"
)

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
		s.Unlinked, s.Redundant, s.Private = append(s.Unlinked, at.rel), append(s.Redundant, at.rel), append(s.Private, at.rel)
		return nil
	case at.traits.Has(assets.Agent) && at.traits.Has(assets.Runtime) && mark == Written:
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

// pipeOrSocket takes in an entry that is never applied. If it has taken the place of the user's file, that file was deleted.
func (s *scanner) pipeOrSocket(at position) error {
	entry, err := s.entry(at, nil)
	if err != nil {
		return err
	}
	tookThePlace := entry.Real != nil && ledger.Ordinary(entry.Real) && !at.unseen && !at.traits.IsUncaught()
	if !tookThePlace {
		s.Private = append(s.Private, at.rel)
		return nil
	}
	_, err = s.deleted(at)
	return err
}

// leaf takes in a file or a link.
func (s *scanner) leaf(at position, entry Entry) error {
	same, err := entry.unchanged()
	if errors.Is(err, fs.ErrPermission) {
		entry.own().Problem, err = "cannot be read", nil
	}
	if err != nil {
		return err
	}
	if same {
		s.noChange(at, entry.Stored)
		if at.cache == "" {
			s.idle = append(s.idle, entry)
		}
		return nil
	}
	i := s.add(entry)
	if !ledger.IsDir(entry.Real) {
		return nil
	}
	if entry.Base != nil && entry.Base.Pointer {
		s.Entries[i].own().Problem = "would replace a directory that the layer only linked to"
		return nil
	}
	emptied, err := s.deletedBelow(at)
	if !emptied {
		s.Entries[i].own().Problem = "would replace a directory that holds files the run could not see"
	}
	return err
}

func (s *scanner) directory(at position, entry Entry) error {
	i := s.add(entry)
	privateBefore, strandedBefore := len(s.Private), len(s.Stranded)
	if files := s.unlisted(at, entry); files > 0 {
		s.Entries[i].own().Unlisted = files
		return nil
	}
	at.touched = disk.StampOf(entry.Stored).MTime
	at.inHome, at.applied = ledger.IsDir(entry.Real), entry.Base != nil && entry.Base.Applied
	if err := s.walk(at); errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENAMETOOLONG) {
		s.Entries = s.Entries[:i+1]
		s.Entries[i].own().Problem = "cannot be read"
		return nil
	} else if err != nil {
		return err
	}
	inside := s.Entries[i+1:]
	holdsChanges := slices.ContainsFunc(inside, func(e *Entry) bool { return !e.Ignored() })
	holdsNoise := len(inside) > 0 || len(s.Private) > privateBefore || len(s.Stranded) > strandedBefore
	hidden, wasDir := at.traits.Has(assets.Hidden), entry.Base != nil && entry.Base.Mode.IsDir()
	var same bool
	switch mode := ledger.Permissions(entry.Stored.Mode()); {
	case at.inHome:
		same = hidden || at.cache != "" || mode == ledger.Permissions(entry.Real.Mode()) || (wasDir && mode == ledger.Permissions(entry.Base.Mode))
	case !holdsChanges:
		// It is no news that the user deleted it, or that a program needed a path for its noise.
		same = wasDir || hidden || holdsNoise || entry.HoldsCaches
		if entry.Real != nil {
			s.Stranded, s.Private = append(s.Stranded, s.Private[privateBefore:]...), s.Private[:privateBefore]
		}
	}
	if isAgentsNewDir := entry.IsAgentState() && entry.Real == nil; isAgentsNewDir && !same {
		// A directory runs no code. It goes home with the data in it, and is otherwise no news.
		if !slices.ContainsFunc(inside, (*Entry).Offered) {
			s.Entries[i].Traits = (entry.Traits | assets.AgentData).Without(assets.AgentCode)
		}
		same = len(inside) == 0
	}
	if same {
		s.Entries = slices.Delete(s.Entries, i, i+1)
		s.Dirs[at.rel] = at.inHome
	}
	return nil
}

// noChange takes in a file or a link that a run only touched.
func (s *scanner) noChange(at position, stored fs.FileInfo) {
	if at.cache == "" {
		s.Redundant = append(s.Redundant, at.rel)
	} else {
		s.Private = append(s.Private, at.rel) // not every backend shows the home's in its place
	}
	if ledger.IsFile(stored) && disk.Raw(stored).Nlink > 1 {
		s.Relinked[at.rel] = stored
	}
}

func (s *scanner) add(entry Entry) int {
	entry.Stored, entry.Real = disk.Shrink(entry.Stored), disk.Shrink(entry.Real)
	s.Entries = append(s.Entries, &entry)
	return len(s.Entries) - 1
}
