package codekeys_test

import (
	"strings"
	"testing"

	"example.com/quarters/core/home/codekeys"
)

const repository = `[core]
	repositoryformatversion = 0
	ignorecase = true
[branch "main"]
	remote = origin
	merge = refs/heads/main
[remote "fork"]
	url = https://example.com/fork
[remote "origin"]
	url = https://example.com/a
`

func wantAdditions(t *testing.T, part codekeys.Part, additions ...string) {
	t.Helper()
	for _, addition := range additions {
		wantCode(t, git, repository, map[string]codekeys.Part{repository + addition + "\n": part})
	}
}

// wantEditWaits replaces some text of the repository's config.
func wantEditWaits(t *testing.T, from, to string) {
	t.Helper()
	wantCode(t, git, repository, map[string]codekeys.Part{strings.Replace(repository, from, to, 1): codekeys.Code})
}

func TestGitKeysThatOnlyChangeLooksAndHabitsAreHarmless(t *testing.T) {
	wantAdditions(t, codekeys.Harmless,
		"[color \"diff\"]\nold = red", "[pull] rebase", "[LOG]\nDate = iso", "[branch \"main\"]\ndescription = \"Zoë\\n[core] pager = y\"",
		"[core]\nbare = false", "[core]\nsymlinks = false")
}

func TestGitKeysThatChangeWhatTheHostRunsWait(t *testing.T) {
	wantAdditions(t, codekeys.Code,
		"[core]\nfsmonitor = x", "[CORE]\nHooksPath = x", "[core] pager = x", "[alias]\nst = !x", "[filter \"a\"]\nclean = x",
		"[diff.a]\ntextconv = x", "uploadpack = x", "[never]\nheard = of", "[status]\nneverHeardOf = x",
		"[include]\npath = x", "[includeIf \"gitdir:/\"]\npath = x", "[extensions]\nworktreeConfig = true",
		"[core]\nworktree = /", "[core]\nbare = true", "[core]\nbare = false\nbare = true", "[core]\nsymlinks = true", "[core]\ncommentChar = p",
		"[submodule]\nactive = .", "[submodule \"a\"]\nbranch = other", "promisor = true")
	wantEditWaits(t, "ignorecase = true", "ignorecase = false")
	wantEditWaits(t, "\tignorecase = true\n", "")
}

func TestGitKeysThatChangeWhoCommitsWait(t *testing.T) {
	wantAdditions(t, codekeys.Code,
		"[user]\nname = Zoë", "[USER]\nEMail = z@example.com", "[user]\nuseConfigOnly = false", "[author]\nname = x", "[user]\nsigningKey = x")
}

func TestGitKeysThatChangeWhereAPushGoesWait(t *testing.T) {
	wantAdditions(t, codekeys.Code,
		"pushurl = https://example.com/b", "url = https://example.com/b", "fetch = +refs/heads/*:refs/heads/*", "gh-resolved = other/repo",
		"[remote \"up\"]\nurl = git@example.com:a/b", "[remote \"up\"]\nurl = ../other", "[remote \"up\"]\nurl = ext::sh", "[remote \"up\"]\nprune",
		"[remote]\npushDefault = fork", "[branch \"x\"]\npushRemote = fork", "[branch]\nautoSetupMerge = inherit",
		"[push]\ndefault = matching", "[push]\nautoSetupRemote", "[push]\nfollowTags",
		"[submodule]\nrecurse", "[submodule \"a\"]\nurl = https://example.com/b")
	wantEditWaits(t, "example.com/a", "example.com/b")
	wantEditWaits(t, "\turl = https://example.com/fork\n", "")
}

func TestABranchMayOnlyStartToTrackARemoteThatTheUserHas(t *testing.T) {
	track := func(remote string) string { return "[branch \"a/b\"]\nmerge = refs/heads/a/b\nremote = " + remote }
	wantAdditions(t, codekeys.Harmless, track("origin"), track("fork"), track("."))
	wantAdditions(t, codekeys.Code,
		track("/tmp/x.git"), track("../x.git"), track("nested"), track("Origin"), track("ext::x"), track("git@example.com:a/b"), track(""),
		track("origin\nremote = /tmp/x.git"), track("new")+"\n[remote \"new\"]\nurl = https://example.com/b", "[branch \"x\"]\nmerge = refs/heads/main")
	wantEditWaits(t, "remote = origin", "remote = /tmp/x.git")
	wantEditWaits(t, "remote = origin", "remote = fork")
	wantEditWaits(t, "heads/main", "heads/release")
	wantEditWaits(t, "\tremote = origin\n\tmerge = refs/heads/main\n", "")

	withoutFork := strings.Replace(repository, `"fork"`, `"renamed"`, 1)
	if home := carry(t, git, repository, repository+track("fork"), withoutFork, codekeys.Harmless); home != withoutFork {
		t.Errorf("a remote that the user has removed meanwhile is tracked:\n%s", home)
	}
}

func TestASubmodulesWorkTreeCannotBeMoved(t *testing.T) {
	const checkedOut = repository + "[core]\nworktree = ../../../lib\n"
	wantCode(t, codekeys.Git(true), checkedOut, map[string]codekeys.Part{
		repository: codekeys.Harmless, strings.Replace(checkedOut, "lib", "..", 1): codekeys.Code,
	})
	wantCode(t, git, checkedOut, map[string]codekeys.Part{repository: codekeys.Code})
}
