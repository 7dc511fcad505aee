package fork

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer/fork/mirror"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
)

// Unkept is the work of a fork that is nowhere else: neither applied, nor brought over as a branch, nor pushed.
type Unkept struct {
	Commits int
	// Branches are those of the fork that have some of the commits, and are not checked out.
	Branches []string
	Stash    bool
	Files    []string // as ~/x; those that no commit has
	// Repositories are those that it has added, as ~/x. No apply and no branch brings their commits.
	Repositories []string
	// Trouble says why there may be more.
	Trouble error
}

// FindUnkept looks, and changes nothing of the project.
func FindUnkept(ctx context.Context, store space.Store, sp space.Space) (u Unkept) {
	c, err := Open(ctx, store, sp, Choice{})
	if err != nil {
		return Unkept{Trouble: err}
	}
	all, err := c.prepareAll(ctx, sp.Name)
	defer closeAll(all)
	if err != nil {
		u.Trouble, all = err, nil
	}
	// A file is accounted for if a commit has it as it is now.
	uncommitted := map[string]map[string]bool{}
	for _, b := range all {
		top := string(b.repository.Path)
		waits := b.isAside || slices.ContainsFunc(c.Items, func(d pool.Difference) bool { return c.isOwnWork(d) && c.workTreeOf(d.Path) == top })
		err := u.countCommits(ctx, sp, b, c.record.CurrentBase().CommitOf(*b.repository), waits)
		if err == nil {
			uncommitted[top], err = b.uncommitted(ctx)
		}
		u.Trouble, u.Repositories = cmp.Or(u.Trouble, err), append(u.Repositories, b.Nested...)
	}
	for _, row := range c.Rows {
		path := c.pathOf(row)
		files, isKnown := uncommitted[c.workTreeOf(path)]
		if !isKnown || files[path] || c.IsIgnored(row) {
			u.Files = append(u.Files, row.Path)
		}
	}
	return u
}

// countCommits counts those, on any branch or on none, that neither the real repository nor a remote has.
// Those that are checked out have been applied, unless some of their repository's files still wait.
func (u *Unkept) countCommits(ctx context.Context, sp space.Space, b *bringing, shared string, filesWait bool) error {
	own, err := b.Tips(ctx)
	if err != nil {
		return err
	}
	users, _ := b.Real.Tips(ctx) // with the real repository gone, it has none
	detached := mirror.LeftDetached(sp, *b.repository)
	tips := append([]string{b.head}, detached...)
	// The copy's reflog began as the user's, so what they left behind is in it too.
	kept := slices.Concat(slices.Collect(maps.Values(users)), b.Real.Has(ctx, detached), []string{b.repository.Start, shared})
	for name, id := range own {
		switch {
		case name == "refs/stash":
			u.Stash = u.Stash || b.Real.Commit(ctx, id) == ""
		case strings.HasPrefix(name, "refs/remotes/"):
			kept = append(kept, id)
		default:
			tips = append(tips, id)
		}
	}
	if !filesWait {
		kept = append(kept, b.head)
	}
	commits, err := b.Between(ctx, tips, kept)
	u.Commits += len(commits)
	for _, name := range slices.Sorted(maps.Keys(own)) {
		if branch, isBranch := strings.CutPrefix(name, "refs/heads/"); isBranch && own[name] != b.head && slices.Contains(commits, own[name]) {
			u.Branches = append(u.Branches, branch)
		}
	}
	return err
}

// uncommitted finds the files that are as they are now neither in the fork's HEAD, nor in a real branch that it has made.
func (b *bringing) uncommitted(ctx context.Context) (map[string]bool, error) {
	versions := []string{b.head}
	for branch := range b.repository.Branches {
		if tip := b.Real.Commit(ctx, "refs/heads/"+string(branch)); tip != "" {
			versions = append(versions, tip)
		}
	}
	// A branch that has been merged and deleted is in what the user has checked out, and so its files no longer wait.
	lacking, files := map[string]int{}, pathtable.SetOf(b.passedOver)
	for _, version := range versions {
		edits, err := b.Edits(ctx, version, b.Tip)
		if err != nil {
			return files, err
		}
		for _, edit := range edits {
			path := tree.Join(string(b.repository.Path), edit.Path)
			lacking[path]++
			files[path] = files[path] || lacking[path] == len(versions)
		}
	}
	return files, nil
}

// InWords names the work, as the object of a sentence. It is empty if there is none.
func (u Unkept) InWords() string {
	var parts []string
	if u.Commits > 0 {
		parts = append(parts, human.Count(u.Commits, "commit"))
	}
	if len(u.Branches) > 0 {
		parts[0] += " (see its other branches: " + human.List(u.Branches, 10) + ")"
	}
	if u.Stash {
		parts = append(parts, "a stash")
	}
	if len(u.Files) > 0 {
		parts = append(parts, "changes to "+human.List(u.Files, 10))
	}
	if len(u.Repositories) > 0 {
		parts = append(parts, "whatever is only in "+human.List(u.Repositories, 10))
	}
	if u.Trouble != nil {
		parts = append(parts, fmt.Sprintf("work that could not be checked (%v)", u.Trouble))
	}
	return strings.Join(parts, " and ")
}
