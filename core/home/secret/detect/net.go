package detect

import (
	"slices"
	"strings"
)

// castNet notes what the safety net catches at a word.
func (r *wordReader) castNet(word span) {
	if f, ok := r.assignment(word); ok {
		r.netted = append(r.netted, f)
	}
	if r.Text[word.Start] == '-' {
		if password, ok := r.passwordArgument(word); ok {
			r.netted = append(r.netted, byLogin.found(password))
		}
	}
	if isOneOf(at(r.Text, word.End), `/\:`) {
		r.netted = append(r.netted, r.webhookKeys(word)...)
	}
}

// haulNet adds what the safety net caught, if it convinces the judge, and as far as it is not found already.
func (d *Document) haulNet() {
	j := d.judge(Plausible)
	d.netted = slices.DeleteFunc(d.netted, func(f Finding) bool { return j.weigh(f) == Nothing || d.wasRead(f) })
	if len(d.netted) == 0 {
		return
	}
	// A file with a secret that has no name is hidden, unless it is of those that are always
	// masked and has another secret. The net's catch must not be what brings the first into sight.
	var unnamed []Finding
	for _, c := range j.unnamed() {
		unnamed = append(unnamed, byLooks.found(c.span))
	}
	d.placeUncovered(d.netted)
	d.placeUncovered(unnamed)
	d.placeUncovered(d.repeatsOf(d.netted))
}

// wasRead reports whether the format's reader took the same value under the same name.
// Its judgement then stands, since it knows more: all of the name, and the section or list.
func (d *Document) wasRead(f Finding) bool {
	if f.rule != byName {
		return false
	}
	same := func(read Field) bool { return read.Value == f.Value && strings.HasSuffix(read.Name, f.Name) }
	for _, earlier := range d.findingsIn(f.Span) {
		if earlier.rule == byName && same(earlier.Field) {
			return true
		}
	}
	field, ok := d.fieldAround(f.Span)
	// A shell's variable with a secret's name may be harmless only for a $ in its value, which is plain text in other formats.
	return ok && same(field) && field.Spelling != ShellText
}

// placeUncovered adds the parts of each secret that no finding covers, and so leaves the findings as they are.
func (d *Document) placeUncovered(secrets []Finding) {
	var parts []Finding
	for _, f := range secrets {
		addPart := func(start, end int) {
			// What is left beside another finding may be only the punctuation that joins them.
			if start < end && (end-start == length(f.Span) || hasAny(d.Text[start:end], isAlnum)) {
				part := f
				part.Span, part.Value, part.FromNet = between(start, end), between(start, end), true
				parts = append(parts, part)
			}
		}
		start := f.Start
		covering := d.findingsIn(f.Span)
		for i := range covering {
			covering[i].Lookalike = false
			addPart(start, covering[i].Start)
			start = covering[i].End
		}
		addPart(start, f.End)
	}
	d.place(parts)
}
