package layer

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/layer/live"
	"example.com/quarters/platform/disk"
)

// CanHoldBack reports whether a backend can cover a project's hooks and config here, which takes mounts.
func (c Choice) CanHoldBack() bool { return c.CoversHome() || HasMounts() }

// gitDirsIn lists the git directories that are known to be in some real directories, without a search of those.
func (r refresher) gitDirsIn(dirs []string, choice Choice) (gitDirs []string) {
	var candidates []string
	for _, dir := range dirs {
		candidates = append(candidates, dir, dir+"/.git")
		for place := range r.layer.Ledger.HeldBack().GitDirs() {
			if path := r.layer.Ledger.Survey().Real(place); disk.Within(path, dir) {
				candidates = append(candidates, path)
			}
		}
	}
	for _, dir := range candidates {
		resolved, _ := filepath.EvalSymlinks(dir)
		if resolved == dir && disk.Exists(dir+"/HEAD") && disk.IsDir(dir+"/objects") && choice.CanHoldBack() {
			// Only what exists can be covered.
			_ = os.Mkdir(dir+"/hooks", 0o777) // it is there already, or a run cannot make it either
			gitDirs = append(gitDirs, dir)
		}
	}
	return gitDirs
}

// ShowGitDirsToo makes runs see the layer's version of the hooks and config of more real git directories, even while programs run.
func (l *Layer) ShowGitDirsToo(dirs []string) error {
	var all []string
	var added []statefile.Name
	for _, place := range l.Ledger.Setup().ShownGitDirs {
		all = append(all, l.Ledger.Survey().Real(string(place)))
	}
	for _, dir := range dirs {
		if !slices.Contains(all, dir) {
			all, added = append(all, dir), append(added, statefile.Name(inventory.HeldPlace(dir)))
		}
	}
	if len(added) == 0 {
		return nil
	}
	l.Ledger.HeldBack().Show(all)
	records := map[string]ledger.Record{}
	_, err := l.Editing(func(editor *live.Editor) error {
		for _, held := range l.Ledger.HeldBack().Entries(added) {
			stored, _ := disk.Lookup(l.Ledger.Path(held.Rel))
			waitsAsDeleted := l.Ledger.Records()[held.Rel].DeletedUnixNS != 0
			if waitsAsDeleted || (stored != nil && !stored.IsDir()) {
				continue
			}
			version, record, err := l.usersVersion(held.Rel)
			if err == nil && version != nil {
				// An overlay has nothing below this directory by which a deletion in it would show.
				record.Applied = held.Actual.IsDir() && !held.OnTheWay
				records[held.Rel] = record
				err = editor.Add(held.Rel, version)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return errors.Join(err, l.Ledger.Reload())
	}
	for rel, record := range records {
		l.Ledger.Put(rel, record)
	}
	return l.Ledger.Save()
}
