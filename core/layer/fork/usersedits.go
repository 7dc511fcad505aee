package fork

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer/fork/mirror"
	"example.com/quarters/core/layer/fork/state"
)

// usersEdit is a path at which two of the user's commits differ, with each one's file as a work tree has it.
type usersEdit struct {
	path          string // below the project
	before, after file
	inCopy        file
}

// usersEdits compares two commits of a repository. Large files are read through the directories that it opens.
func (f *opened) usersEdits(ctx context.Context, m *mirror.Mirror, r state.Repository, from, to string, dirs openDirs) (edits []usersEdit, err error) {
	forth, forthErr := m.Edits(ctx, from, to)
	back, backErr := m.Edits(ctx, to, from)
	if err := cmp.Or(forthErr, backErr); err != nil || len(forth) == 0 {
		return nil, err
	}
	// A partial clone lacks some blobs. Such a path stays as it was, which at worst is a conflict.
	unknown := missingBlobs(ctx, m, slices.Concat(forth, back))
	present := filesAmong(forth, unknown)
	before, beforeErr := m.CheckOut(ctx, from, string(r.Path), filesAmong(back, unknown))
	after, afterErr := m.CheckOut(ctx, to, string(r.Path), present)
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return nil, err
	}
	// An index that cannot be read vouches for nothing, which at worst is a conflict.
	copysIndex, _ := m.IndexOfCopy(ctx, f.space, r, present)
	usersIndex, _ := f.realGit(r).Index(ctx, present)
	for _, blob := range forth {
		if unknown[blob.Path] {
			continue
		}
		path := tree.Join(string(r.Path), blob.Path)
		edit := usersEdit{path: path, before: dirs.file(ctx, before, path), after: dirs.file(ctx, after, path)}
		edit.inCopy = dirs.file(ctx, f.space.Copy(), path)
		// No filter is run here, so what one makes of a blob is known only from a work tree that has it.
		if copysIndex.Vouches(blob, edit.inCopy.source.Entry) {
			edit.after = edit.inCopy
		} else if users := dirs.file(ctx, string(f.space.Project), path); usersIndex.Vouches(blob, users.source.Entry) && isFiltered(edit.after, users) {
			edit.after = users
		}
		edits = append(edits, edit)
	}
	return edits, nil
}

// isFiltered is false if the two differ in their line endings at most. The user's editor may have chosen those, and not git.
func isFiltered(checkedOut, users file) bool {
	return users.data == nil || !bytes.Equal(withLF(checkedOut.data), withLF(users.data))
}

func isFile(edit mirror.Edit) bool {
	return edit.Mode != mirror.Absent && edit.Mode != mirror.Submodule
}

// missingBlobs has the paths of the edits whose contents the repository lacks.
func missingBlobs(ctx context.Context, m *mirror.Mirror, edits []mirror.Edit) map[string]bool {
	edits = slices.DeleteFunc(edits, func(edit mirror.Edit) bool { return !isFile(edit) })
	var ids []string
	for _, edit := range edits {
		ids = append(ids, edit.ID)
	}
	has, missing := pathtable.SetOf(m.Has(ctx, ids)), map[string]bool{}
	for _, edit := range edits {
		if !has[edit.ID] {
			missing[edit.Path] = true
		}
	}
	return missing
}

func filesAmong(edits []mirror.Edit, except map[string]bool) (paths []string) {
	for _, edit := range edits {
		if isFile(edit) && !except[edit.Path] {
			paths = append(paths, edit.Path)
		}
	}
	return paths
}
