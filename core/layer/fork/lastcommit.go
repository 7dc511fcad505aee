package fork

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer/fork/mirror"
	"example.com/quarters/platform/disk"
)

// commitTheRest sets the tip: what the fork has checked out or, if it has changed files beyond that, a commit of those on top.
// It takes the copy beside its origin, so what the user had not committed when it was forked stays out unless the fork has touched it.
func (f *opened) commitTheRest(ctx context.Context, b *bringing, files scanned, inner []*bringing) error {
	b.Tip = b.head
	paths, err := f.pathsToCommit(ctx, b, files)
	if err != nil {
		return err
	}
	if err := layOut(ctx, files.copy, string(b.repository.Path), paths, b.WorkTree()); err != nil {
		return err
	}
	if b.head != "" {
		if _, err := b.Ask(ctx, "read-tree", b.head); err != nil {
			return err
		}
	}
	if paths, err = f.withoutFiltered(ctx, b, paths); err != nil {
		return err
	}
	if err := b.stage(ctx, files.copy.entries, paths); err != nil {
		return err
	}
	if err := b.nameSubmodules(ctx, inner); err != nil {
		return err
	}
	treeID, err := b.Ask(ctx, "write-tree", "--missing-ok")
	if err != nil {
		return err
	}
	edits, err := b.Edits(ctx, b.head, treeID)
	if b.Uncommitted = len(edits); err != nil || len(edits) == 0 {
		return err
	}
	b.Tip, err = f.commitTree(ctx, b, treeID)
	return err
}

// pathsToCommit lists, below one repository's work tree, the files that may differ from its HEAD by the fork's doing.
func (f *opened) pathsToCommit(ctx context.Context, b *bringing, files scanned) (paths []string, err error) {
	top := string(b.repository.Path)
	candidates := slices.DeleteFunc(slices.Clone(files.changed), func(path string) bool { return pathtable.AtOrBelow(files.ignored, path) })
	// The fork may have committed a change, and then taken it back in the file alone.
	edits, err := b.Edits(ctx, f.record.CurrentBase().CommitOf(*b.repository), b.head)
	isSparse := f.statusInCopy(string(b.repository.GitDir)+"/info/sparse-checkout").Mode != 0
	for _, edit := range edits {
		path := tree.Join(top, edit.Path)
		isKnown := !pathtable.AtOrBelow(files.leftOut, path) && !pathtable.AtOrBelow(files.unreadable, path)
		if edit.Mode != mirror.Submodule && edit.Mode != mirror.Absent && isKnown && (!isSparse || files.copy.entries.Has(path)) {
			candidates = append(candidates, path)
		}
	}
	slices.SortFunc(candidates, tree.Compare)
	for _, path := range slices.Compact(candidates) {
		was, now := files.saved.Find(path), files.copy.entries.Find(path)
		isFile := now.IsLeaf() || was.IsLeaf() || (was == nil && now == nil)
		if !isFile || f.workTreeOf(path) != top {
			continue
		}
		// Git stops at another repository too.
		if inner := f.otherWorkTreeOf(files, path); inner == "" {
			paths = append(paths, strings.TrimPrefix(path, top+"/"))
		} else if name := f.name(inner); !slices.Contains(b.Nested, name) {
			b.Nested = append(b.Nested, name)
		}
	}
	return paths, err
}

// workTreeOf gives the innermost one that holds a path.
func (f *opened) workTreeOf(path string) string {
	for _, r := range slices.Backward(f.record.Repositories) {
		if disk.Within(path, string(r.Path)) {
			return string(r.Path)
		}
	}
	return "."
}

// otherWorkTreeOf gives the top of a work tree around a path that is none of the project's, such as one that a run has cloned.
func (f *opened) otherWorkTreeOf(files scanned, path string) (top string) {
	for dir, own := path, f.workTreeOf(path); dir != own; dir = pathtable.Parent(dir) {
		if files.workTrees[dir] {
			top = dir
		}
	}
	return top
}

// layOut gives git those files, and the attributes that say how to store them, in a directory that no run can change under it.
func layOut(ctx context.Context, files liveFiles, top string, paths []string, dir string) error {
	wanted, dirs := pathtable.SetOf(paths), map[string]bool{".": true}
	for _, path := range paths {
		pathtable.AddParents(dirs, path)
	}
	for dir := range dirs {
		wanted[tree.Join(dir, ".gitattributes")] = true
	}
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	for path := range wanted {
		// What is below a link has no entry, so nothing is written through one.
		e, to := files.entries.Find(tree.Join(top, path)), dir+"/"+path
		if !e.IsLeaf() {
			continue
		}
		err := os.MkdirAll(filepath.Dir(to), 0o700)
		if err == nil && e.Is(disk.Symlink) {
			err = os.Symlink(e.Target, to)
		} else if err == nil {
			err = cmp.Or(files.WriteFile(ctx, e, to), os.Chmod(to, 0o600|e.Mode.FileMode()&0o100))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// withoutFiltered leaves out the files whose attributes name a filter. None is run for a fork on the
// host, and without it a file that was to be stored encrypted, or elsewhere, would be committed as it is.
func (f *opened) withoutFiltered(ctx context.Context, b *bringing, paths []string) ([]string, error) {
	output, err := b.Run(ctx, mirror.Call{Args: []string{"check-attr", "-z", "--stdin", "filter"}, Input: mirror.Terminated(paths), WorkTree: b.WorkTree()})
	filtered := map[string]bool{}
	for fields := strings.Split(output, "\x00"); len(fields) >= 3; fields = fields[3:] {
		if path, value := fields[0], fields[2]; value != "unspecified" && value != "unset" && disk.Exists(b.WorkTree()+"/"+path) {
			inProject := tree.Join(string(b.repository.Path), path)
			filtered[path], b.filtered, b.Filtered = true, append(b.filtered, inProject), append(b.Filtered, f.name(inProject))
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return filtered[path] }), err
}

// stage gives the mirror's index the copy's version of some paths.
func (b *bringing) stage(ctx context.Context, copied tree.List, paths []string) error {
	var gone, present []string
	for _, path := range paths {
		if copied.Find(tree.Join(string(b.repository.Path), path)).IsLeaf() {
			present = append(present, path)
		} else {
			gone = append(gone, path)
		}
	}
	update := func(paths []string, how ...string) error {
		args := slices.Concat([]string{"update-index", "-z"}, how, []string{"--stdin"})
		_, err := b.Run(ctx, mirror.Call{Args: args, Input: mirror.Terminated(paths), WorkTree: b.WorkTree()})
		return err
	}
	return cmp.Or(update(gone, "--force-remove"), update(present, "--add", "--replace"))
}

// nameSubmodules has the index name the tip of each submodule in which the fork has worked.
func (b *bringing) nameSubmodules(ctx context.Context, inner []*bringing) error {
	for _, module := range inner {
		path := strings.TrimPrefix(string(module.repository.Path), string(b.repository.Path)+"/")
		if module.Tip == module.repository.Start || module.Tip == "" {
			continue
		}
		entry, err := b.Run(ctx, mirror.Call{Args: []string{"--literal-pathspecs", "ls-files", "-z", "--stage", "--", path}, WorkTree: b.WorkTree()})
		if err == nil && strings.HasPrefix(entry, mirror.Submodule) && strings.HasSuffix(entry, "\t"+path+"\x00") {
			_, err = b.Run(ctx, mirror.Call{Args: []string{"update-index", "--cacheinfo", mirror.Submodule, module.Tip, path}, WorkTree: b.WorkTree()})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// commitTree makes the last commit, unless the real branch has just that one already.
func (f *opened) commitTree(ctx context.Context, b *bringing, treeID string) (string, error) {
	if b.was != "" {
		if had, _ := b.Real.Ask(ctx, "rev-parse", b.was+"^{tree}", b.was+"^@"); had == strings.TrimSpace(treeID+"\n"+b.head) {
			return b.was, nil
		}
	}
	call := mirror.Call{Args: []string{"commit-tree", "--no-gpg-sign", "-m", "Add what the fork " + f.space.Name + " has not committed", treeID}, Env: b.identity()}
	if b.head != "" {
		call.Args = append(call.Args, "-p", b.head)
	}
	id, err := b.Run(ctx, call)
	return strings.TrimSpace(id), err
}
