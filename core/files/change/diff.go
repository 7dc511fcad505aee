package change

import (
	"bytes"
	"strings"

	"example.com/quarters/core/home/secret"
	"example.com/quarters/core/text/linediff"
)

// Diff is one change in detail. Its text is raw, except that masked values read ‹masked›.
type Diff struct {
	Notes []string // what lines cannot show: a mode, a link, a binary file
	// Hunks lead from the real file to the layer's. On a conflict they start from what the
	// layer took, and Theirs lead from there to the real file as it is now.
	Hunks, Theirs []linediff.Hunk
}

// CompareTexts shows how the contents of a named file have changed, with its secrets masked.
func CompareTexts(masker secret.Masker, name string, before, after []byte) (d Diff) {
	before, _ = masker.Mask(name, before)
	after, _ = masker.Mask(name, after)
	switch {
	case !linediff.IsText(before) || !linediff.IsText(after):
		d.Notes = []string{"binary"}
	case bytes.Equal(before, after):
		d.Notes = []string{"only its mode, or a secret value in it, has changed"}
	default:
		d.Hunks = Hunks(masker, name, before, after)
	}
	return d
}

// Hunks is the diff of two texts as it is shown.
func Hunks(masker secret.Masker, name string, from, to []byte) []linediff.Hunk {
	hunks := linediff.Compare(from, to)
	redact(name, hunks, from, to)
	for _, hunk := range hunks {
		for i := range hunk.Lines {
			hunk.Lines[i].Text = masker.Display(hunk.Lines[i].Text)
		}
	}
	return hunks
}

// redact takes the secrets out of the hunks between two texts. Their lines and numbers stay, so that they can be picked.
func redact(name string, hunks []linediff.Hunk, from, to []byte) {
	if len(hunks) == 0 {
		return
	}
	before, after := redactedLines(name, from), redactedLines(name, to)
	for _, hunk := range hunks {
		for i, line := range hunk.Lines {
			if 0 < line.Old && line.Old <= len(before) && before[line.Old-1] != line.Text {
				hunk.Lines[i].Text = before[line.Old-1]
			} else if 0 < line.New && line.New <= len(after) {
				hunk.Lines[i].Text = after[line.New-1]
			}
		}
	}
}

// redactedLines has none for a text with no secret.
func redactedLines(name string, text []byte) []string {
	if redacted := secret.Redact(name, text); !bytes.Equal(redacted, text) {
		return strings.Split(string(redacted), "\n")
	}
	return nil
}
