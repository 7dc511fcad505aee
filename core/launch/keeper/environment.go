package keeper

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/home/hostgit"
)

// Environment is the user's own, without what would lead a program to the terminal, or to the files that a run can write.
func Environment(host hostenv.Host, writable []string) hostenv.Env {
	env := maps.Clone(host.Env)
	isUnsafe := func(dir string) bool { return !filepath.IsAbs(dir) || hostgit.LeadsInto(dir, writable) }
	for name, value := range env {
		isSearchPath := name == "PATH" || (strings.HasSuffix(name, "PATH") && strings.Contains(value, "/"))
		if isSearchPath {
			env[name] = strings.Join(slices.DeleteFunc(filepath.SplitList(value), isUnsafe), ":")
		}
	}
	for _, name := range []string{
		"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_CONFIG", "GIT_PROTOCOL", "GPG_TTY", "PWD", "OLDPWD",
	} {
		delete(env, name)
	}
	env["PATH"] = cmp.Or(env["PATH"], "/usr/bin:/bin")
	env["GIT_TERMINAL_PROMPT"] = "0"
	return env
}
