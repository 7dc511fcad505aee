// Package binding ties directories to spaces. The ties are one file of the store, and
// nothing is ever read from a bound directory to learn whose it is. What git and the
// shell hook need of them is derived from that file after each change.
package binding

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/home/passthrough"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

const (
	formatVersion = 1
	tableName     = "bindings.json"
)

// Binding ties a directory, and all below it, to a space.
type Binding struct {
	Dir   statefile.Name `json:"dir"` // with no links
	Space string         `json:"space"`
	Kind  space.Kind     `json:"kind"`
	// NextName is written before the space is renamed, so that a kill loses no binding.
	NextName string `json:"next_name,omitempty"`
}

// Path is the bound directory.
func (b Binding) Path() string { return string(b.Dir) }

// Table is the bindings of a store, oldest first.
type Table struct {
	statefile.Header
	Bindings []Binding `json:"bindings"`
	HostGit  *HostGit  `json:"host_git,omitempty"`
	// EarlierHostGit is how older stores record the line, which then always meant a refusal. Load converts it.
	EarlierHostGit *HostGit `json:"host_guard,omitempty"`

	store     space.Store
	lineAdded bool
}

// Dir holds the bindings, and what is derived from them for the host.
func Dir(store space.Store) string { return store.Root + "/" + dirName }

func tablePath(store space.Store) string { return Dir(store) + "/" + tableName }

// Load reads the bindings.
func Load(store space.Store) (Table, error) {
	t := Table{store: store}
	_, err := statefile.Load(tablePath(store), formatVersion, &t)
	if t.EarlierHostGit != nil {
		t.HostGit, t.EarlierHostGit = t.EarlierHostGit, nil
		t.HostGit.Refuses = true
	}
	for _, b := range t.Bindings {
		if err == nil && (!filepath.IsAbs(b.Path()) || space.CheckName(b.Space) != nil) {
			err = statefile.Damaged(tablePath(store), fmt.Errorf("it ties %q to %q", b.Dir, b.Space))
		}
	}
	if fault.Is(err, fault.CorruptState) {
		err = fault.Of(err).WithHint("mend it, or delete it and bind your directories again")
	}
	return t, err
}

// Of lists the directories that were bound to a space, oldest first.
func (t Table) Of(name string) (dirs []string) {
	for _, b := range t.Bindings {
		if b.Space == name {
			dirs = append(dirs, b.Path())
		}
	}
	return dirs
}

// At returns the deepest binding that covers a path with no links. A clean space's home is always tied to it.
func (t Table) At(path string) (deepest Binding, found bool) {
	if rest, inside := disk.Below(path, t.store.SpacesDir()); inside {
		name, _, _ := strings.Cut(rest, "/")
		home := t.store.At(name).Home()
		if !disk.Within(path, home) {
			return Binding{}, false
		}
		sp, _ := t.store.Open(name) // a damaged one has no kind
		return Binding{Dir: statefile.Name(home), Space: name, Kind: space.Clean}, sp.Kind == space.Clean
	}
	for _, b := range t.Bindings {
		if disk.Within(path, b.Path()) && len(b.Dir) > len(deepest.Dir) {
			deepest, found = b, true
		}
	}
	return deepest, found
}

// CleanAt returns the deepest binding to a clean space that covers a path, whatever layer is bound below it.
func (t Table) CleanAt(path string) (Binding, bool) { return t.clean().At(path) }

func (t Table) clean() Table {
	t.Bindings = slices.DeleteFunc(slices.Clone(t.Bindings), func(b Binding) bool { return b.Kind != space.Clean })
	return t
}

// Here is At for the working directory. One that was deleted is bound to nothing.
func (t Table) Here() (Binding, bool) { return t.At(workingDir()) }

// workingDir is empty if the directory is gone, which no binding then matches.
func workingDir() string {
	dir, _ := passthrough.WorkingDir()
	return dir
}

// NameHere returns the name of the working directory's space.
func NameHere(store space.Store) (string, error) {
	t, err := Load(store)
	if err != nil {
		return "", err
	}
	b, found := t.Here()
	if !found {
		return "", fault.New(fault.NotFound, "no space is bound to %s", cmp.Or(workingDir(), "this directory")).
			WithHint("name a space, or tie one to it with: quarters bind NAME")
	}
	return b.Space, nil
}

// CleanHere is CleanOwnerOf the working directory.
func (t Table) CleanHere() (Binding, bool) { return t.CleanOwnerOf(workingDir()) }

// CleanOwnerOf is CleanAt, and also knows a linked work tree by its repository, as the host's git does.
func (t Table) CleanOwnerOf(dir string) (Binding, bool) {
	if b, found := t.CleanAt(dir); found || len(t.Bindings) == 0 || dir == "" {
		return b, found
	}
	top := passthrough.WorkTree(dir)
	if top == "" {
		return Binding{}, false
	}
	// A run can write its project's .git file, and so name any repository.
	if link, linked := gitdir.Follow(top); linked && link.PointsBack {
		return t.CleanAt(link.Common)
	}
	return Binding{}, false
}

// CheckHere refuses a space in a directory of a clean one, unless it is that space or stands on it.
func (t Table) CheckHere(sp space.Space) error {
	b, found := t.CleanOwnerOf(startOf(sp))
	if !found || b.Space == sp.Name || b.Space == sp.On {
		return nil
	}
	if sp.Kind == space.Clean {
		return fault.New(fault.InvalidInput, "%s belongs to the space %q, so %q was not launched", b.Dir, b.Space, sp.Name).
			WithHint("use that one with: quarters enter %s; or, if you mean it, add --anywhere", b.Space)
	}
	way := fmt.Sprintf("make a layer on it with: quarters create %s-%s --layer --on %[1]s", b.Space, sp.Name)
	if layers, _ := t.store.LayersOn(b.Space); len(layers) > 0 {
		way = fmt.Sprintf("use a layer on it with: quarters exec %s -- COMMAND", layers[0].Name)
	}
	return fault.New(fault.InvalidInput, "%s belongs to the space %q, and %q stands on %s, so it was not launched",
		b.Dir, b.Space, sp.Name, cmp.Or(sp.On, "your own home")).WithHint("%s; or, if you mean it, add --anywhere", way)
}

// startOf is where a launch works. A fork works in its project, wherever it is launched from.
func startOf(sp space.Space) string {
	if sp.Fork {
		return string(sp.Project)
	}
	return workingDir()
}

// OthersDirs lists the directories of the clean spaces that a layer does not stand on.
// It leaves out those around the working directory, where the layer has been let in.
func (t Table) OthersDirs(layer space.Space) (dirs []string) {
	here := startOf(layer)
	for _, b := range t.clean().Bindings {
		if b.Space != layer.On && !disk.Within(here, b.Path()) {
			dirs = append(dirs, b.Path())
		}
	}
	return dirs
}

// StartDir says where a shell of a space starts instead of the working directory, if it does.
// That is from the real home's own directory and, with leaveOthers, from another space's, or from outside a layer's own project.
func (t Table) StartDir(sp space.Space, leaveOthers bool) (dir string, moves bool) {
	if project := string(sp.Project); leaveOthers && project != "" {
		return project, !disk.Within(workingDir(), project) && disk.IsDir(project)
	}
	home, _ := t.store.Host.RealHome()
	b, bound := t.Here()
	inAnothers := bound && b.Space != sp.Name
	unfit := workingDir() == home || (leaveOthers && inAnothers)
	if sp.Kind != space.Clean || !unfit {
		return "", false
	}
	for _, dir := range t.Of(sp.Name) {
		if disk.IsDir(dir) {
			return dir, true
		}
	}
	return sp.Home(), true
}
