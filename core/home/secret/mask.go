package secret

import (
	"bytes"
	"strings"

	"example.com/quarters/core/home/secret/detect"
)

// Masker masks and restores the files of one space.
type Masker struct{ spaceID string }

// NewMasker returns the Masker of the space with that random id.
func NewMasker(spaceID string) Masker { return Masker{spaceID} }

// Mask replaces each secret in data with a placeholder, and counts them. name is the file's slash path below the home,
// and picks the format. A placeholder depends on the space, the file and the secret's name, never on its value.
func (m Masker) Mask(name string, data []byte) (masked []byte, count int) {
	doc := detect.Scan(name, data)
	return replaceSecrets(doc, m.placeholders(name, doc))
}

// Strip empties each secret in data, and counts them. The file still parses.
func Strip(name string, data []byte) (stripped []byte, count int) {
	doc := detect.Scan(name, data)
	blanks := make([]placeholder, len(doc.Findings))
	for i, f := range doc.Findings {
		blanks[i].mark = formOf(doc, f).empty
	}
	return replaceSecrets(doc, blanks)
}

// replaceSecrets takes a placeholder for each finding, and leaves the lookalikes as they are.
func replaceSecrets(doc *detect.Document, with []placeholder) (text []byte, count int) {
	text = make([]byte, 0, len(doc.Text)+len(with)*2*markLength)
	done := 0
	for i, f := range doc.Findings {
		if f.Lookalike {
			continue
		}
		text = append(text, doc.Text[done:f.Start]...)
		text = append(text, with[i].before+with[i].mark+with[i].after...)
		done = f.End
		count++
	}
	return append(text, doc.Text[done:]...), count
}

// Display shows this space's placeholders in text as ‹masked›.
func (m Masker) Display(text string) string {
	if !strings.Contains(text, markPrefix) {
		return text
	}
	prefix := m.prefix()
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, prefix)
		if !found {
			return out.String() + text
		}
		// A run may have cut the mark short.
		digits := len(after) - len(strings.TrimLeft(after, "0123456789abcdef"))
		before, text = unwrap(before, after[min(digits, slotDigits):])
		out.WriteString(before)
		out.WriteString(shown)
	}
}

// Count returns how many of this space's placeholders are in data.
func (m Masker) Count(data []byte) int { return bytes.Count(data, []byte(m.prefix())) }
