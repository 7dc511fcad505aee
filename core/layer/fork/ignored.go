package fork

import (
	"context"
	"errors"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"time"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/sqlite"
	"example.com/quarters/core/layer/fork/mirror"
	"example.com/quarters/core/layer/fork/state"
	"example.com/quarters/core/text/human"
)

// A path of the base is ignored if it was when it got there, so a run cannot have .env applied by deleting .gitignore.
// A new path is judged by the copy's ignore files as they are now.

// completeIgnored adds what git ignores of some new paths.
func (f *opened) completeIgnored(ctx context.Context, s scanned, added []string) error {
	ignored, err := f.ignoredNow(ctx, added)
	maps.Copy(s.ignored, pathtable.SetOf(ignored))
	for _, path := range s.changed {
		// The row of a database stands for its log too.
		database, isLog := sqlite.DatabaseOf(path)
		isIgnoredLog := isLog && s.ignored[path]
		if isIgnoredLog && s.copy.entries.Find(database).IsLeaf() && slices.Contains(statefile.Paths(f.record.Ignored), database) {
			s.ignored[database] = true
		}
	}
	f.exceptCommitted(s)
	return err
}

// ignoredNow picks the paths that the copy's own ignore files name.
func (f *opened) ignoredNow(ctx context.Context, paths []string) ([]string, error) {
	const patience = 10 * time.Second // a run may have left a pipe where git reads a file
	if len(paths) == 0 || f.record.Top() == nil {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	call := mirror.Call{Args: []string{"check-ignore", "--no-index", "-z", "--stdin"}, WorkTree: f.space.Copy()}
	call.Input = "./" + strings.Join(paths, "\x00./") + "\x00" // a leading colon would be magic
	output, err := mirror.Git{Host: f.store.Beneath(f.space).Host, Dir: state.EmptyGitDir(f.space)}.Run(ctx, call)
	const noneIgnored = 1
	if failed, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || failed.ExitCode() != noneIgnored) {
		return nil, fault.New(fault.System, "cannot tell which files of %q git ignores: %w", f.space.Name, err).
			WithHint("try again, or check the .gitignore files in %s", human.ShellWord(f.space.Copy()))
	}
	ignored := mirror.Fields(output)
	for i, path := range ignored {
		ignored[i] = strings.TrimPrefix(path, "./")
	}
	return ignored, nil
}

// exceptCommitted stops counting as ignored the files that the fork has committed all the same, and so the directories above them.
func (f *opened) exceptCommitted(s scanned) {
	committed := map[string]bool{}
	for _, path := range statefile.Paths(f.record.Seen.Added) {
		if pathtable.AtOrBelow(s.ignored, path) {
			committed[path] = true
			pathtable.AddParents(committed, path)
		}
	}
	if len(committed) == 0 {
		return
	}
	for _, path := range s.changed {
		if pathtable.AtOrBelow(s.ignored, path) {
			s.ignored[path] = true
		}
	}
	maps.DeleteFunc(s.ignored, func(path string, _ bool) bool { return committed[path] })
}
