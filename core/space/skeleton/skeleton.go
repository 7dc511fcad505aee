// Package skeleton gives a clean home its standard files.
package skeleton

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/platform/disk"
)

// IsStub reports whether a file of a clean home is a standard one that no one has changed.
func IsStub(name string, data []byte) bool {
	standard, err := assets.Files.ReadFile("home/" + name)
	return err == nil && bytes.Equal(data, standard)
}

// Complete gives a clean home, durably, those of its standard files that it lacks.
func Complete(home string) error {
	made := []string{home}
	add := func(name string, create func(path string) error) error {
		path := filepath.Join(home, name)
		// Only a real directory is written to, since a link may lead out of the home.
		parent, err := filepath.EvalSymlinks(filepath.Dir(path))
		inRealDir := err == nil && parent == filepath.Dir(path) && disk.IsDir(parent)
		if !inRealDir || disk.Exists(path) {
			return nil
		}
		made = append(made, path)
		// Two launches may complete one home at once.
		if err := create(path); !errors.Is(err, fs.ErrExist) {
			return err
		}
		return nil
	}
	mkdir := func(path string) error { return os.Mkdir(path, 0o700) }
	for _, dir := range assets.HomeDirs {
		if err := add(dir, mkdir); err != nil {
			return err
		}
	}
	err := fs.WalkDir(assets.Files, "home", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return cmp.Or(err, add(strings.TrimPrefix(name, "home"), mkdir))
		}
		data, err := assets.Files.ReadFile(name)
		return cmp.Or(err, add(strings.TrimPrefix(name, "home"), func(path string) error { return os.WriteFile(path, data, 0o600) }))
	})
	if err != nil {
		return err
	}
	return disk.SyncAll(made)
}
