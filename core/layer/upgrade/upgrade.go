// Package upgrade turns a layer's stored list of changes in effect, which Quarters no longer keeps, into a checkpoint.
// The list has the earlier version of each hook or setting that a run changed where nothing could hold it back.
package upgrade

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

// ListInEffect replaces the list, if there is one. The caller holds the layer's lock.
func ListInEffect(ctx context.Context, l *layer.Layer) error {
	path := l.Space.KeptDir() + "/agent.json"
	if !disk.Exists(path) {
		return statefile.Tidy(path)
	}
	home, err := l.Ledger.Home()
	if err != nil {
		return err
	}
	earlier, err := loadEarlier(l, home, path)
	if err == nil && len(earlier) > 0 {
		err = save(ctx, checkpoint.Context{Space: l.Space, Host: l.Store.Host, Home: home}, l.Store, earlier)
	}
	if err != nil {
		return err
	}
	return disk.RemoveTree(path)
}

// save writes each version to a scratch directory, and makes a checkpoint of those that bears the real paths.
func save(ctx context.Context, x checkpoint.Context, store space.Store, earlier []version) error {
	scratch, err := store.Scratch()
	if err != nil {
		return err
	}
	defer scratch.Close()
	top, err := disk.Resolve(scratch.Dir)
	if err != nil {
		return err
	}
	saving := checkpoint.Saving{Checkpoint: checkpoint.Checkpoint{Kind: checkpoint.Upgrade, Command: "runs changed hooks or settings"}}
	for i, v := range earlier {
		dir, name := top+"/"+strconv.Itoa(i), filepath.Base(string(v.Path))
		if err := cmp.Or(os.Mkdir(dir, 0o700), v.writeTo(dir+"/"+name), os.Chmod(dir, modeAbove(v.Path))); err != nil {
			return err
		}
		saving.Roots = append(saving.Roots, checkpoint.Root{Path: statefile.Name(dir), Role: checkpoint.Share, Only: statefile.Name(name)})
	}
	saving.Finish = func(c *checkpoint.Checkpoint) error {
		for i, v := range earlier {
			dir, err := disk.Resolve(filepath.Dir(string(v.Path)))
			if err != nil {
				return err
			}
			c.Trees[i].Path, c.Trees[i].Print = statefile.Name(dir), pool.Digest{}
			// In an agent's settings, a restore puts back only the keys that run code.
			if x.Traits(string(v.Path)).Has(assets.Keyed) {
				c.Trees[i].Role = checkpoint.Agent
			}
		}
		return nil
	}
	_, err = x.Save(ctx, saving)
	return err
}

func (v version) writeTo(path string) error {
	switch {
	case v.Absent:
		return nil
	case v.Mode.Type() == fs.ModeSymlink:
		return os.Symlink(string(v.Text), path)
	}
	return cmp.Or(os.WriteFile(path, v.Text, 0o600), os.Chmod(path, v.Mode.Perm()|0o400))
}

// modeAbove is the mode of a file's directory, which a restore must find unchanged.
func modeAbove(file statefile.Name) fs.FileMode {
	if dir, err := os.Stat(filepath.Dir(string(file))); err == nil {
		return dir.Mode() | 0o700
	}
	return 0o700
}
