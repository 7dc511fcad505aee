package space

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
)

// Store is a directory of spaces. It need not exist until something is put in it.
type Store struct {
	Root string // absolute, with no links
	Host hostenv.Host
}

// Locate finds and checks the store: at root, else $QUARTERS_ROOT, else ~/.quarters.
func Locate(root string, h hostenv.Host) (Store, error) {
	if err := h.Reachable(); err != nil {
		return Store{}, err
	}
	root = cmp.Or(root, h.Env[hostenv.RootVar])
	if root == "" {
		if !filepath.IsAbs(h.Home()) {
			return Store{}, fault.New(fault.InvalidInput, "HOME is not set to an absolute path, so there is no ~/.quarters").
				WithHint("set HOME, or name a store with --root")
		}
		root = filepath.Join(h.Home(), ".quarters")
	}
	root, err := disk.Resolve(root)
	if err != nil {
		return Store{}, err
	}
	store := Store{Root: root, Host: h}
	return store, store.check()
}

// SpacesDir holds one directory for each space.
func (s Store) SpacesDir() string { return s.Root + "/spaces" }

// TemplatesDir holds one directory for each template.
func (s Store) TemplatesDir() string { return s.Root + "/templates" }

// DefaultsPath holds the settings that each new space starts from.
func (s Store) DefaultsPath() string { return s.Root + "/defaults.toml" }

// TrashDir holds what is being built or deleted.
func (s Store) TrashDir() string { return s.Root + "/trash" }

func (s Store) check() error {
	info, err := disk.Lookup(s.Root)
	if err != nil || info == nil {
		return err
	}
	if err = disk.CheckPrivate(info); err == nil || s.adoptable(info) {
		return nil
	}
	failure := fault.New(fault.CorruptState, "the store %s is %w", s.Root, err)
	if info.IsDir() && disk.Mine(info) {
		return failure.WithHint("if it is your store, run: chmod 700 %s", human.ShellWord(s.Root))
	}
	return failure.WithHint("run Quarters as its owner, or choose another store with --root")
}

// An empty directory that the user made for the store becomes private at first use.
func (s Store) adoptable(info fs.FileInfo) bool {
	entries, err := os.ReadDir(s.Root)
	// The second look sees a racing first use that has made it private meanwhile.
	now, _ := os.Lstat(s.Root)
	isPrivateNow := now != nil && disk.CheckPrivate(now) == nil
	return err == nil && disk.Mine(info) && (len(entries) == 0 || isPrivateNow)
}

func (s Store) ensure() error {
	if err := os.MkdirAll(s.Root, 0o700); err != nil {
		return fmt.Errorf("create the store: %w", err)
	}
	if err := os.Chmod(s.Root, 0o700); err != nil {
		return err
	}
	for _, dir := range []string{s.SpacesDir(), s.TrashDir()} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
	}
	return nil
}

// Names lists the spaces, healthy or not, in order. Stray files are none.
func (s Store) Names() ([]string, error) {
	entries, err := disk.List(s.SpacesDir())
	names := make([]string, 0, len(entries))
	for _, entry := range entries {
		if (entry.IsDir() || entry.Type() == fs.ModeSymlink) && CheckName(entry.Name()) == nil {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// At returns the place of a space, without looking at it.
func (s Store) At(name string) Space {
	return Space{Manifest: Manifest{Name: name}, Root: s.SpacesDir() + "/" + name}
}

// Find opens one space, and fails only if there is none of that name.
func (s Store) Find(name string) (Listed, error) {
	sp, err := s.Open(name)
	if fault.Is(err, fault.NotFound) || fault.Is(err, fault.InvalidInput) {
		return Listed{}, err
	}
	return Listed{Space: sp, Damage: err}, nil
}
