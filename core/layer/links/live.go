package links

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/core/text/syntax"
	"example.com/quarters/platform/disk"
)

// Reach opens the layer itself, which is what runs see.
func (b Backend) Reach([]int) (disk.Dir, error) { return disk.OpenDir(b.Ledger.Space.Home()) }

// Own turns the pointers on the way to a directory into directories of pointers, each in one step.
func (b Backend) Own(dir string) error {
	if dir == "." {
		return nil
	}
	if err := b.Own(pathtable.Parent(dir)); err != nil {
		return err
	}
	stored, err := disk.Lookup(b.Ledger.Path(dir))
	record := b.Ledger.Records()[dir]
	pointsToRealDir := ledger.IsLink(stored) && record.Pointer && record.Mode.IsDir()
	if !pointsToRealDir || b.Inspect(dir, stored) != scan.Untouched {
		return err
	}
	actual, err := os.Lstat(b.Ledger.Survey().Real(dir))
	entries, listErr := disk.Stats(b.Ledger.Survey().Real(dir))
	staged := b.Ledger.Dir() + "/directory.new"
	if err := cmp.Or(err, listErr, os.Mkdir(staged, 0o700)); err != nil {
		return err
	}
	for _, entry := range entries {
		rel, record := dir+"/"+entry.Name(), ledger.RecordOf(entry)
		if err := os.Symlink(b.pointer(rel), staged+"/"+entry.Name()); err != nil {
			return err
		}
		record.Pointer = true
		b.Ledger.Put(rel, record)
	}
	b.Ledger.Put(dir, ledger.RecordOf(actual))
	if err := b.Ledger.Files().EditAt(dir, func(path string) error { return disk.Exchange(staged, path) }); err != nil {
		return err
	}
	return cmp.Or(os.Chmod(b.Ledger.Path(dir), ledger.Permissions(actual.Mode())), os.Remove(staged), b.Ledger.Save())
}

// Shown adapts the text of a real file or link, already masked, to the layer's own path.
func (b Backend) Shown(rel string, actual fs.FileInfo, text []byte) []byte {
	if ledger.IsLink(actual) {
		return []byte(b.Ledger.Views().Aim(rel, string(text), b.Ledger.Space.Home()))
	}
	if _, masked := b.Ledger.Survey().Dotfiles[rel]; masked && syntax.FormatOfText(b.Ledger.Survey().Name(rel), text) == syntax.Git {
		// git compares ~/work, which is now in the layer, with a repository's real path.
		return gitconfig.AddTwins(text, b.Ledger.Survey().RealHome, filepath.Dir(b.Ledger.Survey().Real(rel)))
	}
	if b.namesPrefix(rel) {
		return b.aimPrefix(text)
	}
	return text
}
