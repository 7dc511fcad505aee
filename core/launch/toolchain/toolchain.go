// Package toolchain finds what the user's own programs need of the real home, for a launch that otherwise has none of it.
package toolchain

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/launch/environ"
	"example.com/quarters/platform/disk"
)

// Needs is what a clean space takes from the real home, beyond what passes through.
type Needs struct {
	Toolchains settings.Shares // with certificates, and Quarters itself
	Programs   []string        // where the programs in PATH, and the project's Python, are installed; parents first
	Links      []string        // on the way to all these, and to the shares
}

// Search is what Needs are worked out from.
type Search struct {
	Spec       *environ.Spec
	Env        hostenv.Env // the launch's
	Home, Dir  string      // the real home, and the working directory
	Through    settings.Shares
	ShareLinks []string
	ReadOnly   bool // even a version manager's own directory
}

// Find looks through the launch's PATH and variables.
func (s Search) Find() Needs {
	found := s.findInstalled()
	links := slices.Concat(s.ShareLinks, s.linksToToolchains(), found.links)
	slices.Sort(found.paths)
	slices.Sort(links)
	return Needs{
		Toolchains: s.toolchains(),
		Programs:   slices.DeleteFunc(found.paths, s.isNotForTaking),
		Links:      slices.DeleteFunc(slices.Compact(links), s.isNotForTaking),
	}
}

// isNotForTaking reports a path that the launch has already, or that would bring the store in.
func (s Search) isNotForTaking(path string) bool {
	store := s.Spec.Store.Root
	return !disk.Within(path, s.Home) || s.Through.Include(path) || disk.Within(path, store) || disk.Within(store, path)
}

// Shares is all of it, for a policy.
func (n Needs) Shares() settings.Shares {
	shares := slices.Clone(n.Toolchains)
	for _, path := range slices.Concat(n.Programs, n.Links) {
		shares = append(shares, settings.Share{Path: path, ReadOnly: true})
	}
	return shares
}

// toolchains leaves only a version manager's own directory writable.
func (s Search) toolchains() (shares settings.Shares) {
	add := func(path string, readOnly bool) {
		resolved, err := filepath.EvalSymlinks(path)
		if err != nil || disk.Within(s.Home, resolved) || disk.Within(resolved, s.Spec.Store.Root) {
			return
		}
		// A read-only mount of .venv/bin would break the project that holds it.
		if !s.Through.Include(resolved) {
			shares = append(shares, settings.Share{Path: resolved, ReadOnly: readOnly})
		}
	}
	named := slices.Collect(maps.Values(s.Env))
	for _, dir := range s.Spec.Toolchains() {
		add(dir, s.ReadOnly || !slices.Contains(named, dir))
		for _, part := range restOfInstall(dir, s.Home) {
			add(part, true)
		}
	}
	for _, name := range slices.Concat(assets.Network, []string{"XAUTHORITY", "TERMINFO", "JAVA_HOME", "SHELL"}) {
		if filepath.IsAbs(s.Env[name]) {
			add(s.Env[name], true)
		}
	}
	if self, err := os.Executable(); err == nil {
		shares = append(shares, settings.Share{Path: self, ReadOnly: true})
	}
	return shares
}

// restOfInstall lists what the programs in PREFIX/bin load from beside it, as those of nvm,
// conda and a Go SDK do. The rest of the prefix may be anything, such as a project with its keys.
func restOfInstall(bin, home string) (parts []string) {
	prefix, err := filepath.EvalSymlinks(filepath.Dir(bin))
	switch {
	case err != nil || filepath.Base(bin) != "bin" || prefix == home || prefix == home+"/.local":
		return nil
	case disk.IsDir(prefix + "/pkg/tool"):
		return []string{prefix}
	}
	for _, name := range []string{"lib", "lib64", "libexec", "include", "share", "pyvenv.cfg"} {
		parts = append(parts, prefix+"/"+name)
	}
	return parts
}

// linksToToolchains lists the links by which a program comes to its toolchains, its shell and its directory.
func (s Search) linksToToolchains() (links []string) {
	for _, path := range append(s.Spec.Toolchains(), s.Spec.Store.Host.Env["PWD"], s.Env["SHELL"], s.Env["JAVA_HOME"]) {
		if filepath.IsAbs(path) {
			links = append(links, disk.LinksTo(path)...)
		}
	}
	return links
}
