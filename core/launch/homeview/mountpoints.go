package homeview

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.com/quarters/assets"
	"example.com/quarters/core/space/holders"
	"example.com/quarters/platform/lock"
)

const clearingPatience = 10 * time.Second

func (v *View) keepMountPoints() (err error) {
	v.inUse, err = lock.Within(v.spec.Space.Home(), lock.Shared, clearingPatience)
	return err
}

// ClearMountPoints removes the empty entries on which the view showed the host's programs and links.
// If they stayed, an installer in the space would take them for its own broken work.
// It does nothing while any view is left, from which it would take the mounts. A later launch tries again.
func (v *View) ClearMountPoints() {
	v.inUse.Release()
	if len(v.temporary) == 0 {
		return
	}
	alone, err := lock.Try(v.spec.Space.Home(), lock.Exclusive)
	if err != nil {
		return
	}
	defer alone.Release()
	if census, err := holders.Take(v.spec.Store); err != nil || len(census.Mounted(v.spec.Space)) > 0 {
		return
	}
	root, err := os.OpenRoot(v.spec.Space.Home())
	if err != nil {
		return
	}
	defer root.Close()
	for _, rel := range v.temporary {
		for !v.spec.Owns(rel) && !slices.Contains(assets.HomeDirs, rel) && root.Remove(rel) == nil {
			rel = filepath.Dir(rel)
		}
	}
}

// makeMountPoint goes through a Root, so that no link in the space's home leads out of it.
func (v *View) makeMountPoint(rel string, dir bool) error {
	if dir {
		return v.home.MkdirAll(rel, 0o700)
	}
	if err := v.home.MkdirAll(filepath.Dir(rel), 0o700); err != nil {
		return err
	}
	file, err := v.home.OpenFile(rel, os.O_CREATE|os.O_RDONLY, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}
