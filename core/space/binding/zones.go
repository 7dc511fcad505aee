package binding

import (
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

// A zone is a directory, less the zones inside it, whose repositories git treats alike.
type zone struct {
	dir    string
	config string // the name of the file that git includes there; empty for none
}

// zonesOf gives each directory of a clean space the config that is chosen for that space.
// A layer has no identity of its own, so its directories belong to the zone around them.
func (t Table) zonesOf(configFor func(name string) string) (zones []zone) {
	for _, b := range t.clean().Bindings {
		config := configFor(b.Space)
		zones = append(zones, zone{b.Path(), config})
		// Git knows a linked work tree or a submodule by its git directory alone.
		if link, ok := gitdir.Follow(b.Path()); ok && link.PointsBack {
			zones = append(zones, zone{link.Dir, config})
		}
	}
	return zones
}

// includesFor is a git config that includes each zone's file in that zone. Of two zones at one directory, the first counts.
func includesFor(zones []zone) string {
	var text strings.Builder
	for i, z := range zones {
		repeated := slices.ContainsFunc(zones[:i], func(earlier zone) bool { return earlier.dir == z.dir })
		if z.config == "" || repeated {
			continue
		}
		var holes []string
		for _, inner := range zones {
			if rest, inside := disk.Below(inner.dir, z.dir); inside && rest != "" {
				holes = append(holes, rest)
			}
		}
		for _, glob := range globsExcept(z.dir, holes) {
			include := gitconfig.Setting{Section: "includeIf", Subsection: "gitdir:" + glob, Key: "path", Value: z.config}
			text.WriteString(include.String() + "\n")
		}
	}
	return text.String()
}

// repositoryAround returns the top of the repository that a directory is in. One that is the
// user's whole home holds dotfiles, and the directories below it are no part of it.
func (t Table) repositoryAround(dir string) string {
	home, _ := t.store.Host.RealHome()
	for ; dir != "/" && dir != home; dir = filepath.Dir(dir) {
		if disk.Exists(dir + "/.git") {
			return dir
		}
	}
	return ""
}

// PartOf returns the repository of which a clean space's directory is only a part, if the rest is not
// that space's. Git judges a repository as a whole, so it cannot tell the directory from the rest.
func (t Table) PartOf(dir string) (top string) {
	b, _ := t.At(dir)
	top = t.repositoryAround(dir)
	if whole, _ := t.CleanAt(top); b.Kind != space.Clean || whole.Space == b.Space {
		return ""
	}
	return top
}
