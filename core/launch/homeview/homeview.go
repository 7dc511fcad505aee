// Package homeview plans the mount of a clean space's home over the account's own, for programs that ignore $HOME.
package homeview

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/launch/environ"
	"example.com/quarters/core/launch/fence"
	"example.com/quarters/core/launch/toolchain"
	"example.com/quarters/core/launch/workplace"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/account"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/lock"
	"example.com/quarters/platform/sandbox"
)

// PasswdHome returns the directory that a home view covers, if this account may have one.
func PasswdHome(keepGroups bool) (string, error) {
	groups, err := account.SupplementaryGroups()
	if err != nil {
		return "", err
	}
	if len(groups) > 0 && !keepGroups {
		return "", fault.New(fault.Unsupported, "this account has %s, which a home view cannot map or drop",
			human.Count(len(groups), "supplementary group")).
			WithHint("they would still grant access, yet show as nogroup; accept that with --keep-groups")
	}
	home, err := account.Home()
	if err == nil && (!disk.IsDir(home) || filepath.Clean(home) == "/") {
		err = fmt.Errorf("its passwd home is %q", home)
	}
	if err != nil {
		return "", fault.New(fault.Unsupported, "this account has no home to cover: %w", err).WithHint("leave out --home-view")
	}
	return filepath.Clean(home), nil
}

// View is the home view of one launch.
type View struct {
	spec  *environ.Spec
	fence *fence.Fence
	place *workplace.Place

	covered string
	home    *os.Root        // the space's, while the view is planned
	shown   settings.Shares // what the view has of the host's

	inUse     *lock.Lock // shared by the launches that need their mount points
	temporary []string   // the mount points of programs and links
}

// New plans nothing yet. covered is the passwd home, by a path with no links.
func New(spec *environ.Spec, fence *fence.Fence, place *workplace.Place, covered string) *View {
	return &View{spec: spec, fence: fence, place: place, covered: covered}
}

// Plan adds the view to the fence, with room for what passes through and for the host's programs.
// It returns the directory in which the program starts.
func (v *View) Plan(cwd string, through settings.Shares, needs toolchain.Needs) (dir string, err error) {
	if v.home, err = os.OpenRoot(v.spec.Space.Home()); err != nil {
		return "", err
	}
	defer v.home.Close()
	if err := v.keepMountPoints(); err != nil {
		return "", err
	}
	v.fence.View = &sandbox.View{At: v.covered, Dir: v.spec.Space.Home()}
	v.shown = append(slices.Clone(through), v.fence.RuntimeDir())
	v.addToolchains(needs.Toolchains)
	for _, share := range v.shown {
		if rel, inHome := disk.Below(share.Path, v.covered); inHome {
			if err := v.makeMountPoint(rel, disk.IsDir(share.Path)); err != nil {
				return "", fmt.Errorf("make room for %s in the space's home: %w", share.Path, err)
			}
		}
	}
	v.fence.Admit(v.shown...)
	if err := v.addPrograms(slices.Concat(needs.Programs, needs.Links)); err != nil {
		return "", err
	}
	if rel, inSpace := disk.Below(cwd, v.spec.Space.Home()); inSpace {
		return filepath.Join(v.covered, rel), nil
	}
	// The program starts at the same path in any case: in another, a relative rm would hit the wrong files.
	if rel, isCovered := disk.Below(cwd, v.covered); isCovered {
		err = v.makeMountPoint(cmp.Or(rel, "."), true)
	}
	return cwd, err
}

func (v *View) bind(from, to string) {
	v.fence.View.Binds = append(v.fence.View.Binds, sandbox.Bind{From: from, To: to})
}

// addToolchains shows each at its own path or, where the space has its own, beside that.
func (v *View) addToolchains(toolchains settings.Shares) {
	self, _ := os.Executable()
	for _, share := range toolchains {
		rel, inHome := disk.Below(share.Path, v.covered)
		switch {
		case !inHome:
		case share.Path == self:
			v.bind(self, v.spec.BinDir()+"/quarters")
		case !v.spec.Owns(rel):
			v.shown = append(v.shown, share)
		case v.isOnHostPath(share.Path) && v.makeMountPoint(rel+environ.HostSuffix, true) == nil:
			v.bind(share.Path, share.Path+environ.HostSuffix)
		}
	}
}

func (v *View) isOnHostPath(dir string) bool {
	return slices.ContainsFunc(v.spec.HostPath(), func(entry string) bool {
		resolved, _ := filepath.EvalSymlinks(entry)
		return resolved == dir
	})
}

// addPrograms shows the host's installed programs, and its links, wherever the space has nothing of its own.
func (v *View) addPrograms(paths []string) error {
	for _, path := range paths {
		rel, inHome := disk.Below(path, v.covered)
		info, err := os.Lstat(path)
		if !inHome || err != nil || v.shown.Include(path) {
			continue
		}
		if !v.spec.Owns(rel) && v.makeMountPoint(rel, info.IsDir()) == nil {
			v.bind(path, path)
			v.shown = append(v.shown, settings.Share{Path: path})
			v.temporary = append(v.temporary, rel)
		} else if slices.Contains(v.place.LinksToShares(), path) {
			return fault.New(fault.InvalidInput, "cannot share through the link ~/%s: the space has its own ~/%[1]s", rel).
				WithHint("share the path that the link leads to")
		}
	}
	return nil
}
