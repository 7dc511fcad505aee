package lifecycle

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/dotfiles"
	"example.com/quarters/core/space/lease"
	"example.com/quarters/core/space/skeleton"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
)

// Adopted is one file that a space took from the host.
type Adopted struct {
	Name string // below both homes
	// Behind is where the host's link led. A move takes the link, and leaves that.
	Behind string

	info fs.FileInfo
	link string // the target, if the copy is a link too
	// present says that the space has the same file already, as after an adopt without a move, or one that was cut short.
	present bool
	// overStub says that the space has a standard file there, which no one has changed.
	overStub bool
}

// adoption is the copies that one Adopt makes, parents first.
type adoption struct {
	from, to string // the homes
	store    space.Store
	dirs     []Adopted
	files    []Adopted
	links    []string // the host's links whose targets were copied in their stead
	planned  map[string]bool
}

// Adopt copies files and directories of the host to the same place in a clean space, all of them or none.
// With move, it then removes the host's. It overwrites nothing but the standard files of a new home.
func Adopt(store space.Store, name string, paths []string, move bool) ([]Adopted, error) {
	sp, err := store.Open(name)
	if err == nil && sp.Kind != space.Clean {
		err = fault.New(fault.Unsupported, "space %q is layered, and has no home of its own to copy to", name).
			WithHint("to let it see a file, add that to show, with: quarters edit %s", name)
	}
	if err != nil {
		return nil, err
	}
	held, err := lease.Share(sp)
	if err != nil {
		return nil, err
	}
	defer held.Release()
	a := &adoption{to: sp.Home(), store: store, planned: map[string]bool{}}
	if a.from, err = store.Host.RealHome(); err != nil {
		return nil, err
	}
	for _, path := range paths {
		if err := a.plan(path); err != nil {
			return nil, err
		}
	}
	if err := a.copy(); err != nil || !move {
		return a.files, err
	}
	names := slices.Collect(maps.Keys(a.planned))
	return a.files, dotfiles.Disown(sp, names, a.removeOriginals)
}

func (a *adoption) plan(typed string) error {
	path, err := filepath.Abs(settings.ExpandHome(typed, a.from))
	if err != nil {
		return err
	}
	actual, err := filepath.EvalSymlinks(path)
	switch {
	case typed == "" || disk.LeadsNowhere(err):
		return fault.New(fault.NotFound, "there is no file %q", typed).WithHint("name a file or directory of your own home")
	case err != nil:
		return err
	case disk.Within(actual, a.store.Root) || disk.Within(a.store.Root, actual):
		return fault.New(fault.InvalidInput, "%s is in the store, or holds it", path).WithHint("name a file of your own home; inside a space, quote the ~")
	}
	name, err := a.store.Host.InHome(path)
	if err != nil {
		return err
	}
	target, _ := os.Readlink(path)
	if target != "" && !slices.Contains(a.links, path) {
		a.links = append(a.links, path)
	}
	return filepath.WalkDir(actual, func(found string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		item := Adopted{Name: name + found[len(actual):]}
		if target != "" {
			item.Behind = found
		}
		if item.info, err = entry.Info(); err != nil {
			return err
		}
		if behind, info := a.fileBehind(found, actual); info != nil {
			if item.Behind == "" && !a.planned[item.Name] {
				a.links = append(a.links, found)
			}
			item.Behind, item.info = behind, info
		}
		return a.add(item, found)
	})
}

// fileBehind follows a link in a tree to a file, if the same link in the space would lead to the host's or nowhere.
func (a *adoption) fileBehind(link, tree string) (string, fs.FileInfo) {
	target, err := os.Readlink(link)
	if err != nil {
		return "", nil
	}
	actual, err := filepath.EvalSymlinks(link)
	info, _ := disk.Lookup(actual)
	toFile := err == nil && info != nil && info.Mode().IsRegular()
	worksAsLink := !filepath.IsAbs(target) && disk.Within(actual, tree)
	if !toFile || worksAsLink || disk.Within(actual, a.store.Root) {
		return "", nil
	}
	return actual, info
}

func (a *adoption) add(item Adopted, source string) error {
	dest := a.to + "/" + item.Name
	parent, err := disk.Resolve(filepath.Dir(dest))
	there, _ := disk.Lookup(dest)
	if item.info.Mode().Type() == fs.ModeSymlink {
		var err error
		if item.link, err = os.Readlink(source); err != nil {
			return err
		}
	}
	item.present = there != nil && item.equals(source, dest, there)
	item.overStub = there != nil && !item.present && !item.info.IsDir() && isStub(item.Name, dest, there)
	merges := there != nil && there.IsDir() && item.info.IsDir()
	switch kind := item.info.Mode().Type(); {
	case kind&^(fs.ModeDir|fs.ModeSymlink) != 0: // an agent's socket means nothing elsewhere
	case err != nil || !disk.Within(parent, a.to):
		return fault.New(fault.InvalidInput, "in the space, ~/%s is not a directory of its own", filepath.Dir(item.Name)).WithHint("remove the link or file that is in the way")
	case there != nil && !item.present && !item.overStub && !merges:
		return fault.New(fault.AlreadyExists, "the space has a ~/%s already, so nothing was copied", item.Name).WithHint("to replace it, first delete %s", human.ShellWord(dest))
	case kind == fs.ModeDir:
		a.dirs = append(a.dirs, item)
	case !a.planned[item.Name]:
		a.planned[item.Name] = true
		a.files = append(a.files, item)
	}
	return nil
}

func isStub(name, path string, there fs.FileInfo) bool {
	const largestStub = 4 << 10
	data, err := disk.Read(path, largestStub)
	return err == nil && there.Mode().IsRegular() && skeleton.IsStub(name, data)
}

// equals reports whether dest is a copy. Through a mount it may be the file itself, which a move would lose.
func (item Adopted) equals(source, dest string, there fs.FileInfo) bool {
	if there.Mode() != item.info.Mode() || os.SameFile(there, item.info) {
		return false
	}
	if target, err := os.Readlink(dest); err == nil {
		return target == item.link
	}
	same, err := disk.SameContents(source, dest)
	return same && err == nil
}
