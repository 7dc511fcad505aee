package space

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"example.com/quarters/core/fault"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// Open checks a space and reads its manifest. For a damaged one it returns its place, and the error.
func (s Store) Open(name string) (Space, error) {
	if err := CheckName(name); err != nil {
		return Space{}, err
	}
	sp := s.At(name)
	manifest, err := sp.load(disk.WorkingDir(), sp.Root)
	if err != nil {
		// By the listing, since macOS would find "work" at the path of "Work".
		if names, listErr := s.Names(); listErr == nil && !slices.Contains(names, name) {
			return sp, Gone(name)
		}
		manifest, err = sp.load(disk.WorkingDir(), sp.Root) // it may have been removed and made again meanwhile
	}
	if err == nil {
		sp.Manifest = manifest
		return sp, nil
	}
	if _, lookErr := os.Lstat(sp.Root); disk.Missing(lookErr) {
		return sp, Gone(name)
	}
	if _, known := errors.AsType[*fault.Error](err); known {
		return sp, fmt.Errorf("space %q: %w", name, err)
	}
	return sp, fault.New(fault.CorruptState, "space %q is damaged: %w", name, err).
		WithHint("repair %s, or remove it with: quarters rm %s", sp.Root, name)
}

// Listed is a space, healthy or not.
type Listed struct {
	Space
	Damage error // nil if healthy
}

// List opens every space. A damaged one hides no other.
func (s Store) List() ([]Listed, error) {
	names, err := s.Names()
	if err != nil || len(names) == 0 {
		return nil, err
	}
	// Short paths below one open directory are what keeps a thousand spaces quick.
	dir, err := disk.OpenDir(s.SpacesDir() + "/.")
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	listed := work.Map(names, func(name string) (l Listed) {
		l.Space = s.At(name)
		l.Manifest, l.Damage = l.load(dir, name)
		if l.Damage != nil {
			l.Space, l.Damage = s.Open(name)
		}
		return l
	})
	// One may have been removed since its name was read.
	return slices.DeleteFunc(listed, func(l Listed) bool { return fault.Is(l.Damage, fault.NotFound) }), nil
}

// Gone is the error for a space that is not there.
func Gone(name string) error {
	return fault.New(fault.NotFound, "there is no space named %q", name).WithHint("see your spaces with: quarters list")
}

// Replaced reports whether another space has taken this one's name since it was opened.
func (s Space) Replaced() bool {
	now, err := readManifest(disk.WorkingDir(), s.Root+manifestName)
	return err == nil && s.SchemaVersion != 0 && (now.CreatedUnixMS != s.CreatedUnixMS || now.Kind != s.Kind)
}

// load checks the space that is at path below a directory.
func (s Space) load(below disk.Dir, path string) (Manifest, error) {
	root, err := below.Lstat(path)
	if err != nil {
		return Manifest{}, err
	}
	if err := root.CheckPrivate(); err != nil {
		return Manifest{}, fmt.Errorf("its directory is %w", err)
	}
	manifest, err := readManifest(below, path+manifestName)
	if err != nil {
		return manifest, err
	}
	if manifest.Name != s.Name {
		if next, err := readManifest(below, path+nextManifestName); err == nil && next.Name == s.Name {
			return next, s.commitManifest()
		}
		return manifest, fmt.Errorf("its manifest names it %q", manifest.Name)
	}
	// Programs may loosen the home's mode; the directory above keeps it private.
	home, err := below.Lstat(path + "/home")
	if err == nil && home.Mode.Type() != disk.Directory {
		err = errors.New("its home is a link or a file")
	}
	return manifest, err
}
