package environ

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/quarters/assets"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/skeleton"
	"example.com/quarters/platform/disk"
)

// ProgramName is the link to Quarters in BinDir. Each adapter is a link to that one.
const ProgramName = "quarters"

// StandbyName is a directory of the space that follows BinDir on PATH. Its commands only
// refuse: without them, ssh would be the host's once an adapter or its program was gone.
const StandbyName = ".standby"

// BinDir holds the commands that Quarters adds to a space's PATH.
func (s Spec) BinDir() string { return s.RuntimeDir + "/" + assets.BinDir }

func (s Spec) standbyDir() string { return s.Space.Root + "/" + StandbyName }

// MakeFiles makes the files, directories and links that the environment names. The system
// may clear a runtime directory at any time, wholly or in part, so every launch checks it.
func (s Spec) MakeFiles() error {
	if err := space.MakeRuntimeDir(s.RuntimeDir); err != nil {
		return err
	}
	maker := fileMaker{s}
	return errors.Join(maker.makeRuntimeFiles(), maker.makeBin(), maker.makeStandby(), maker.makeHomeFiles(), maker.linkKeychains(), maker.hookProfiles())
}

// fileMaker has the steps of MakeFiles.
type fileMaker struct{ Spec }

func (s fileMaker) makeRuntimeFiles() error {
	dir := listing(s.RuntimeDir)
	for _, name := range []string{assets.TempDir, assets.TmuxDir, assets.BinDir} {
		dir.ensure(name, fs.ModeDir, disk.MakePrivate)
	}
	for _, name := range assets.Snippets {
		dir.ensure(name, 0, func(path string) error { return putAsset(name, path, 0o700) })
	}
	dir.ensure(assets.DataDir, fs.ModeDir, linkFishHook)
	dir.ensureLink(assets.GnuPGLink, s.Space.Home()+"/.gnupg")
	if s.Seal != "" {
		dir.ensureLink(filepath.Base(s.gnupgLink()), s.Home+"/.gnupg")
	}
	if plain := PlainHome(s.RuntimeDir, s.Home); plain != s.Home {
		dir.ensureLink(filepath.Base(plain), s.Home)
	}
	return dir.err
}

func (s fileMaker) makeBin() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	dir := listing(s.BinDir())
	if current, _ := os.Readlink(dir.path + "/" + ProgramName); current != self {
		// The link comes last: a launch that finds it looks for no starters.
		s.addStarters(dir)
		dir.err = errors.Join(dir.err, link(self, dir.path+"/"+ProgramName))
	}
	for _, name := range assets.Adapters {
		dir.ensureLink(name, ProgramName)
	}
	return dir.err
}

func (s fileMaker) makeStandby() error {
	// They are written in order, so the last one stands for all.
	if last, _ := disk.Lookup(s.standbyDir() + "/" + assets.Adapters[len(assets.Adapters)-1]); last != nil && last.Size() > 0 {
		return nil
	}
	if err := disk.MakePrivate(s.standbyDir()); err != nil {
		return err
	}
	script, err := assets.Files.ReadFile("runtime/" + assets.StandbyScript)
	for _, name := range assets.Adapters {
		// In place, since nothing would clear a staged copy out of the store after a kill.
		if err == nil {
			err = os.WriteFile(s.standbyDir()+"/"+name, script, 0o700)
		}
	}
	return err
}

// makeHomeFiles completes a clean home that lacks what keeps a tool inside it, as one from the earlier Quarters does.
func (s fileMaker) makeHomeFiles() error {
	if s.layered() {
		return nil
	}
	for tool := range assets.EachTool {
		for _, name := range tool.Needs {
			if !disk.Exists(s.Space.Home() + "/" + name) {
				return skeleton.Complete(s.Space.Home())
			}
		}
	}
	return nil
}

func putAsset(name, path string, mode fs.FileMode) error {
	data, err := assets.Files.ReadFile("runtime/" + name)
	if err != nil {
		return err
	}
	return Put(path, data, mode)
}

// directory checks any number of entries for the price of one listing. It keeps the first error.
type directory struct {
	path    string
	entries []fs.DirEntry
	err     error
}

func listing(path string) *directory {
	entries, err := os.ReadDir(path)
	return &directory{path, entries, err}
}

func (d *directory) ensure(name string, kind fs.FileMode, create func(path string) error) {
	for _, entry := range d.entries {
		if entry.Name() == name && entry.Type() == kind {
			return
		}
	}
	if d.err == nil {
		d.err = create(d.path + "/" + name)
	}
}

func (d *directory) ensureLink(name, target string) {
	d.ensure(name, fs.ModeSymlink, func(path string) error { return link(target, path) })
}
