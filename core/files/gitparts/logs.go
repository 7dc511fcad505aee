package gitparts

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/threeway"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
)

const (
	logsDir  = "logs"
	stashLog = "logs/refs/stash"
)

func (p *parts) log(ctx context.Context, v threeway.Version, inner string) gitdir.Reflog {
	return gitdir.ParseReflog(p.read(ctx, v, inner))
}

// stashes lists those that git stash list would show.
func (p *parts) stashes(ctx context.Context, v threeway.Version, r refs) gitdir.Reflog {
	if !gitdir.IsID(r.ids[stashRef]) {
		return nil
	}
	return p.log(ctx, v, stashLog)
}

func (p *parts) lostStashes(ctx context.Context) gitdir.Reflog {
	return p.stashes(ctx, p.Wanted, p.wanted).Without(p.stashes(ctx, p.Base, p.base)).Without(p.stashes(ctx, threeway.Version{}, p.now))
}

func (p *parts) listStashes(ctx context.Context) {
	note := "1 stash lost"
	switch lost := len(p.lostStashes(ctx)); {
	case lost == 0:
		return
	case lost > 1:
		note = fmt.Sprintf("%d stashes lost", lost)
	}
	item := threeway.Virtual(p.path(stashRef), disk.Regular, true, p.now.ids[stashRef] != "")
	p.add(item, threeway.About{Virtual: true, Loss: true, Notes: []string{note}})
}

func (p *parts) composeStashes(ctx context.Context, isChosen func(string) bool, edits *threeway.Edits) {
	if !isChosen(stashRef) {
		return
	}
	stashes := p.stashes(ctx, threeway.Version{}, p.now).Regain(p.lostStashes(ctx), p.stashes(ctx, p.Wanted, p.wanted))
	edits.Write(p.path(stashLog), stashes.Chained().Text())
	edits.Write(p.path(stashRef), []byte(stashes.Last()+"\n"))
}

// shortenedLogs lists the reflogs that have lost entries by the change, of the refs and work trees that are still there.
func (p *parts) shortenedLogs(ctx context.Context) (logs []string) {
	for _, d := range p.differences("", reflog) {
		if !d.Was.Is(disk.Regular) {
			continue
		}
		inner := p.inner(d.Was)
		_, w := p.partOf(inner)
		name := strings.TrimPrefix(inner, w.file(logsDir)+"/")
		isThere := p.now.ids[name] != "" && name != stashRef
		if name == "HEAD" {
			isThere = w.own || p.Now.Has(p.path(w.file("HEAD")))
		}
		if isThere && len(p.log(ctx, p.Wanted, inner).Without(p.log(ctx, p.Base, inner)).Without(p.log(ctx, threeway.Version{}, inner))) > 0 {
			logs = append(logs, inner)
		}
	}
	return logs
}

func (p *parts) listLogs(ctx context.Context) {
	if len(p.shortenedLogs(ctx)) > 0 {
		p.add(threeway.Virtual(p.path(logsDir), disk.Directory, true, true), threeway.About{Virtual: true, Notes: []string{"reflog entries lost"}})
	}
}

// composeLogs brings lost entries back, and notes in the log of each restored ref that it was moved.
func (p *parts) composeLogs(ctx context.Context, restored map[string]bool, isChosen func(string) bool, edits *threeway.Edits) {
	// With every object gone, the later entries name commits that no one has, and git would call the repository broken.
	wiped := !slices.ContainsFunc(p.Now.At(p.path("objects")), (*tree.Entry).IsLeaf)
	regained := func(inner string) gitdir.Reflog {
		wanted, now := p.log(ctx, p.Wanted, inner), p.log(ctx, threeway.Version{}, inner)
		if wiped {
			return wanted
		}
		return now.Regain(wanted, wanted)
	}
	if wiped {
		edits.Take(p.differences("", reflog).Only(func(d pool.Difference) bool { return d.Now.IsLeaf() && d.Path != p.path(stashLog) })...)
	}
	if isChosen(logsDir) {
		for _, inner := range p.shortenedLogs(ctx) {
			edits.Write(p.path(inner), regained(inner).Text())
		}
	}
	for name := range restored {
		inner, id := logsDir+"/"+name, p.wanted.ids[name]
		log := regained(inner)
		switch {
		case len(log) == 0:
		case id == "" && p.clashesWithWanted(name):
			// Git could write no log for the wanted ref beside this one.
			if d, differs := p.Wanted.Differences.Find(p.path(inner)); differs {
				edits.Take(d)
			}
		case id != "":
			if gitdir.IsID(id) && log.Last() != id {
				log = log.Moved(id, "quarters: restore", time.Now())
			}
			edits.Write(p.path(inner), log.Text())
			p.takeEmptyDirs(inner, edits)
		}
	}
}
