package losses

import (
	"context"
	"errors"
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
	Path string // as it was given
	Work string // such as "2 unpushed commits and uncommitted changes"
}

// WithUnsavedWork asks git about each repository, with the settings of a home, and keeps those whose work is nowhere else.
// A relative path is below that home.
func WithUnsavedWork(ctx context.Context, h hostenv.Host, home string, paths []string) []Repository {
	found := work.Map(paths, func(path string) Repository {
		top := path
		if !filepath.IsAbs(path) {
			top = filepath.Join(home, path)
		}
		return Repository{path, git{gitdir.Git{Host: h, Top: top}, home}.unsavedWork(ctx)}
	})
	return slices.DeleteFunc(found, func(r Repository) bool { return r.Work == "" })
}

// git asks about one repository.
type git struct {
	gitdir.Git
	home string
}

func (g git) unsavedWork(ctx context.Context) string {
	var unsaved []string
	// Tags come with a clone, often on commits that no branch has.
	commits, err := g.run(ctx, nil, "rev-list", "--count", "--exclude=refs/stash", "--exclude=refs/tags/*", "--all", "--not", "--remotes")
	if n, _ := strconv.Atoi(commits); n > 0 {
		unsaved = append(unsaved, human.Count(n, "unpushed commit"))
	}
	if stash, _ := g.run(ctx, nil, "for-each-ref", "refs/stash"); stash != "" {
		unsaved = append(unsaved, "a stash")
	}
	if err == nil && disk.Exists(g.Top+"/.git") {
		var changes string
		changes, err = g.status(ctx)
		if changes != "" {
			unsaved = append(unsaved, "uncommitted changes")
		}
	}
	if err != nil {
		unsaved = append(unsaved, "work that git could not check")
	}
	return strings.Join(unsaved, " and ")
}

// status lists the uncommitted changes, and runs none of the repository's filters.
func (g git) status(ctx context.Context) (string, error) {
	off := g.filters(ctx)
	if len(off) > 0 {
		// Before 2.31, git takes no settings from its environment, and would run them.
		if found, _ := g.run(ctx, []string{"quarters.emptied"}, "config", "--name-only", "--get-regexp", `^quarters\.emptied$`); found == "" {
			return "", errors.New("this git cannot turn filters off")
		}
	}
	return g.run(ctx, off, "status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=dirty")
}

// filters lists the settings by which git status would run commands on the work tree's files.
func (g git) filters(ctx context.Context) []string {
	names, _ := g.run(ctx, nil, "config", "--null", "--name-only", "--get-regexp", `^filter\..*\.(clean|process|required)$`)
	return strings.FieldsFunc(names, func(r rune) bool { return r == 0 })
}

// run gives git the space's settings, with some of them emptied.
func (g git) run(ctx context.Context, off []string, args ...string) (string, error) {
	env := []string{"HOME=" + g.home, "XDG_CONFIG_HOME=", "GIT_CONFIG_COUNT=" + strconv.Itoa(len(off))}
	for i, name := range off {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, name), fmt.Sprintf("GIT_CONFIG_VALUE_%d=", i))
	}
	output, err := g.Command(ctx, nil, env, args...).Output()
	return strings.TrimSpace(string(output)), err
}
