package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/files/change"
	"example.com/quarters/core/layer/review"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/work"
)

type changeJSON struct {
	Path           string        `json:"path"`
	Change         change.Action `json:"change"`
	Type           change.Type   `json:"type"`
	RunsAtStart    bool          `json:"runs_at_start"`
	Conflict       bool          `json:"conflict"`
	Cache          bool          `json:"cache,omitempty"`
	ReplacesSecret bool          `json:"replaces_secret,omitempty"`
	Entries        *int          `json:"entries,omitempty"`
	Bytes          int64         `json:"bytes"`
	Flag           string        `json:"flag,omitempty"`
	Notes          []string      `json:"notes,omitempty"`
	By             []runJSON     `json:"by,omitempty"`
}

type runJSON struct {
	Command       string `json:"command"`
	Directory     string `json:"directory"`
	StartedUnixMS int64  `json:"started_unix_ms"`
}

func runToJSON(run change.Author) runJSON {
	return runJSON{run.Command, run.Directory, run.Started.UnixMilli()}
}

type layerJSON struct {
	Space       string           `json:"space"`
	Backend     settings.Backend `json:"backend"`
	Fallback    string           `json:"fallback,omitempty"`
	SinceUnixMS int64            `json:"since_unix_ms,omitempty"`
	Changes     []changeJSON     `json:"changes"`
	Remarks     []string         `json:"remarks"`
}

func changeToJSON(c change.Row) changeJSON {
	changed := changeJSON{c.Path, c.Action, c.Type, c.RunsAtStart, c.Conflict, c.Cache, c.ReplacesSecret, nil, c.Bytes, c.Flag, c.Notes, each(c.By, runToJSON)}
	if c.Type == change.Dir || c.Entries > 0 {
		changed.Entries = &c.Entries
	}
	return changed
}

func layerToJSON(r *review.Review) layerJSON {
	return layerJSON{r.Space.Name, r.Backend, r.Fallback, max(r.Since.UnixMilli(), 0), each(r.Changes, changeToJSON), orEmpty(r.Remarks)}
}

func (h homeCall) list() error {
	r, err := review.Open(h.store, h.space)
	if err != nil {
		return err
	}
	return h.emit(layerToJSON(r), func(out *printer) { printWaiting(out, r, len(r.Changes)) })
}

// printWaiting lists at most limit rows of a review, with the command that applies one.
func printWaiting(out *printer, r *review.Review, limit int) {
	name := r.Space.Name
	if len(r.Changes) == 0 {
		out.line("No changes wait in %s.", name)
	} else {
		out.line("%s in %s:", human.Waiting(len(r.Changes)), out.paint(bold, name))
		shown := r.Changes[:min(limit, len(r.Changes))]
		several := slices.ContainsFunc(shown, func(c change.Row) bool { return len(c.By) > 1 || !slices.Equal(c.By, shown[0].By) })
		out.columns("  ", work.Map(shown, func(c change.Row) []string {
			row := changeRow(out, c)
			if by := change.InWords(c.By); by != "" && several {
				row[2] = strings.TrimPrefix(row[2]+", "+out.paint(faint, "by "+by), ", ")
			}
			if added, removed, ok := r.Lines(c); ok {
				row[1] = out.paint(green, fmt.Sprintf("+%d", added)) + " " + out.paint(red, fmt.Sprintf("-%d", removed))
			}
			return row
		}))
		if rest := len(r.Changes) - len(shown); rest > 0 {
			out.line("  and %d more", rest)
		}
		out.line("%s", out.paint(faint, howToApply(r)))
	}
	for _, remark := range r.Remarks {
		out.line("%s", human.Visible(remark))
	}
}

// howToApply never offers a flagged change, since naming one overrides its flag, nor a conflict that cannot be merged.
func howToApply(r *review.Review) string {
	command := "quarters home " + r.Space.Name
	i := slices.IndexFunc(r.Changes, func(c change.Row) bool { return c.Flag == "" && (!c.Conflict || r.MayMerge(c)) })
	if i < 0 {
		return "Read them with: " + command + " diff"
	}
	command += " apply ~/" + human.Visible(human.ShellWord(strings.TrimPrefix(r.Changes[i].Path, "~/")))
	if r.Changes[i].Conflict {
		command += " --merge"
	}
	return "Apply one with: " + command
}

func printChanges(out *printer, changes []change.Row) {
	out.columns("  ", each(changes, func(c change.Row) []string { return changeRow(out, c) }))
}

// changeRow has the path, the size, and what to know.
func changeRow(out *printer, c change.Row, notes ...string) []string {
	path, size := human.Visible(c.Path), ""
	if c.Type == change.Dir {
		path += "/"
	}
	if c.Entries > 0 {
		size = human.Count(c.Entries, "file") + ", " + human.Size(c.Bytes)
	} else if c.Type == change.Symlink {
		size = "link"
	}
	if about := human.Visible(human.List(c.Notes, 6)); c.RunsAtStart {
		notes = append(notes, out.paint(yellow, cmp.Or(about, "runs at every start")))
	} else if about != "" {
		notes = append(notes, about)
	}
	if c.Cache {
		notes = append(notes, out.paint(faint, "cache"))
	}
	if c.Conflict {
		notes = append(notes, out.paint(red, "conflict"))
	}
	if c.Flag != "" {
		notes = append(notes, out.paint(red, "flagged:")+" it "+human.Visible(c.Flag))
	}
	sign := out.paint(map[change.Action]ink{change.Added: green, change.Modified: yellow, change.Deleted: red}[c.Action], c.Action.Sign())
	return []string{sign + " " + path, size, strings.Join(notes, ", ")}
}
