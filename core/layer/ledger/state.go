package ledger

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/secret"
	"example.com/quarters/platform/disk"
)

const stateVersion = 1

// state is layer/state.json.
type state struct {
	statefile.Sealed
	ID string `json:"id"` // keys the placeholders
	Setup
	// Masked says that the layer has shown a placeholder at some time.
	Masked bool `json:"masked,omitempty"`
	// GitDirs are the git directories that have passed through, with their hooks and config held back.
	GitDirs []statefile.Name `json:"git_dirs,omitempty"`
	// Removing lists entries that are being removed or replaced. After a crash they are deleted.
	Removing []statefile.Name `json:"void,omitempty"`
	// Deleted lists the deletions that go on waiting inside what is being removed, and then need marks of their own.
	Deleted []statefile.Name `json:"deleted,omitempty"`
	// Unseen lists the paths that a run wrote or deleted where the layer showed nothing
	// of the home. Whatever the home has there, now or later, is no base for that change.
	Unseen  []statefile.Name `json:"unseen,omitempty"`
	Records []Record         `json:"records"`

	records map[string]Record
	unseen  map[string]bool
	dirty   bool
	stamp   disk.Stamp // of the file as it was last read or written
}

func (l *Ledger) statePath() string { return l.Dir() + "/state.json" }

// Reload reads the state, and so forgets what could not be saved.
func (l *Ledger) Reload() error {
	info, err := disk.Lookup(l.statePath())
	if err != nil || (info != nil && disk.StampOf(info) == l.state.stamp && !l.state.dirty) {
		return err
	}
	l.state, l.home = state{}, nil
	if info != nil {
		if _, err := statefile.Load(l.statePath(), stateVersion, &l.state); err != nil {
			return err
		}
		if err := l.state.check(); err != nil {
			return statefile.Damaged(l.statePath(), err)
		}
		l.state.stamp = disk.StampOf(info)
	}
	l.state.records = make(map[string]Record, len(l.state.Records))
	for _, record := range l.state.Records {
		l.state.records[string(record.Rel)] = record
	}
	l.state.unseen = make(map[string]bool, len(l.state.Unseen))
	for _, rel := range l.state.Unseen {
		l.state.unseen[string(rel)] = true
	}
	l.masker = secret.NewMasker(l.state.ID)
	return nil
}

func (s *state) check() error {
	rels := slices.Concat(s.Removing, s.Deleted, s.Unseen, s.GitDirs, s.ShownGitDirs)
	for _, record := range s.Records {
		rels = append(rels, record.Rel)
	}
	notAbs := func(path statefile.Name) bool { return !filepath.IsAbs(string(path)) }
	switch {
	case s.ID == "" || (s.Backend != settings.Links && s.Backend != settings.Overlay):
		return errors.New("it names no layer or no backend")
	case notAbs(s.Home) || slices.ContainsFunc(s.Views, notAbs):
		return errors.New("it names no home")
	case slices.ContainsFunc(rels, func(rel statefile.Name) bool { return !rel.IsRelative() }):
		return errors.New("it names a path outside the layer")
	}
	return nil
}

// Save writes the state if it has changed.
func (l *Ledger) Save() error {
	if !l.state.dirty {
		return nil
	}
	l.state.Records = l.state.Records[:0]
	for _, rel := range slices.Sorted(maps.Keys(l.state.records)) {
		l.state.Records = append(l.state.Records, l.state.records[rel])
	}
	l.state.Unseen = statefile.Names(slices.Sorted(maps.Keys(l.state.unseen)))
	if err := statefile.Save(l.statePath(), stateVersion, &l.state); err != nil {
		return err
	}
	info, err := os.Lstat(l.statePath())
	if err == nil {
		l.state.stamp, l.state.dirty = disk.StampOf(info), false
		l.Reserve().Fill()
	}
	return err
}

// Since is when the layer last took the home: for the overlay, the time of its mount.
func (l *Ledger) Since() time.Time {
	info, err := os.Lstat(l.sincePath())
	if err != nil {
		return time.Unix(0, 0)
	}
	return info.ModTime()
}

// SetSince keeps the time as a directory's mtime, which costs no sync. If a crash loses it, an
// earlier one stands, and that can only make more changes count as conflicts.
func (l *Ledger) SetSince(at time.Time) error {
	if err := os.MkdirAll(l.sincePath(), 0o700); err != nil {
		return err
	}
	return os.Chtimes(l.sincePath(), at, at)
}

func (l *Ledger) sincePath() string { return l.Dir() + "/since" }

// Saved differs after each write of the state.
func (l *Ledger) Saved() disk.Stamp { return l.state.stamp }

// Savepoint returns a function that goes back to the state as it is now, unless that has been saved over by then.
func (l *Ledger) Savepoint() (goBack func() bool) {
	before := l.state
	before.records, before.unseen = maps.Clone(before.records), maps.Clone(before.unseen)
	return func() bool {
		if l.state.stamp != before.stamp {
			return false
		}
		l.state = before
		return true
	}
}
