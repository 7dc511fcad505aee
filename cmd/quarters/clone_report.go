package main

import (
	"strings"
	"unicode/utf8"

	"example.com/quarters/core/copies/filter"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/space/relocate"
	"example.com/quarters/core/text/human"
)

type noteJSON struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

type outcomeJSON struct {
	Rewritten    []string   `json:"rewritten"`
	NotRewritten []noteJSON `json:"not_rewritten"`
}

type omissionsJSON struct {
	DryRun       bool       `json:"dry_run"`
	LeftOut      []noteJSON `json:"left_out"`
	Repositories []string   `json:"repositories"`
	Bound        []string   `json:"bound,omitempty"`
}

type reportJSON struct {
	Entries int   `json:"entries"`
	Bytes   int64 `json:"bytes"`
	omissionsJSON
	outcomeJSON
}

type copiedSpaceJSON struct {
	spaceJSON
	reportJSON
}

// spelledPath keeps bytes that are not UTF-8, which JSON would replace, readable as \xNN.
func spelledPath(path string) string {
	if utf8.ValidString(path) {
		return path
	}
	return human.Visible(path)
}

func noteToJSON(note tree.Note) noteJSON { return noteJSON{spelledPath(note.Path), note.Reason} }

func outcomeToJSON(o relocate.Outcome) outcomeJSON {
	return outcomeJSON{each(o.Rewritten, spelledPath), each(o.NotRewritten, noteToJSON)}
}

func omissionsToJSON(r filter.Report, dryRun bool) omissionsJSON {
	return omissionsJSON{dryRun, each(r.LeftOut, noteToJSON), each(r.Repositories, spelledPath), each(r.Bound, spelledPath)}
}

func reportToJSON(r filter.Report, dryRun bool) reportJSON {
	return reportJSON{r.Entries, r.Bytes, omissionsToJSON(r, dryRun), outcomeToJSON(r.Outcome)}
}

// printCopy says what a copy did. A dry run says only what it would leave out or could not rewrite.
func printCopy(out *printer, r filter.Report, dryRun bool, done string) {
	if !dryRun {
		out.line("%s: %s.", done, describeAmount(r.Entries, r.Bytes))
		printCopyNotes(out, "Left out:", r.LeftOut)
		printRepositories(out, "Kept", r)
		printRehomed(out, r.Outcome)
		return
	}
	printCopyNotes(out, "Would leave out:", r.LeftOut)
	if len(r.LeftOut) == 0 {
		out.line("Nothing would be left out.")
	}
	printRepositories(out, "Would keep", r)
	printCopyNotes(out, "Would still hold the old path:", r.NotRewritten)
}

func printRepositories(out *printer, verb string, r filter.Report) {
	printCopyNotes(out, verb+" these repositories:", each(r.Repositories, func(top string) tree.Note { return tree.Note{Path: top} }))
	if len(r.Bound) > 0 {
		out.line("Bound directories are not copied or touched: %s.", strings.Join(each(r.Bound, out.path), ", "))
	}
}

func describeAmount(entries int, bytes int64) string {
	return human.Count(entries, "entry") + ", " + human.Size(bytes)
}

func printRehomed(out *printer, o relocate.Outcome) {
	if len(o.Rewritten) > 0 {
		out.line("Rewrote the space's path in %s.", human.List(each(o.Rewritten, human.Visible), 3))
	}
	printCopyNotes(out, "These still hold the old path:", o.NotRewritten)
}

func printCopyNotes(out *printer, title string, notes []tree.Note) {
	const mostOnATerminal = 40
	if len(notes) == 0 {
		return
	}
	shown := notes
	if out.terminal {
		shown = notes[:min(len(notes), mostOnATerminal)]
	}
	out.line("%s", title)
	out.columns("  ", each(shown, func(note tree.Note) []string {
		return []string{human.Visible(note.Path), out.paint(faint, note.Reason)}
	}))
	if len(shown) < len(notes) {
		out.hint("  and %d more, which a pipe or --json lists", len(notes)-len(shown))
	}
}
