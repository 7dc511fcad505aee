package main

import (
	"fmt"
	"slices"
	"strings"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/home/rcfile"
	"example.com/quarters/core/layer/review"
	"example.com/quarters/core/text/human"
	"example.com/quarters/core/text/linediff"
)

type diffJSON struct {
	changeJSON
	Notes  []string   `json:"notes"`
	Hunks  []hunkJSON `json:"hunks"`
	Theirs []hunkJSON `json:"theirs,omitempty"`
}

type hunkJSON struct {
	Number int      `json:"number"`
	Header string   `json:"header"`
	Lines  []string `json:"lines"`
}

func diffToJSON(c change.Row, d change.Diff) diffJSON {
	return diffJSON{changeToJSON(c), orEmpty(d.Notes), hunksToJSON(d.Hunks), hunksToJSON(d.Theirs)}
}

func hunksToJSON(hunks []linediff.Hunk) []hunkJSON {
	converted := make([]hunkJSON, len(hunks))
	for i, hunk := range hunks {
		converted[i] = hunkJSON{i + 1, hunk.Header(), each(hunk.Lines, func(line linediff.Line) string { return lineSign(line) + line.Text })}
	}
	return converted
}

func lineSign(line linediff.Line) string {
	return [...]string{linediff.Same: " ", linediff.Added: "+", linediff.Removed: "-"}[line.Op]
}

func (h homeCall) diff() error {
	r, err := review.Open(h.store, h.space)
	if err != nil {
		return err
	}
	files, err := r.Select(h.Paths)
	if err != nil {
		return err
	}
	if h.json {
		diffs, err := diffsToJSON(files, r.Diff)
		if err != nil {
			return err
		}
		return h.emit(map[string]any{"space": h.space.Name, "changes": diffs}, nil)
	}
	return h.paged(func(out *printer) error {
		if len(files) == 0 {
			out.hint("No changes wait in %s.", h.space.Name)
		}
		return printDiffs(out, files, r.Diff)
	})
}

func diffsToJSON(files []change.Row, diffOf func(change.Row) (change.Diff, error)) (diffs []diffJSON, err error) {
	diffs = make([]diffJSON, len(files))
	for i, file := range files {
		d, err := diffOf(file)
		if err != nil {
			return nil, err
		}
		diffs[i] = diffToJSON(file, d)
	}
	return diffs, nil
}

func printDiffs(out *printer, files []change.Row, diffOf func(change.Row) (change.Diff, error)) error {
	for _, file := range files {
		d, err := diffOf(file)
		if err != nil {
			return err
		}
		printDiff(out, file, d)
	}
	return nil
}

func printDiff(out *printer, c change.Row, d change.Diff) {
	path := human.Visible(c.Path)
	notes := d.Notes
	if c.RunsAtStart && len(c.Notes) == 0 {
		notes = slices.Concat([]string{"runs at every start"}, notes)
	}
	out.line("%s", out.paint(bold, "diff "+path))
	for _, note := range notes {
		out.line("%s", out.paint(yellow, "# "+human.Visible(note)))
	}
	if len(d.Hunks) == 0 {
		return
	}
	from, to := path, path
	switch c.Action {
	case change.Added:
		from = "/dev/null"
	case change.Deleted:
		to = "/dev/null"
	}
	out.line("%s\n%s", out.paint(bold, "--- "+from), out.paint(bold, "+++ "+to))
	for i, hunk := range d.Hunks {
		printHunk(out, hunk, fmt.Sprintf("hunk %d%s", i+1, risks(c, hunk)))
	}
	if len(d.Theirs) > 0 {
		out.line("%s", out.paint(yellow, "# your own edits since:"))
	}
	for _, hunk := range d.Theirs {
		printHunk(out, hunk, "yours")
	}
}

func risks(c change.Row, hunk linediff.Hunk) string {
	var found []string
	for _, line := range hunk.Lines {
		if line.Op == linediff.Added && c.RunsAtStart {
			if risk := rcfile.Risk(line.Text); risk != "" && !slices.Contains(found, risk) {
				found = append(found, risk)
			}
		}
	}
	if len(found) == 0 {
		return ""
	}
	return ": " + strings.Join(found, ", ")
}

func printHunk(out *printer, hunk linediff.Hunk, label string) {
	out.line("%s %s", out.paint(cyan, hunk.Header()), label)
	for _, line := range hunk.Lines {
		text := lineSign(line) + human.VisibleLines(line.Text)
		switch line.Op {
		case linediff.Added:
			text = out.paint(green, text)
		case linediff.Removed:
			text = out.paint(red, text)
		}
		out.line("%s", text)
		if line.NoNewline {
			out.line(`\ No newline at end of file`)
		}
	}
}
