package gitparts

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/quarters/core/files/threeway"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
)

const (
	packedRefs = "packed-refs"
	stashRef   = "refs/stash"
	remoteRefs = "refs/remotes"
)

// refs are those of one version.
type refs struct {
	ids    map[string]string // by full name
	packed gitdir.PackedRefs
}

func (p *parts) readRefs(ctx context.Context, v threeway.Version) refs {
	r := refs{ids: map[string]string{}, packed: gitdir.ParsePackedRefs(p.read(ctx, v, packedRefs))}
	for name := range r.packed.Entries {
		r.ids[name] = r.packed.ID(name)
	}
	for _, e := range p.Below(v, p.path("refs")) {
		if name := p.inner(e); e.Is(disk.Regular) && shared(name) == ref {
			r.ids[name] = strings.TrimSpace(string(p.read(ctx, v, name)))
		}
	}
	return r
}

// pending lists the refs that the change has moved, and that are not as wanted yet.
func (p *parts) pending() []string {
	all := maps.Clone(p.wanted.ids)
	maps.Copy(all, p.now.ids)
	maps.DeleteFunc(all, func(name, _ string) bool {
		wanted := p.wanted.ids[name]
		return name == stashRef || wanted == p.now.ids[name] || wanted == p.base.ids[name]
	})
	return slices.Sorted(maps.Keys(all))
}

// followsARemote reports a ref that a fetch in any work tree moves. It comes back only if it is gone.
func followsARemote(name string) bool {
	return disk.Within(name, remoteRefs) || disk.Within(name, "refs/prefetch")
}

func (p *parts) isLostRemote(name string) bool {
	return disk.Within(name, remoteRefs) && p.now.ids[name] == "" && p.base.ids[name] == ""
}

func (p *parts) listRefs(ctx context.Context) {
	const mostWithCommits = 20 // each takes a git
	pending := p.pending()
	authorship := p.findAuthorship(ctx, pending)
	lostRemotes, described := 0, 0
	for _, name := range pending {
		if followsARemote(name) {
			if p.isLostRemote(name) {
				lostRemotes++
			}
			continue
		}
		about := p.describeRef(name)
		if !authorship.judge(ctx, name, &about) {
			continue
		}
		if p.NameCommits && disk.Within(name, "refs/heads") && described < mostWithCommits {
			about.Notes = append(about.Notes, p.leavingCommits(ctx, name)...)
			described++
		}
		p.add(threeway.Virtual(p.path(name), disk.Regular, p.wanted.ids[name] != "", p.now.ids[name] != ""), about)
	}
	if lostRemotes > 0 {
		lost := human.Count(lostRemotes, "remote-tracking ref") + " lost"
		p.add(threeway.Virtual(p.path(remoteRefs), disk.Directory, true, true), threeway.About{Virtual: true, Loss: true, Notes: []string{lost}})
	}
	if p.now.packed.Damaged && p.base.packed.Damaged && !p.wanted.packed.Damaged {
		p.add(threeway.Virtual(p.path(packedRefs), disk.Regular, true, true), threeway.About{Virtual: true, Notes: []string{"git cannot read it"}})
	}
}

func (p *parts) describeRef(name string) threeway.About {
	wanted, now := p.wanted.ids[name], p.now.ids[name]
	about := threeway.About{Virtual: true, Loss: now == "", Conflict: p.base.ids[name] != now || p.isBlockedByLaterRef(name)}
	switch label := labelOf(name); {
	case now == "":
		about.Notes = []string{label + " lost"}
	case wanted == "":
		about.Notes = []string{label + " is new"}
	default:
		about.Notes = []string{fmt.Sprintf("%s moved from %s to %s", label, short(wanted), short(now))}
	}
	return about
}

// isBlockedByLaterRef reports a lost ref whose name has since become a directory of refs, or the reverse.
func (p *parts) isBlockedByLaterRef(name string) bool {
	if p.now.ids[name] != "" || (len(p.Base.Differences.At(p.path("refs"))) == 0 && !p.Diverged(p.path(packedRefs))) {
		return false
	}
	for other := range p.now.ids {
		if p.base.ids[other] == "" && clash(name, other) {
			return true
		}
	}
	return false
}

func clash(a, b string) bool { return a != b && (disk.Within(a, b) || disk.Within(b, a)) }

func labelOf(name string) string {
	if branch, ok := strings.CutPrefix(name, "refs/heads/"); ok {
		return "branch " + branch
	}
	if tag, ok := strings.CutPrefix(name, "refs/tags/"); ok {
		return "tag " + tag
	}
	return name
}

func short(id string) string { return fmt.Sprintf("%.7s", id) }

// leavingCommits names the commits that a branch has now, and would not have once it is as wanted.
func (p *parts) leavingCommits(ctx context.Context, name string) []string {
	const mostCounted, mostNamed = 1000, 4
	stay := []string{p.wanted.ids[name]}
	if stay[0] == "" {
		stay = slices.Collect(maps.Values(p.wanted.ids))
	}
	commits := p.git("").Commits(ctx, p.now.ids[name], stay, mostCounted+1)
	count := human.Count(len(commits), "commit")
	switch {
	case len(commits) == 0:
		return nil
	case len(commits) > mostCounted:
		count = "over " + human.Count(mostCounted, "commit")
	}
	return []string{count + " would leave it: " + human.List(commits, mostNamed)}
}

// composeRefs gives each chosen ref the file, or the packed line, that the wanted version has. It returns their names.
func (p *parts) composeRefs(isChosen func(string) bool, edits *threeway.Edits) (restored map[string]bool) {
	restored = map[string]bool{}
	packed := p.now.packed
	packed.Entries = maps.Clone(packed.Entries)
	for _, name := range p.pending() {
		if !isChosen(name) && (!isChosen(remoteRefs) || !p.isLostRemote(name)) {
			continue
		}
		restored[name] = true
		if d, differs := p.Wanted.Differences.Find(p.path(name)); differs && (d.Was.IsLeaf() || d.Now.IsLeaf()) {
			edits.Take(d)
			p.takeEmptyDirs(name, edits)
		}
		switch line := p.wanted.packed.Entries[name]; {
		case p.Entry(p.Wanted, p.path(name)).IsLeaf():
			// Its file counts, whatever is packed.
		case line == "":
			delete(packed.Entries, name)
		default:
			packed.Entries[name] = line
		}
	}
	if isChosen(packedRefs) || !maps.Equal(packed.Entries, p.now.packed.Entries) {
		edits.Write(p.path(packedRefs), packed.Text())
	}
	return restored
}

// takeEmptyDirs clears the way for a file whose name has become that of a directory.
func (p *parts) takeEmptyDirs(inner string, edits *threeway.Edits) {
	for _, d := range p.Wanted.Differences.At(p.path(inner)) {
		if d.Was == nil && d.Now.Is(disk.Directory) {
			edits.Take(d)
		}
	}
}

// clashesWithWanted reports whether a ref's name is in the way of one that the wanted version has.
func (p *parts) clashesWithWanted(name string) bool {
	for other := range p.wanted.ids {
		if clash(name, other) {
			return true
		}
	}
	return false
}
