package checkpoint

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/copies/pool"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/home/sqlite"
	"example.com/quarters/core/space/hostenv"
	"example.com/quarters/core/text/linediff"
	"example.com/quarters/platform/disk"
)

// Matters reports whether a comparison shows more than what an agent does to its own files all day.
func (c Comparison) Matters() bool { return c.Role != Agent || len(c.Missed()) > 0 }

// Missed are the losses of files that an agent would not have deleted itself.
func (c Comparison) Missed() []pool.Difference {
	return slices.DeleteFunc(slices.Clone(c.Losses), func(d pool.Difference) bool {
		top, _, _ := strings.Cut(d.Path, "/")
		// Claude Code keeps a file for each of its processes where Codex keeps transcripts.
		ofProcess := top == "sessions" && path.Ext(d.Path) == ".json"
		_, isLog := sqlite.DatabaseOf(d.Path)
		passing := ofProcess || isLog || path.Ext(d.Path) == ".lock"
		return d.Was.Is(disk.Directory) || passing || slices.Contains(assets.AgentScratch, top)
	})
}

func (c *Comparison) findLosses(ctx context.Context) {
	for _, d := range c.Differences {
		database, isLog := sqlite.DatabaseOf(d.Path)
		switch {
		case d.Was == nil:
		case isLog && (d.Now != nil || c.Now.Has(database)):
			// A log fits only the version of its database that it was saved with.
		case d.Now == nil || c.cutShort(ctx, d):
			c.Losses = append(c.Losses, d)
		}
	}
}

// cutShort tells a file that has lost its end from a login that was rotated. A transcript only ever grows.
func (c Comparison) cutShort(ctx context.Context, d pool.Difference) bool {
	if !d.Was.Is(disk.Regular) || !d.Now.Is(disk.Regular) || d.Now.Size >= c.Saved.Size(d.Was) {
		return false
	}
	if d.Now.Size == 0 || path.Ext(d.Path) == ".jsonl" {
		return true
	}
	before, err := c.Saved.Read(ctx, d.Was, linediff.MaxBytes)
	after, readErr := disk.Read(c.Abs(d.Path), linediff.MaxBytes)
	return err == nil && readErr == nil && bytes.HasPrefix(before, after)
}

// dropGitsNoise drops the differences of each git directory in which git has only been asked something.
func (c *Comparison) dropGitsNoise(ctx context.Context, host hostenv.Host) {
	changed := map[string]bool{}
	var indexes []pool.Difference
	for _, d := range c.Differences {
		switch dir, _, inGit := c.GitDirOf(d.Path); {
		case !inGit || path.Base(d.Path) == "FETCH_HEAD":
		case path.Base(d.Path) == "index" && d.Was != nil && d.Now != nil && d.Was.Is(disk.Regular) && d.Now.Is(disk.Regular):
			indexes = append(indexes, d)
		default:
			changed[dir] = true
		}
	}
	for _, d := range indexes {
		if dir, _, _ := c.GitDirOf(d.Path); !changed[dir] {
			changed[dir] = !gitdir.Git{Host: host, Top: c.Abs(dir)}.SameStaged(ctx, c.Saved.Object(d.Was), c.Abs(d.Path))
		}
	}
	c.Differences = slices.DeleteFunc(c.Differences, func(d pool.Difference) bool {
		dir, _, inGit := c.GitDirOf(d.Path)
		return inGit && !changed[dir]
	})
}
