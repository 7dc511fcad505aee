package lifecycle

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/space/skeleton"
	"example.com/quarters/platform/disk"
)

// copy builds every file aside first, so that a full disk leaves the space as it was.
func (a *adoption) copy() error {
	scratch, err := a.store.Scratch()
	if err != nil {
		return err
	}
	defer scratch.Close()
	staged := func(i int) string { return scratch.Dir + "/" + strconv.Itoa(i) }
	lacking := slices.DeleteFunc(slices.Clone(a.files), func(item Adopted) bool { return item.present })
	for i, item := range lacking {
		if err := item.stage(a.from+"/"+item.Name, staged(i)); err != nil {
			return err
		}
	}
	var made []string
	for _, dir := range a.dirs {
		err = cmp.Or(err, a.makeDir(dir.Name, &made))
	}
	for i := 0; err == nil && i < len(lacking); i++ {
		name, publish := lacking[i].Name, disk.Publish
		if lacking[i].overStub {
			publish = os.Rename
		}
		if err = a.makeDir(filepath.Dir(name), &made); err == nil {
			err = publish(staged(i), a.to+"/"+name)
		}
		if err == nil {
			made = append(made, a.to+"/"+name)
		}
	}
	if err != nil {
		for _, path := range slices.Backward(made) {
			_ = os.Remove(path)
		}
		if slices.ContainsFunc(lacking, func(item Adopted) bool { return item.overStub }) {
			_ = skeleton.Complete(a.to) // the first failure is the one to report
		}
		return err
	}
	return disk.SyncFileSystem(a.to)
}

func (item Adopted) stage(source, staged string) error {
	if item.link != "" {
		return os.Symlink(item.link, staged)
	}
	source, err := filepath.EvalSymlinks(source)
	if err == nil {
		err = disk.CopyFile(source, staged)
	}
	if err != nil {
		return err
	}
	return cmp.Or(os.Chmod(staged, item.info.Mode().Perm()), os.Chtimes(staged, time.Time{}, item.info.ModTime()))
}

// makeDir gives the space a directory that it lacks, with the mode of the host's.
func (a *adoption) makeDir(name string, made *[]string) error {
	path := a.to + "/" + name
	if disk.Exists(path) {
		return nil
	}
	info, err := os.Stat(a.from + "/" + name)
	if err == nil {
		err = a.makeDir(filepath.Dir(name), made)
	}
	if err == nil {
		err = os.Mkdir(path, 0o700)
	}
	if err != nil {
		return err
	}
	*made = append(*made, path)
	return os.Chmod(path, info.Mode().Perm()|0o700)
}

// removeOriginals removes nothing until every copy is known to equal its original.
func (a *adoption) removeOriginals() error {
	for _, item := range a.files {
		if item.link != "" {
			continue
		}
		if same, err := disk.SameContents(a.from+"/"+item.Name, a.to+"/"+item.Name); err != nil || !same {
			return fault.New(fault.Conflict, "~/%s was copied, but nothing was removed: %w", item.Name, cmp.Or(err, errors.New("it has changed since"))).
				WithHint("compare the two, and remove the host's yourself")
		}
	}
	for _, item := range a.files {
		// What lies behind a link may be part of a repository, and was not named.
		if item.Behind == "" {
			if err := os.Remove(a.from + "/" + item.Name); err != nil {
				return fmt.Errorf("everything was copied, but: %w", err)
			}
		}
	}
	for _, link := range a.links {
		if err := os.Remove(link); err != nil && !disk.Missing(err) {
			return fmt.Errorf("everything was copied, but: %w", err)
		}
	}
	for _, dir := range slices.Backward(a.dirs) {
		if dir.Behind == "" {
			_ = os.Remove(a.from + "/" + dir.Name) // one that has gained a file stays
		}
	}
	return nil
}
