package binding

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/lock"
)

// Bind ties a directory to a space. The host's git then acts as a clean space in its directories.
// With hostRefuses, it refuses to commit or push in those of all clean spaces from now on.
func Bind(store space.Store, name, dir string, hostRefuses bool) (b Binding, after Table, err error) {
	if dir, err = Resolve(store, dir); err != nil {
		return b, after, err
	}
	if _, err := store.Open(name); err != nil {
		return b, after, err
	}
	after, err = change(store, func(t *Table) error {
		sp, err := store.Open(name) // it may have gone while this waited for the lock
		if err != nil {
			return err
		}
		if err := t.CheckFree(dir, name); err != nil {
			return err
		}
		b = Binding{Dir: statefile.Name(dir), Space: name, Kind: sp.Kind}
		if t.index(dir) < 0 {
			t.Bindings = append(t.Bindings, b)
		}
		if sp.Kind == space.Clean || hostRefuses {
			return t.addLine(hostRefuses)
		}
		return nil
	})
	return b, after, err
}

// CheckFree accepts a directory that is not itself bound to another space than the named one.
func (t Table) CheckFree(dir, name string) error {
	i := t.index(dir)
	if i < 0 || t.Bindings[i].Space == name {
		return nil
	}
	return fault.New(fault.AlreadyExists, "%s is bound to the space %q already", dir, t.Bindings[i].Space).
		WithHint("first untie it with: quarters unbind %s", human.ShellWord(dir))
}

// Resolve checks that a directory can be bound, and returns its path with no links.
func Resolve(store space.Store, given string) (string, error) {
	dir, err := disk.Resolve(given)
	absent := disk.LeadsNowhere(err) || (err == nil && !disk.Exists(dir))
	switch {
	case given == "" || absent:
		return "", fault.New(fault.NotFound, "there is no directory %q", given).WithHint("make it first")
	case err != nil:
		return "", err
	case !disk.IsDir(dir):
		return "", fault.New(fault.InvalidInput, "%s is not a directory", given).WithHint("name the directory that holds the space's projects")
	case disk.Within(dir, store.Root):
		return "", fault.New(fault.InvalidInput, "%s is inside the store", dir).WithHint("a clean space's home is always tied to it; name a directory of yours")
	case strings.Contains(dir, "\n"):
		return "", fault.New(fault.InvalidInput, "%s has a line break in its path, which git's config cannot hold", dir).WithHint("rename it, or bind a directory above it")
	}
	return dir, nil
}

func (t Table) index(dir string) int {
	return slices.IndexFunc(t.Bindings, func(b Binding) bool { return b.Path() == dir })
}

// Unbind unties a directory, which need no longer exist.
func Unbind(store space.Store, given string) (b Binding, after Table, err error) {
	spelled, err := filepath.Abs(given)
	if err != nil {
		return b, after, err
	}
	resolved, _ := disk.Resolve(given)
	remove := func(t *Table) error {
		// A link may have taken the place of what was bound.
		i := t.index(spelled)
		if i < 0 {
			i = t.index(resolved)
		}
		if i < 0 || given == "" {
			return t.notBound(cmp.Or(resolved, spelled))
		}
		b = t.Bindings[i]
		t.Bindings = slices.Delete(t.Bindings, i, i+1)
		return nil
	}
	if !disk.Exists(tablePath(store)) {
		return b, after, remove(&Table{store: store})
	}
	after, err = change(store, remove)
	return b, after, err
}

func (t Table) notBound(dir string) error {
	failure := fault.New(fault.NotFound, "%s was not bound to a space", dir)
	switch above, found := t.At(dir); {
	case !found:
		return failure.WithHint("see the bound directories with: quarters status")
	case t.index(above.Path()) < 0:
		return failure.WithHint("it is in the home of %s, which is always tied to it", above.Space)
	default:
		return failure.WithHint("it is below a directory of %s; untie that with: quarters unbind %s", above.Space, human.ShellWord(above.Path()))
	}
}

// Renaming runs rename, and makes a space's bindings follow it.
func Renaming(store space.Store, from, to string, rename func() error) error {
	if !disk.Exists(tablePath(store)) {
		return rename()
	}
	var renameErr error
	_, err := change(store, func(t *Table) error {
		for i, b := range t.Bindings {
			if b.Space == from {
				t.Bindings[i].NextName = to
			}
		}
		if err := t.save(); err != nil {
			return err
		}
		renameErr = rename()
		return t.followSpaces()
	})
	return cmp.Or(renameErr, err)
}

// Tidy drops the bindings of spaces that are gone, and finishes whatever change was interrupted.
func Tidy(store space.Store) error {
	if !disk.Exists(Dir(store)) {
		return nil
	}
	_, err := change(store, func(*Table) error { return nil })
	return err
}

// change edits the table under its lock, saves it, and brings up to date what is derived from it.
func change(store space.Store, edit func(*Table) error) (Table, error) {
	held, err := lock.Wait(store.Root)
	if err != nil {
		return Table{}, err
	}
	defer held.Release()
	t, err := Load(store)
	if err == nil {
		err = t.followSpaces()
	}
	if err == nil {
		err = edit(&t)
	}
	if err == nil {
		err = t.save()
	}
	if err == nil {
		err = t.derive()
	}
	if err == nil && len(t.Bindings) == 0 {
		err = t.clear()
	}
	return t, err
}

func (t *Table) followSpaces() error {
	names, err := t.store.Names()
	if err != nil {
		return err
	}
	for i, b := range t.Bindings {
		if b.NextName != "" && !slices.Contains(names, b.Space) {
			t.Bindings[i].Space = b.NextName
		}
		t.Bindings[i].NextName = ""
	}
	t.Bindings = slices.DeleteFunc(t.Bindings, func(b Binding) bool { return !slices.Contains(names, b.Space) })
	return nil
}

func (t *Table) save() error {
	if err := disk.MakePrivate(Dir(t.store)); err != nil {
		return err
	}
	return statefile.Save(tablePath(t.store), formatVersion, t)
}

// clear leaves the store and the host as they were before the first binding.
func (t *Table) clear() error {
	if err := t.removeLine(); err != nil {
		return err
	}
	t.HostGit = nil
	return t.store.Discard(Dir(t.store), nil)
}
