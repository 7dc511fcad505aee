package assets

// HarmlessGitKeys are the keys of a repository's config, and the whole sections, that name no command and grant no trust.
// A star is any subsection. The keys that hold an address are judged by their values.
var HarmlessGitKeys = []string{
	"advice", "color", "color.*", "column", "index", "rerere", "status",
	"branch.*.description", "branch.*.gh-merge-base", "branch.*.github-pr-base-branch", "branch.*.github-pr-owner-number",
	"branch.*.merge", "branch.*.rebase", "branch.*.vscode-merge-base", "branch.autosetupmerge", "branch.autosetuprebase", "branch.sort",
	"commit.verbose", "core.abbrev", "core.autocrlf", "core.bare", "core.commentchar", "core.eol", "core.excludesfile", "core.filemode", "core.ignorecase",
	"core.logallrefupdates", "core.longpaths", "core.precomposeunicode", "core.quotepath", "core.repositoryformatversion",
	"core.safecrlf", "core.sparsecheckout", "core.sparsecheckoutcone", "core.symlinks", "core.untrackedcache", "core.whitespace",
	"diff.algorithm", "diff.colormoved", "diff.renames", "extensions.objectformat", "extensions.refstorage",
	"extensions.relativeworktrees", "extensions.worktreeconfig", "fetch.prune", "gc.auto", "init.defaultbranch", "lfs.*.access",
	"lfs.*.locksverify", "lfs.repositoryformatversion", "log.date", "maintenance.auto", "merge.conflictstyle", "merge.ff", "pull.ff",
	"pull.rebase", "push.autosetupremote", "push.default", "push.followtags", "rebase.autosquash", "rebase.autostash",
	"rebase.updaterefs", "remote.*.fetch", "remote.*.gh-resolved", "remote.*.partialclonefilter", "remote.*.promisor",
	"remote.*.prune", "remote.*.tagopt", "submodule.*.active", "submodule.*.branch", "submodule.active", "submodule.recurse",
	"tag.sort", "user.email", "user.name", "user.useconfigonly",
}
