// Package client is about the identity that belongs to a directory. It finds what the host uses there today,
// to set a clean space up with, and says as whom each repository of a space would commit and push.
// It asks the real git and ssh, and connects to nothing.
package client

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/home/hostgit"
	"example.com/quarters/core/home/identity"
	"example.com/quarters/platform/disk"
)

// entry is one setting, and where git found it.
type entry struct {
	gitconfig.Setting
	file  string
	local bool // it is the repository's own
}

// listing is all the settings that hold in one place, in git's order.
type listing []entry

// askGit lists the settings in a repository, for the HOME of an environment.
func askGit(env hostenv.Env, dir string, more ...string) (listing, error) {
	// Git also matches an includeIf against the directory as PWD spells it.
	more = append(more, "PWD="+dir)
	for _, name := range []string{"GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM"} {
		if value, set := env[name]; set {
			more = append(more, name+"="+value)
		}
	}
	git := gitdir.Git{Host: hostenv.Host{Env: env}, Top: dir}
	listed, err := hostgit.List(git.Command(context.Background(), nil, more), dir)
	var all listing
	for _, s := range listed {
		if s.File != "" {
			all = append(all, entry{gitconfig.Set(s.Key, s.Value), s.File, s.Local})
		}
	}
	return all, err
}

// askGitForNew lists the settings that a new repository below a directory would have, and writes nothing there.
// Git matches includeIf against a git directory's path as it is spelled too, so one that starts in the directory and leads elsewhere will do.
func askGitForNew(env hostenv.Env, dir string) (listing, error) {
	scratch, err := os.MkdirTemp("", "quarters-git-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	resolved, err := filepath.EvalSymlinks(dir)
	err = errors.Join(err,
		os.MkdirAll(scratch+"/.git/objects", 0o700), os.MkdirAll(scratch+"/.git/refs", 0o700),
		os.WriteFile(scratch+"/.git/HEAD", []byte("ref: refs/heads/main\n"), 0o600))
	if err != nil {
		return nil, err
	}
	toRoot := strings.Repeat("../", strings.Count(resolved, "/"))
	return askGit(env, dir, "GIT_DIR="+toRoot+strings.TrimPrefix(scratch, "/")+"/.git")
}

func (l listing) without(unwanted func(entry) bool) listing {
	return slices.DeleteFunc(slices.Clone(l), unwanted)
}

func (l listing) identity(home string) identity.Git {
	config := make(gitconfig.Config, len(l))
	for i, e := range l {
		config[i] = e.Setting
	}
	return identity.GitFrom(config, home)
}

func (l listing) hostConfig() (config hostgit.Config) {
	for _, e := range l {
		config = append(config, hostgit.Setting{Key: e.Name(), Value: e.Value})
	}
	return config
}

// findRepositories lists the work trees in a directory, itself included, by their paths below it.
// It does not look inside those below it, nor in the directories for which skip holds.
func findRepositories(dir string, skip func(path string) bool) (found []string, complete bool) {
	const mostEntries, deepest = 100_000, 6
	err := disk.Walk(dir, mostEntries, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return fs.SkipDir
		}
		path, isTop := filepath.Join(dir, name), name == "."
		ofTools := strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"
		if !isTop && (ofTools || skip(path)) {
			return fs.SkipDir
		}
		isRepository := disk.Exists(path + "/.git")
		if isRepository {
			found = append(found, name)
		}
		if (isRepository && !isTop) || strings.Count(name, "/")+1 >= deepest {
			return fs.SkipDir
		}
		return nil
	})
	return found, err == nil
}
