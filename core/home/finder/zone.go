package finder

import (
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
)

// A zone is a kind of place in a home. It decides which files are read, and how much proof is asked of them.
type zone uint8

const (
	top       zone = iota // the home itself
	settings              // dotfiles, and what is below dot directories
	documents             // the user's other files
	source                // a checkout or an unpacked package
	samples               // its tests, examples and others' code
	caches                // the directory that tools keep their caches in
	toolCache             // one tool's
	cachePart             // one directory of that, below which the search ends
	gitDir                // a repository's own, of which only the config is read
	hiddenTop             // a directory that the table hides; only its links matter
	hidden                // below that
)

func (z zone) isCache() bool  { return z == caches || z == toolCache || z == cachePart }
func (z zone) isHidden() bool { return z == hiddenTop || z == hidden }

// listing is a directory that has been recognised by its entries.
type listing struct {
	name        string
	zone        zone
	table       func() *pathtable.Table
	isToolchain bool // or an environment, such as Python's
	isShallow   bool // its directories hold only what can be made or fetched again
}

// recognise tells what a directory is from the zone that it is in, and from what it holds.
func recognise(in zone, name string, entries []fs.DirEntry, table func() *pathtable.Table) listing {
	l := listing{name: name, zone: in, table: table}
	// These are the user's own, whatever an installer has left in them.
	isStandard := in == top || in == caches || name == ".config" || name == ".local" || name == ".local/share"
	if isStandard || in == gitDir || in.isHidden() {
		return l
	}
	hasAny := func(names ...string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return slices.Contains(names, entry.Name()) })
	}
	if hasAny("HEAD") && hasAny("objects") && hasAny("refs") {
		l.zone = gitDir
		return l
	}
	isPrefix := hasAny("bin") && hasAny("lib", "libexec") && hasAny("include", "share", "pkg", "jmods") && !hasAny(".git")
	l.isToolchain = isPrefix || hasAny("pyvenv.cfg", "conda-meta")

	const mostCacheParts = 64
	endsCache := in == cachePart || (in == toolCache && len(entries) > mostCacheParts) || hasAny("CACHEDIR.TAG")
	isMaildir := hasAny("cur") && hasAny("new") && hasAny("tmp")
	l.isShallow = endsCache || isMaildir || isObjectStore(entries)

	mayBeSource := in == documents || (in == settings && !l.isOwnSettings())
	if mayBeSource && (hasAny(".git") || isPackage(in, name, entries)) {
		l.zone = source
	}
	return l
}

// isOwnSettings knows the directories that stay settings though people keep them in git, such as .config/nvim.
func (l listing) isOwnSettings() bool {
	return pathtable.Parent(l.name) == ".config" || (strings.Count(l.name, "/") < 2 && l.table().Of(l.name).Has(assets.Startup))
}

// isPackage does not take Downloads for one, though a licence may be lying there, nor a tool's directory that has a manifest.
func isPackage(in zone, name string, entries []fs.DirEntry) bool {
	depth := strings.Count(name, "/")
	licenceTells := depth > 0 || in == settings
	manifestTells := depth > 2 || (depth > 0 && in == documents)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		if strings.HasPrefix(entry.Name(), "LICENSE") || strings.HasPrefix(entry.Name(), "COPYING") {
			return licenceTells
		}
		return manifestTells && slices.Contains(assets.ManifestNames, entry.Name())
	})
}

// isObjectStore reports a directory whose entries are named after the first byte of a hash.
func isObjectStore(entries []fs.DirEntry) bool {
	fanned := 0
	for _, entry := range entries {
		if name := entry.Name(); len(name) == 2 && strings.Trim(name, "0123456789abcdef") == "" && strings.ContainsAny(name, "abcdef") {
			fanned++
		}
	}
	return fanned >= 16
}

// admit returns the node of an entry, if the search is to look at it.
func (l listing) admit(entry fs.DirEntry) (n node, ok bool) {
	n = node{name: entry.Name(), kind: kindOf(entry), zone: l.zoneOf(entry.Name())}
	if n.zone == hidden {
		return n, n.kind != file
	}
	path := tree.Join(l.name, n.name)
	// The table has no rows for other places, and asking it takes time.
	var traits assets.Trait
	isShallowDir := n.zone == documents && entry.IsDir() && strings.Count(path, "/") < 3
	if n.zone == settings || n.zone.isCache() || isShallowDir {
		traits = l.table().Of(path)
	}
	switch {
	case n.kind == directory && traits.Has(assets.Hidden):
		n.zone = hiddenTop
		return n, true
	case traits.IsPrivate() || traits.Has(assets.Download) || traits.Has(assets.Runtime):
		return n, false
	case n.kind == directory:
		n.zone, ok = l.zoneBelow(n.zone, path, traits)
		return n, ok
	case n.kind == link:
		return n, n.zone == settings && !traits.IsCached() && !l.skips(path) && !slices.Contains(assets.OtherEndings, endingOf(n.name))
	}
	return n, entry.Type().IsRegular() && n.zone.reads(n.name)
}

func kindOf(entry fs.DirEntry) kind {
	switch {
	case entry.IsDir():
		return directory
	case entry.Type() == fs.ModeSymlink:
		return link
	}
	return file
}

// zoneOf gives the zone of an entry by its name alone.
func (l listing) zoneOf(name string) zone {
	switch {
	case l.zone.isHidden():
		return hidden
	case l.zone != top:
		return l.zone
	case name[0] == '.' || name == "Library" || name == "snap":
		return settings
	}
	return documents
}

// zoneBelow gives the zone of a directory in this one, unless it is passed over.
func (l listing) zoneBelow(in zone, path string, traits assets.Trait) (zone, bool) {
	name := filepath.Base(path)
	switch {
	case in == gitDir: // submodules have remotes of their own
		return gitDir, strings.Contains(path, "/modules") && !slices.Contains([]string{"objects", "refs", "logs", "hooks", "info", "lfs", "branches"}, name)
	case name == ".git" || name == ".hg":
		return gitDir, true
	case l.isShallow || l.skips(path):
		return in, false
	case in == caches:
		return toolCache, true
	case in == toolCache:
		return cachePart, true
	case traits.Has(assets.Cache):
		return caches, path == ".cache" || path == "Library/Caches"
	case slices.Contains(assets.FixtureNames, name), in == source && slices.Contains(assets.SampleNames, name):
		return samples, true
	case in == source && name == "custom" && l.table().Of(path).Has(assets.Startup): // the user's part of a shell framework
		return settings, true
	case name == "bin" && in != samples:
		return source, true
	}
	return in, true
}

// skips reports an entry that the search does not enter.
func (l listing) skips(path string) bool {
	return isSkipped(path) || (l.isToolchain && slices.Contains(assets.PrefixNames, filepath.Base(path)))
}

// isSkipped goes by a path below the home alone.
func isSkipped(path string) bool { return isInstalled(path) || wouldPrompt(runtime.GOOS, path) }

func isInstalled(path string) bool {
	name := filepath.Base(path)
	_, version, _ := strings.Cut(name, "@v") // as in Go's module cache
	hasVersion := version != "" && unicode.IsDigit(rune(version[0]))
	return hasVersion || slices.Contains(assets.InstalledNames, name) || slices.Contains(assets.InstalledPaths, path)
}

// wouldPrompt reports a directory that the system would ask the user about.
func wouldPrompt(system, path string) bool {
	return slices.Contains(assets.PromptingPaths, path) || (system == "darwin" && slices.Contains(assets.PromptingOnMacOS, path))
}
