package losses

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// Repository is one that holds work of its own.
type Repository struct {
	Path string // below the home
	Work string // such as "2 unpushed commits and uncommitted changes"
}

// withUnsavedWork asks git about each repository in a home, and keeps those whose work is nowhere else.
func withUnsavedWork(h hostenv.Host, home string, paths []string) []Repository {
	found := work.Map(paths, func(path string) Repository {
		return Repository{path, git{gitdir.Git{Host: h, Top: filepath.Join(home, path)}, home}.unsavedWork()}
	})
	return slices.DeleteFunc(found, func(r Repository) bool { return r.Work == "" })
}

// git asks about one repository.
type git struct {
	gitdir.Git
	home string
}

func (g git) unsavedWork() string {
	var unsaved []string
	// Tags come with a clone, often on commits that no branch has.
	commits, err := g.run(nil, "rev-list", "--count", "--exclude=refs/stash", "--exclude=refs/tags/*", "--all", "--not", "--remotes")
	if n, _ := strconv.Atoi(commits); n > 0 {
		unsaved = append(unsaved, human.Count(n, "unpushed commit"))
	}
	if stash, _ := g.run(nil, "for-each-ref", "refs/stash"); stash != "" {
		unsaved = append(unsaved, "a stash")
	}
	if err == nil && disk.Exists(g.Top+"/.git") {
		var changes string
		changes, err = g.run(g.filters(), "status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=dirty")
		if changes != "" {
			unsaved = append(unsaved, "uncommitted changes")
		}
	}
	if err != nil {
		unsaved = append(unsaved, "work that git could not check")
	}
	return strings.Join(unsaved, " and ")
}

// filters lists the settings by which git status would run commands on the work tree's files.
func (g git) filters() []string {
	names, _ := g.run(nil, "config", "--null", "--name-only", "--get-regexp", `^filter\..*\.(clean|process|required)$`)
	return strings.FieldsFunc(names, func(r rune) bool { return r == 0 })
}

// run gives git the space's settings, with some of them emptied.
func (g git) run(off []string, args ...string) (string, error) {
	env := []string{"HOME=" + g.home, "XDG_CONFIG_HOME=", "GIT_CONFIG_COUNT=" + strconv.Itoa(len(off))}
	for i, name := range off {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, name), fmt.Sprintf("GIT_CONFIG_VALUE_%d=", i))
	}
	output, err := g.Command(context.Background(), nil, env, args...).Output()
	return strings.TrimSpace(string(output)), err
}
