package gitdir_test

import (
	"strings"
	"testing"

	"example.com/quarters/core/home/gitdir"
)

func TestWhichFilesOfAGitDirectoryRunCode(t *testing.T) {
	for want, names := range map[bool]string{
		true: `config config.worktree commondir hooks hooks/pre-commit hooks/lib/index worktrees/a/config.worktree worktrees/a/commondir
			modules/a/config modules/a/hooks modules/a/b/hooks/pre-push modules/a/hooks/pre-commit.d/lint modules/a/modules/b/hooks/x
			worktrees/a/modules/b/hooks/pre-commit modules/hooks/config modules/hooks/hooks/pre-commit modules/logs/hooks/pre-commit`,
		false: `HEAD index hooks/pre-commit.sample hooksmith refs/heads/config refs/heads/hooks/a logs/refs/heads/config objects/ab/cd
			modules/a/refs/heads/config modules/a/logs/refs/heads/hooks/a worktrees/hooks/gitdir
			modules/hooks/HEAD modules/hooks/COMMIT_EDITMSG modules/tools/hooks/objects/ab/cd modules/hooks/shared/index modules/hooks/refs/stash`,
	} {
		for _, name := range strings.Fields(names) {
			if gitdir.RunsCode(name) != want {
				t.Errorf("%s runs code: %t, want %t", name, !want, want)
			}
		}
	}
}

func TestWhichConfigsAreASubmodules(t *testing.T) {
	for path, want := range map[string]bool{
		"/a/.git/modules/b/config": true, "a.git/modules/b/config": true, ".git/worktrees/a/modules/b/config": true,
		"/a/.git/config": false, "/home/modules/a/.git/config": false, "a/.git/worktrees/modules/config.worktree": false,
	} {
		if gitdir.OfSubmodule(path) != want {
			t.Errorf("%s is a submodule's: %t, want %t", path, !want, want)
		}
	}
}

func TestTheOutermostGitDirectory(t *testing.T) {
	for path, want := range map[string]string{".git": ".git", "a/.git/modules/b/.git/x": "a/.git", "a.git/x": "", ".github/x": ""} {
		if got, ok := gitdir.Outermost(path); got != want || ok != (want != "") {
			t.Errorf("%s: got %q, %t; want %q", path, got, ok, want)
		}
	}
}
