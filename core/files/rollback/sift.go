package rollback

import (
	"context"
	"fmt"
	"slices"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/text/human"
)

// Sifting says what a person has asked for.
type Sifting struct {
	// Named reports whether a row was asked for by its own path, which overrides a doubt.
	Named func(path string) bool
	Merge bool
}

// Sifted is what is to become of a choice.
type Sifted struct {
	Chosen pool.Differences
	// Left are the items of each of the rows that are flagged, and stay as they are.
	Left []pool.Differences
	// Conflicts are the rows that stand against doing anything.
	Conflicts []string
	// MayMerge says that a merge could resolve some of them.
	MayMerge bool
}

// RefusedError says that a row which was named cannot be carried over.
type RefusedError struct {
	Row   change.Row
	InUse bool
}

func (e RefusedError) Error() string { return e.Row.Path + " " + e.Row.Flag }

// UnmergedError says why a conflict could not be merged.
type UnmergedError struct {
	Path  string
	Cause error
}

func (e UnmergedError) Error() string { return fmt.Sprintf("%s cannot be merged: %v", e.Path, e.Cause) }
func (e UnmergedError) Unwrap() error { return e.Cause }

// Sift makes a choice whole, takes the flagged rows out of it, and merges or reports its conflicts.
func (t ThreeWay) Sift(ctx context.Context, chosen pool.Differences, how Sifting) (s Sifted, err error) {
	namedGroups := map[string]bool{}
	for _, d := range chosen {
		if group := t.About(d.Path).Group; group != "" && how.Named(d.Path) {
			namedGroups[group] = true
		}
	}
	chosen = t.WithGroups(chosen)
	for group := range groups(chosen) {
		top := group[0].Path
		if !slices.ContainsFunc(group, t.isContested) {
			continue
		}
		row, named := t.Row(top, group), how.Named(top) || namedGroups[t.About(top).Group]
		blocked := slices.IndexFunc(group, func(d pool.Difference) bool { return t.About(d.Path).Obstacle != "" })
		switch {
		case blocked >= 0 && named:
			return s, RefusedError{row, t.About(group[blocked].Path).InUse}
		case blocked >= 0 || (row.Flag != "" && !named):
			s.Left = append(s.Left, group)
		case row.Conflict && how.Merge:
			if err := t.mergeAll(ctx, group); err != nil {
				return s, err
			}
		case row.Conflict && !t.About(top).Attendant:
			s.Conflicts = append(s.Conflicts, row.Path)
			s.MayMerge = s.MayMerge || slices.ContainsFunc(group, t.MayMerge)
		}
	}
	s.Chosen = chosen.Only(func(d pool.Difference) bool { return !isInAny(s.Left, d.Path) })
	return s, nil
}

func isInAny(groups []pool.Differences, path string) bool {
	i, found := slices.BinarySearchFunc(groups, path, func(group pool.Differences, path string) int { return tree.Compare(group[0].Path, path) })
	return found || (i > 0 && groups[i-1].Has(path))
}

func (t ThreeWay) isContested(d pool.Difference) bool {
	about := t.About(d.Path)
	return about.Conflict || about.Doubt != "" || about.Obstacle != ""
}

func (t ThreeWay) mergeAll(ctx context.Context, group pool.Differences) error {
	for _, d := range group {
		if !t.About(d.Path).Conflict {
			continue
		}
		if err := t.Merge(ctx, d); err != nil {
			return UnmergedError{human.Tilde(t.Abs(d.Path), t.Plain.Home), err}
		}
	}
	return nil
}
