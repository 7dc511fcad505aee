package assets

// HarmlessGitKeys are the keys of a repository's config, and the whole sections, that at no value change
// what the host runs, where it pushes, or who it commits as. A star is any subsection.
//
// Some that look harmless are left out on purpose:
//   - core.bare and core.worktree move the work tree, and with it a relative core.hooksPath.
//   - core.commentChar decides which lines of a rebase's list are commands.
//   - extensions.worktreeConfig makes git read another config.
//   - Any key of a remote brings that remote into being, with its name as its address.
//   - push.*, branch.autoSetupMerge and a remote's refspecs choose the branches that a push goes to.
//   - submodule.* leads git into other repositories, to fetch and to push.
var HarmlessGitKeys = []string{
	// How things are shown.
	"advice", "color", "color.*", "column", "branch.sort", "tag.sort", "commit.verbose", "core.abbrev", "core.quotepath",
	"diff.algorithm", "diff.colormoved", "diff.renames", "log.date", "merge.conflictstyle",
	"status.aheadbehind", "status.branch", "status.relativepaths", "status.renames", "status.short", "status.showstash",

	// How git treats the work tree's files, which a run can write anyway.
	"core.autocrlf", "core.eol", "core.excludesfile", "core.filemode", "core.longpaths", "core.safecrlf",
	"core.sparsecheckout", "core.sparsecheckoutcone", "core.whitespace",

	// How git joins histories.
	"branch.*.rebase", "branch.autosetuprebase", "merge.ff", "pull.ff", "pull.rebase",
	"rebase.autosquash", "rebase.autostash", "rebase.updaterefs", "rerere.autoupdate", "rerere.enabled",

	// How git keeps its own data.
	"core.logallrefupdates", "core.repositoryformatversion", "core.untrackedcache", "extensions.relativeworktrees",
	"fetch.prune", "gc.auto", "maintenance.auto", "index.skiphash", "index.sparse", "index.threads", "index.version",
	"init.defaultbranch",

	// Notes that people, editors, gh and Git LFS leave.
	"branch.*.description", "branch.*.gh-merge-base", "branch.*.github-pr-base-branch", "branch.*.github-pr-owner-number",
	"branch.*.vscode-merge-base", "lfs.*.access", "lfs.*.locksverify", "lfs.repositoryformatversion",
}

// GitInitSettings are what git init writes beside harmless keys. They may be added, but not changed or removed:
// git relies on some of them to keep a checkout from writing into the git directory.
var GitInitSettings = []string{
	"core.bare=false", "core.ignorecase=true", "core.precomposeunicode=true", "core.symlinks=false",
	"extensions.objectformat=sha256", "extensions.refstorage=reftable",
}
