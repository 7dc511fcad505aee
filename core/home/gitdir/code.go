package gitdir

import (
	"slices"
	"strings"
)

// Is reports whether a directory with those names in it, sorted, is a repository.
func Is(names []string) bool {
	has := func(name string) bool { _, found := slices.BinarySearch(names, name); return found }
	return has("HEAD") && has("objects") && has("refs")
}

// Outermost returns the part of a path up to its first .git, if it has one.
func Outermost(path string) (dir string, ok bool) {
	i := strings.Index("/"+path+"/", "/.git/")
	if i < 0 {
		return "", false
	}
	return path[:i+len(".git")], true
}

// Covered lists what of a git directory can make git run a command, and can be mounted over
// without getting in git's way. A work tree's files cannot: git worktree remove deletes them.
var Covered = []string{"config", "config.worktree", "hooks"}

// IsConfig reports whether a name inside a git directory, or one of its submodules' or work trees', is a config file.
func IsConfig(inner string) bool {
	return ownFile(inner, "config") || ownFile(inner, "config.worktree")
}

// RunsCode reports whether such a name is of a file by which git can be made to run a command.
func RunsCode(inner string) bool {
	return isHook(inner) || IsConfig(inner) || ownFile(inner, "commondir")
}

// IsRebasePlan reports whether such a name is of the list of steps that a stopped rebase has left to do.
func IsRebasePlan(inner string) bool { return ownFile(inner, "rebase-merge/git-rebase-todo") }

// RebaseCommands lists the shell commands among those steps.
func RebaseCommands(plan []byte) (commands []string) {
	for line := range strings.Lines(string(plan)) {
		if words := strings.Fields(line); len(words) > 1 && (words[0] == "exec" || words[0] == "x") {
			commands = append(commands, strings.Join(words[1:], " "))
		}
	}
	return commands
}

func isHook(inner string) bool {
	switch i := strings.LastIndex(inner+"/", "/hooks/"); {
	case strings.HasSuffix(inner, ".sample"):
		return false
	case strings.HasPrefix(inner+"/", "hooks/"):
		return true
	case i < 0 || !InSubmodule(inner) || isRef(inner):
		return false
	default:
		// A submodule may well be called hooks, or lie in a directory of that name.
		return !slices.ContainsFunc(strings.Split(inner[i:], "/"), isGitsOwn)
	}
}

// isGitsOwn reports whether a name is one that git gives to its records, such as ORIG_HEAD, and never to a hook.
func isGitsOwn(name string) bool {
	return strings.HasSuffix(name, "HEAD") || strings.HasSuffix(name, "MSG") ||
		slices.Contains([]string{"description", "index", "info", "lfs", "logs", "objects", "packed-refs", "refs", "shallow"}, name)
}

// InSubmodule reports whether a name inside a git directory is in that of a submodule, or of a linked work tree's submodule.
func InSubmodule(inner string) bool {
	if ofWorkTree, linked := strings.CutPrefix(inner, "worktrees/"); linked {
		_, inner, _ = strings.Cut(ofWorkTree, "/")
	}
	return strings.HasPrefix(inner, "modules/")
}

// OfSubmodule is InSubmodule for a path that includes the repository.
func OfSubmodule(path string) bool {
	_, inner, _ := strings.Cut(path, ".git/")
	return InSubmodule(inner)
}

func ownFile(inner, name string) bool {
	nested := strings.HasPrefix(inner, "modules/") || strings.HasPrefix(inner, "worktrees/")
	return inner == name || (nested && strings.HasSuffix(inner, "/"+name) && !isRef(inner))
}

// A branch may well be called config.
func isRef(inner string) bool {
	return slices.ContainsFunc([]string{"/refs/heads/", "/refs/remotes/", "/refs/tags/"}, func(dir string) bool { return strings.Contains(inner, dir) })
}
