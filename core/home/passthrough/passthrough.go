// Package passthrough decides which of the host's directories a launch uses directly:
// the project around the working directory, and the shares. Nothing is protected
// inside those, so none may hold what a space is meant to keep safe.
package passthrough

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
)

// Project returns what passes through for a working directory: the git work tree around
// it with its git directory, or else itself. If either may not, it says why.
func Project(dir string, home *inventory.Survey) (dirs []settings.Share, obstacle string) {
	top := Top(dir, home.RealHome)
	if obstacle := Obstacle(top, home); obstacle != "" {
		return nil, fmt.Sprintf("%s does not pass through: it %s", human.Tilde(top, home.RealHome), obstacle)
	}
	dirs = []settings.Share{{Path: top}}
	link, linked := gitdir.Follow(top)
	common, err := InHome(link.Common, home.RealHome)
	switch {
	case !linked || disk.Within(common, top):
	case !link.PointsBack || err != nil:
		// A run can write the .git file, and so name any repository.
		obstacle = "does not name this work tree as its own. If it should pass, add: --share " + human.ShellWord(common)
	default:
		obstacle = Obstacle(common, home)
		if obstacle == "" {
			dirs = append(dirs, settings.Share{Path: common})
		}
	}
	if obstacle != "" {
		obstacle = fmt.Sprintf("%s does not pass through: it %s", human.Tilde(common, home.RealHome), obstacle)
	}
	return dirs, obstacle
}

// Shares checks the paths that the user asked to share.
func Shares(texts []string, home *inventory.Survey) ([]settings.Share, error) {
	var shares []settings.Share
	for _, text := range texts {
		// An unset variable in a script must not share the working directory.
		if strings.TrimSuffix(text, ":ro") == "" {
			return nil, fault.New(fault.InvalidInput, "cannot share an empty path").WithHint("name a directory, or . for this one")
		}
		share := settings.ParseShare(text, home.Home)
		path, err := disk.Resolve(share.Path)
		if err == nil {
			_, err = os.Stat(path)
		}
		if err == nil {
			path, err = InHome(path, home.RealHome)
		}
		if err != nil {
			return nil, fault.New(fault.NotFound, "cannot share %s: %w", text, err).WithHint("share a path that exists")
		}
		if obstacle := Obstacle(path, home); obstacle != "" {
			return nil, fault.New(fault.InvalidInput, "cannot share %s: it %s", text, obstacle).
				WithHint("nothing is protected inside a share, so choose a directory that holds only project files")
		}
		shares = append(shares, settings.Share{Path: path, ReadOnly: share.ReadOnly})
	}
	return shares, nil
}

// Obstacle says why a path may not pass through, as the rest of "it …". It is empty if the path may.
func Obstacle(path string, home *inventory.Survey) string {
	rel, inHome := disk.Below(path, home.RealHome)
	switch {
	case disk.Within(home.RealHome, path):
		return "is the home, or above it"
	case strings.HasPrefix(rel, ".") && !disk.IsSocket(path): // which holds nothing, and is where tools such as colima listen
		return "is among the home's dotfiles"
	case inHome && home.Of(rel).Has(assets.Hidden):
		return "is hidden"
	case inHome && home.Of(rel).Has(assets.Startup):
		return "holds start-up files"
	}
	for _, other := range home.Known {
		if inHome && disk.Within(other, rel) && home.Present(other) && home.Of(other).BarsPassingThrough() {
			return holds(other, home.Of(other), home)
		}
	}
	for other, traits := range home.Outside {
		holdsIt := traits.BarsPassingThrough() && disk.Within(other, path)
		isInIt := (traits.BarsPassingThrough() || traits.Has(assets.Hidden)) && disk.Within(path, other)
		if holdsIt || isInIt {
			return holds(other, traits, home)
		}
	}
	return ""
}

func holds(rel string, traits assets.Trait, home *inventory.Survey) string {
	name := human.Tilde(filepath.Join(home.RealHome, home.Name(rel)), home.RealHome)
	if filepath.IsAbs(rel) {
		name = rel
	}
	switch {
	case traits.Has(assets.Hidden):
		return "holds " + name + ", which is hidden"
	case traits.Has(assets.Startup):
		return "holds " + name + ", which runs at every start"
	}
	return "holds " + name + ", which may hold secrets"
}

// Top returns the git work tree around a directory, or else the directory.
func Top(dir, home string) string { return cmp.Or(repositoryAround(dir, home), dir) }

// repositoryAround is WorkTree, but a home that is itself a repository does not count.
func repositoryAround(dir, home string) string {
	if top := WorkTree(dir); top != "" && !disk.Within(home, top) {
		return top
	}
	return ""
}

// WorkTree returns the top of the git work tree around a path, if there is one.
func WorkTree(path string) string {
	for ; path != "/"; path = filepath.Dir(path) {
		if disk.Exists(path + "/.git") {
			return path
		}
	}
	return ""
}

// InHome spells a path by the home's own, if a second mount has led to it.
func InHome(path, home string) (string, error) {
	if disk.Within(path, home) {
		return path, nil
	}
	mounts, err := disk.ReadMounts()
	return mounts.Inside(home, path), err
}

// WorkingDir has no links in it. os.Getwd would prefer $PWD, which may.
func WorkingDir() (string, error) {
	dir, err := syscall.Getwd()
	if err != nil {
		return "", fault.New(fault.NotFound, "the working directory is gone: %w", err).WithHint("cd to one that exists")
	}
	return dir, nil
}

// IsInRepository reports whether a directory is in a git work tree other than the home.
func IsInRepository(dir, home string) bool { return repositoryAround(dir, home) != "" }

// IsTemporary reports a directory for temporary files, or one above such.
func IsTemporary(dir string, env hostenv.Env) bool {
	return slices.ContainsFunc([]string{"/tmp", "/var/tmp", "/dev/shm", env["TMPDIR"], env["XDG_RUNTIME_DIR"]}, func(temporary string) bool {
		resolved, _ := filepath.EvalSymlinks(temporary)
		return disk.Within(resolved, dir)
	})
}
