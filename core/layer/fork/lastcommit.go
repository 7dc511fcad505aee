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
	merged := f.mergedCommitBeyond(ctx, b)
	paths, err := f.pathsToCommit(ctx, b, files, merged != "")
	if err != nil {
		return err
	}
	if paths, err = f.withoutUnwatched(ctx, b, paths); err != nil {
		return err
	}
	// An earlier last commit that the user has merged stays, so that the next merge has only what came after it.
	if merged != "" && b.IsAncestor(ctx, b.head, merged) {
		b.Tip, merged = merged, ""
	}
	if err := layOut(ctx, files.copy, string(b.repository.Path), paths, b.WorkTree()); err != nil {
		return err
	}
	if b.Tip != "" {
		if _, err := b.Ask(ctx, "read-tree", b.Tip); err != nil {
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
	edits, err := b.Edits(ctx, b.Tip, treeID)
	b.Uncommitted = len(edits)
	if err != nil || (len(edits) == 0 && merged == "") {
		return err
	}
	b.Tip, err = f.commitTree(ctx, b, treeID, strings.Fields(b.Tip+" "+merged))
	return err
}

// mergedCommitBeyond gives the last commit that the user has merged, if the fork's own commits do not lead from it.
func (f *opened) mergedCommitBeyond(ctx context.Context, b *bringing) string {
	shared := f.record.CurrentBase().CommitOf(*b.repository)
	if slices.Contains(b.repository.Brought, shared) && !b.IsAncestor(ctx, shared, b.head) {
		return shared
	}
	return ""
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

// nameSubmodules has the index name the tip of each submodule in which the fork has worked. If the fork has since
// taken a submodule back to its start, that gets the commit which the index names, or no one could check the branch out.
func (b *bringing) nameSubmodules(ctx context.Context, inner []*bringing) error {
	for _, module := range inner {
		path := strings.TrimPrefix(string(module.repository.Path), string(b.repository.Path)+"/")
		entry, err := b.Run(ctx, mirror.Call{Args: []string{"--literal-pathspecs", "ls-files", "-z", "--stage", "--", path}, WorkTree: b.WorkTree()})
		switch {
		case err != nil, !strings.HasPrefix(entry, mirror.Submodule), !strings.HasSuffix(entry, "\t"+path+"\x00"):
		case module.Tip == module.repository.Start || module.Tip == "":
			err = module.bringNamed(ctx, strings.Fields(entry)[1])
		default:
			_, err = b.Run(ctx, mirror.Call{Args: []string{"update-index", "--cacheinfo", mirror.Submodule, module.Tip, path}, WorkTree: b.WorkTree()})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// bringNamed makes a commit a submodule's tip, if it is one of the fork's.
func (b *bringing) bringNamed(ctx context.Context, commit string) error {
	if commit == b.repository.Start || b.Commit(ctx, commit) == "" {
		return nil
	}
	l, err := lineageOf(ctx, b.Mirror, *b.repository, commit)
	if err == nil && len(l.own) > 0 {
		b.standOn(l)
		b.isAside = true
	}
	return err
}

// commitTree makes the last commit, unless the real branch has just that one already.
func (f *opened) commitTree(ctx context.Context, b *bringing, treeID string, parents []string) (string, error) {
	if b.Was != "" {
		if had, _ := b.Real.Ask(ctx, "rev-parse", b.Was+"^{tree}", b.Was+"^@"); slices.Equal(strings.Fields(had), append([]string{treeID}, parents...)) {
			return b.Was, nil
		}
	}
	call := mirror.Call{Args: []string{"commit-tree", "--no-gpg-sign", "-m", "Add what the fork " + f.space.Name + " has not committed", treeID}, Env: b.identity()}
	for _, parent := range parents {
		call.Args = append(call.Args, "-p", parent)
	}
	id, err := b.Run(ctx, call)
	return strings.TrimSpace(id), err
}

// lastCommitPattern finds the message of a last commit, whatever name the fork had then.
const lastCommitPattern = "^Add what the fork .* has not committed$"
