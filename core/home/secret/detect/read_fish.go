package detect

import (
	"strings"

	"example.com/quarters/core/text/syntax"
)

// readFishVariables reads the `SETUVAR --export NAME:value` lines that fish writes.
func (d *Document) readFishVariables() {
	for line := range linesOf(d.Text) {
		head, escaped, ok := strings.Cut(line.In(d.Text), ":")
		name := head[strings.LastIndexByte(head, ' ')+1:]
		if !ok || !strings.Contains(head, "SETUVAR ") || strings.HasPrefix(name, "fish_") || strings.Contains(name, MarkPrefix) {
			continue
		}
		colon := line.Start + len(head)
		f := Field{Span: between(colon, line.End), Value: between(colon+1, line.End), Name: name, IsVariable: true, Spelling: FishVariable}
		// The pass over the words would not see through the \xHH that fish writes for punctuation.
		if value := unescapeHex(escaped); isSecret(name, value) || wordsHoldSecret(value) {
			d.addSecret(f)
		} else {
			d.addHarmless(f)
		}
	}
}

func wordsHoldSecret(text string) bool {
	d := Document{Text: text, Format: syntax.Code, file: factsOf("", text, false)}
	found := d.readWords()
	d.haulNet()
	return len(found)+len(d.Findings) > 0
}
