package project

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/text/human"
)

// Closing says in one line what a run has done to what passed through. It is empty if that is nothing.
func Closing(ctx context.Context, l *layer.Layer, c checkpoint.Checkpoint, changed []checkpoint.Comparison) string {
	const mostNamed = 5
	traced := checkpoint.Traced{Trees: changed, Unsaved: c.Unsaved}
	if !traced.Matters() {
		return ""
	}
	// None of it is real, so there is nothing to warn of.
	if onlyCopy := len(changed) == 0 || (len(changed) == 1 && string(changed[0].Path) == l.Space.Copy()); l.Space.Fork && onlyCopy {
		return "The run changed the fork's copy of the project. See it with: quarters fork " + l.Space.Name
	}
	x, err := runs.Checkpoints(l)
	if err != nil {
		return ""
	}
	p := arrange(l, x, c, traced)
	if l.Ledger.Secrets().WereMasked() {
		p.findPlaceholders(ctx)
	}
	var said []string
	for _, t := range p.trees {
		said = append(said, t.inWords(ctx, p)...)
	}
	say := func(format string, paths []string) {
		if len(paths) > 0 {
			said = append(said, fmt.Sprintf(format, human.List(paths, mostNamed)))
		}
	}
	say("%s, which the checkpoint does not hold", pathsOf(p.unsaved))
	var placeholders []string
	for _, path := range slices.Sorted(maps.Keys(p.placeholders)) {
		placeholders = append(placeholders, p.name(path))
	}
	say("a placeholder stands for a secret in %s", placeholders)
	onOpening, otherwise := p.markedRows()
	say("can run code when the project is opened: %s", pathsOf(onOpening))
	say("can run code on the host: %s", pathsOf(otherwise))
	return fmt.Sprintf("The run changed %s. See it with: quarters project %s", strings.Join(said, "; "), l.Space.Name)
}

func pathsOf(rows []change.Row) (paths []string) {
	for _, row := range rows {
		paths = append(paths, row.Path)
	}
	return paths
}

// markedRows tells a work tree's own files that run code, and new repositories, from git's and agents'.
func (p *Changes) markedRows() (onOpening, otherwise []change.Row) {
	for _, row := range p.Rows {
		if !row.RunsAtStart {
			continue
		}
		t, rel, _ := p.find(row)
		isGitsOrAgents := t.Changes.About(rel).RunsCode && row.Type != change.Dir
		if isGitsOrAgents || slices.Contains(row.Notes, loadedByAgent) {
			otherwise = append(otherwise, row)
		} else {
			onOpening = append(onOpening, row)
		}
	}
	return onOpening, otherwise
}

func (t changedTree) inWords(ctx context.Context, p *Changes) (said []string) {
	where := p.name(string(t.Path))
	if t.Role == checkpoint.Agent {
		if lost := len(t.Missed()); lost > 0 {
			return []string{fmt.Sprintf("%s, with %s deleted or overwritten", where, human.Count(lost, "file"))}
		}
		if t.Matters() {
			return []string{where}
		}
		return nil
	}
	losses := map[string][]string{} // by git directory, of each that has changed
	files := t.Changes.Items.Only(func(d pool.Difference) bool {
		dir, _, inGit := t.GitDirOf(d.Path)
		about := t.Changes.About(d.Path)
		switch {
		case !inGit:
			return !about.Attendant
		case about.Loss:
			losses[dir] = append(losses[dir], about.Notes[0])
		case d.Path == dir && d.Now == nil:
			losses[dir] = []string{"deleted"}
		case losses[dir] == nil:
			losses[dir] = nil
		}
		return false
	})
	if len(files) > 0 {
		beyond := "none"
		if n := t.beyondGit(ctx, p, files); n > 0 {
			beyond = strconv.Itoa(n)
		}
		said = append(said, fmt.Sprintf("%s in %s, %s that git cannot bring back", human.Count(cmp.Or(countFiles(files), len(files)), "file"), where, beyond))
	}
	for _, dir := range t.shutDirs(files) {
		said = append(said, "maybe more in "+p.name(t.Abs(dir))+", which can no longer be entered")
	}
	for _, dir := range slices.Sorted(maps.Keys(losses)) {
		if len(losses[dir]) > 0 {
			said = append(said, fmt.Sprintf("%s (%s)", p.name(t.Abs(dir)), human.List(losses[dir], 3)))
		} else if len(files) == 0 {
			said = append(said, p.name(t.Abs(dir)))
		}
	}
	return said
}
