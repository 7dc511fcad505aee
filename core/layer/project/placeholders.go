package project

import (
	"context"
	"slices"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/files/change"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/threeway"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/secret"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/platform/work"
)

// GainedPlaceholder is said of a masked file that a run has copied into the project, where nothing puts the secrets back.
// Such a row has a note rather than a flag, since to restore all must bring the real value back.
const GainedPlaceholder = "has gained a placeholder in place of a secret"

// findPlaceholders reads the changed files that are small enough to be settings, and adds the note to their rows.
func (p *Changes) findPlaceholders(ctx context.Context) {
	p.placeholders = map[string]bool{}
	for _, t := range p.trees {
		if t.Role == checkpoint.Agent {
			continue
		}
		gained := work.Map(t.Changes.Items, func(d pool.Difference) bool { return p.gainedPlaceholder(ctx, t, d) })
		for i, d := range t.Changes.Items {
			if gained[i] {
				p.placeholders[t.Abs(d.Path)] = true
			}
		}
	}
	p.notePlaceholders(p.Rows)
}

func (p *Changes) gainedPlaceholder(ctx context.Context, t changedTree, d pool.Difference) bool {
	_, _, inGit := t.GitDirOf(d.Path)
	return !inGit && GainsPlaceholder(ctx, p.masker, t.Changes.Tree, d.Path, t.Changes.Wanted, threeway.Version{})
}

// GainsPlaceholder reports whether a file has more placeholders in one version than in an earlier one.
func GainsPlaceholder(ctx context.Context, masker secret.Masker, t threeway.Tree, path string, before, after threeway.Version) bool {
	const largest = 1 << 20
	count := func(v threeway.Version) int {
		if e := t.Entry(v, path); e == nil || e.Size > largest {
			return 0
		}
		text, _ := t.Read(ctx, v, path, largest) // what cannot be read shows none
		return masker.Count(text)
	}
	found := count(after)
	return found > 0 && found > count(before)
}

func (p *Changes) notePlaceholders(rows []change.Row) {
	if len(p.placeholders) == 0 {
		return
	}
	holding := map[string]bool{}
	for path := range p.placeholders {
		for ; path != "/"; path = pathtable.Parent(path) {
			holding[path] = true
		}
	}
	for i, row := range rows {
		path := settings.ExpandHome(row.Path, p.x.Home.RealHome)
		if p.placeholders[path] || (holding[path] && row.Entries > 0) {
			rows[i].Notes = append(slices.Clip(row.Notes), GainedPlaceholder)
		}
	}
}
