package dotfiles

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/binding"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
)

const (
	largestFile = 4 << 20
	// Past these, what is named is no set-up, and what is sourced is a toolchain.
	mostEntries, mostBytes                   = 50_000, 256 << 20
	mostFrameworkEntries, mostFrameworkBytes = 10_000, 64 << 20
)

// file is what the space is to have under one name.
type file struct {
	data []byte
	mode fs.FileMode
}

// collection is what a space gets of the host's home. Names are below the home, as the user knows them.
type collection struct {
	*inventory.Survey
	watch   *watch
	bound   binding.Table
	files   map[string]file
	dirs    []string
	leftOut []tree.Note
	visited map[string]bool
	loaded  map[string]bool // the files that a shell or an editor runs at its start
	bytes   int
	hasGit  bool
}

// begin surveys the host, and checks the entries of the setting. It returns their names.
func begin(store space.Store, rules settings.Settings) (c *collection, names []string, err error) {
	h := store.Host
	home, err := h.RealHome()
	if err != nil {
		return nil, nil, err
	}
	c = &collection{files: map[string]file{}, visited: map[string]bool{}, loaded: map[string]bool{}}
	c.Survey, err = inventory.Take(inventory.Options{
		Home: h.Home(), RealHome: home, Moves: h.Env, Settings: settings.Settings{Hide: rules.Hide}, Store: store.Root,
	})
	for i := 0; err == nil && i < len(rules.Dotfiles); i++ {
		var name string
		if name, err = h.InHome(below(home, settings.ExpandHome(rules.Dotfiles[i], home))); err == nil {
			names, err = append(names, name), c.checkNamed(name)
		}
	}
	return c, names, err
}

func collect(store space.Store, rules settings.Settings, w *watch) (*collection, error) {
	c, names, err := begin(store, rules)
	if err != nil {
		return nil, err
	}
	c.watch = w
	_, _ = w.stat(binding.Dir(store)) // each change replaces a file in it
	c.bound, _ = binding.Load(store)  // a launch reports damage, unless it is to run anywhere
	for _, name := range names {
		if err := c.add(name, nil); err != nil {
			return nil, err
		}
	}
	for _, name := range names {
		err = cmp.Or(err, c.followLoads(name))
	}
	for _, name := range slices.Sorted(maps.Keys(c.files)) {
		if c.Of(name).Has(assets.Startup) && !c.loaded[name] {
			err = cmp.Or(err, c.followLoads(name))
		}
	}
	if err := cmp.Or(err, c.addGitPreferences()); err != nil {
		return nil, err
	}
	c.dropFishIdentity()
	c.emptySecrets()
	return c, c.adaptStartupFiles()
}

func (c *collection) path(name string) string { return c.RealHome + "/" + name }

func (c *collection) leave(name, reason string) {
	if reason != stateOfTool { // which no one would miss
		c.leftOut = append(c.leftOut, tree.Note{Path: name, Reason: reason})
	}
}

// add takes a file, or a directory with all below it. It follows links, as stow and its like make them.
func (c *collection) add(name string, above []fs.FileInfo) error {
	if c.visited[name] {
		return nil
	}
	c.visited[name] = true
	if len(c.visited) > mostEntries || c.bytes > mostBytes {
		return fault.New(fault.ResourceLimit, "the dotfiles pass %d files or %s, at ~/%s", mostEntries, human.Size(mostBytes), name).
			WithHint("name less in the dotfiles setting, or add that directory to hide")
	}
	if name == ".gitconfig" || name == gitPreferences {
		c.hasGit = true
		return nil
	}
	reason := c.reasonToLeave(name)
	if reason == stateOfTool && disk.IsDir(c.path(name)) && path.Base(name) != ".git" {
		c.dirs = append(c.dirs, name) // an editor complains without its directory
	}
	if reason != "" {
		c.leave(name, reason)
		return nil
	}
	info, err := c.watch.stat(name)
	switch {
	case disk.LeadsNowhere(err):
		return nil
	case err == nil && info.IsDir():
		err = c.addDir(name, info, above)
	case err == nil && info.Mode().IsRegular():
		err = c.addFile(name, info)
	}
	if errors.Is(err, fs.ErrPermission) {
		c.leave(name, "cannot be read")
		return nil
	}
	return err
}

func (c *collection) addDir(name string, info fs.FileInfo, above []fs.FileInfo) error {
	actual, err := filepath.EvalSymlinks(c.path(name))
	if err != nil {
		return err
	}
	if disk.Within(c.RealHome, actual) || slices.ContainsFunc(above, func(outer fs.FileInfo) bool { return os.SameFile(outer, info) }) {
		c.leave(name, "a link to a directory above it")
		return nil
	}
	entries, err := os.ReadDir(actual)
	c.dirs = append(c.dirs, name)
	for _, entry := range entries {
		if err == nil {
			err = c.add(name+"/"+entry.Name(), append(above, info))
		}
	}
	return err
}

func (c *collection) addFile(name string, info fs.FileInfo) error {
	data, err := disk.Read(c.path(name), largestFile)
	switch {
	case errors.Is(err, disk.ErrTooLarge):
		c.leave(name, "too large to check for secrets")
	case err != nil:
		return err
	case reasonInText(name, data) != "" && !c.isPublished(name, data):
		c.leave(name, reasonInText(name, data))
	default:
		c.files[name], c.bytes = file{data, info.Mode().Perm()&0o755 | 0o600}, c.bytes+len(data)
	}
	return nil
}
