package detect

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"example.com/quarters/core/text/syntax"
)

// A Document is a file with what was found in it.
type Document struct {
	Text   string
	Format syntax.Format
	Layout syntax.Layout // of a format that has commands
	// Findings are in order, and do not overlap. They include the lookalikes.
	Findings []Finding

	file fileFacts
	// netted is all that the safety net caught, also where another rule had found it.
	netted []Finding
	// fields are the values that are not secret by their names. See fieldAround.
	fields      []Field
	keepsFields bool
}

// Scan finds the secrets in a file. name is its slash path below the home, and picks the format.
func Scan(name string, data []byte) *Document {
	text := string(data)
	_, known := sniff(name, text)
	d := scan(name, text, !known && !namesStartupScript(name))
	// A file in an unknown format is better hidden than masked, and is hidden if the search finds a secret and this does not.
	if !d.file.foreign || len(d.Secrets()) > 0 {
		d.haulNet()
	}
	return d
}

// Secrets returns the findings without the lookalikes.
func (d *Document) Secrets() []Finding {
	return slices.DeleteFunc(slices.Clone(d.Findings), func(f Finding) bool { return f.Lookalike })
}

// scan takes the steps that the package's documentation lists, all but the last: haulNet.
// foreign says that no reader knows the file's format.
func scan(name, text string, foreign bool) *Document {
	d := &Document{Text: text, Format: syntax.FormatOf(name), file: factsOf(name, text, foreign)}
	if decoded, ok := fromUTF16(text); ok && len(Scan(name, []byte(decoded)).Secrets()) > 0 {
		// No shell reads UTF-16, but the secrets in it are as real.
		d.Findings = []Finding{{Field: Field{Span: between(0, len(text)), Spelling: WholeFile}}}
		return d
	}
	d.readFormat()
	d.place(d.readWords())
	if d.file.amongSettings && d.hasSettingsFormat() {
		d.place(d.randomWords())
	}
	d.place(d.repeatsOf(d.Findings))
	return d
}

func (d *Document) readFormat() {
	switch d.Format {
	case syntax.Shell, syntax.Fish, syntax.Csh, syntax.Tmux:
		d.Layout = syntax.Walk(d.Text, d.Format, d.readCommand)
	case syntax.Dotenv, syntax.Git, syntax.INI, syntax.Npmrc, syntax.TOML:
		d.readSections()
	case syntax.FishVariables:
		d.readFishVariables()
	case syntax.YAML:
		d.readYAML()
	case syntax.JSON:
		d.readJSON()
	case syntax.Vim, syntax.Code:
		// These have no reader. The pass over the words finds their strings.
	}
}

func (d *Document) hasSettingsFormat() bool {
	return slices.Contains([]syntax.Format{syntax.JSON, syntax.YAML, syntax.TOML, syntax.INI, syntax.Git}, d.Format)
}

func (d *Document) isScript() bool { return d.Format.HasCommands() && !d.file.foreign }
func (d *Document) isCode() bool   { return d.Format == syntax.Vim || d.Format == syntax.Code }

// add takes a field from a reader, as a finding if its name and value make it one.
func (d *Document) add(f Field) {
	value := f.Value.In(d.Text)
	f.Name = meaningOf(f.Name, value)
	f.Scope.note(f.Name, value)
	secret := f.Scope.holdsSecret(f.Name, value) || (d.file.namesSecrets && mayBeLogin(f.Name, value))
	isGitCommand := d.Format == syntax.Git && strings.HasPrefix(value, "!") && strings.Contains(value, " ")
	if secret && !isReference(value) && !isGitCommand {
		d.addSecret(f)
	} else if value != "" {
		d.addHarmless(f)
	}
}

func (d *Document) addSecret(f Field) {
	d.Findings = append(d.Findings, Finding{Field: f, Lookalike: isLookalike(f.Name, f.Value.In(d.Text))})
}

func (d *Document) addHarmless(f Field) {
	if d.keepsFields {
		d.fields = append(d.fields, f)
	}
}

// fieldAround returns the harmless field that holds a part of the text. Most files have no secret to ask about,
// and a large one has millions of fields. So they are kept only from a second reading, at the first question.
func (d *Document) fieldAround(part span) (Field, bool) {
	if !d.keepsFields {
		again := Document{Text: d.Text, Format: d.Format, file: d.file, keepsFields: true}
		again.readFormat()
		d.fields, d.keepsFields = again.fields, true
		slices.SortFunc(d.fields, func(a, b Field) int { return cmp.Compare(a.Start, b.Start) })
	}
	i := sort.Search(len(d.fields), func(i int) bool { return d.fields[i].End > part.Start })
	if i == len(d.fields) || part.Start < d.fields[i].Start || part.End > d.fields[i].End {
		return Field{}, false
	}
	return d.fields[i], true
}

// findingsIn returns the findings that overlap a part of the text.
func (d *Document) findingsIn(part span) []Finding {
	first := sort.Search(len(d.Findings), func(i int) bool { return d.Findings[i].End > part.Start })
	end := sort.Search(len(d.Findings), func(i int) bool { return d.Findings[i].Start >= part.End })
	return d.Findings[first:max(first, end)]
}

func (d *Document) overlaps(part span) bool { return len(d.findingsIn(part)) > 0 }

// place adds secrets that were found without regard to the format. Of two that overlap, the first grows to cover both.
func (d *Document) place(found []Finding) {
	for _, f := range found {
		d.Findings = append(d.Findings, d.fit(f))
	}
	slices.SortStableFunc(d.Findings, func(a, b Finding) int { return cmp.Compare(a.Start, b.Start) })
	kept := d.Findings[:0]
	for _, f := range d.Findings {
		if len(kept) == 0 || f.Start >= kept[len(kept)-1].End {
			kept = append(kept, f)
			continue
		}
		last := &kept[len(kept)-1]
		last.End = max(last.End, f.End)
		last.Lookalike = last.Lookalike && f.Lookalike
	}
	d.Findings = kept
}

// fit gives such a secret the name and the spelling that its place calls for.
func (d *Document) fit(f Finding) Finding {
	f.Tied = true
	outer, inField := d.fieldAround(f.Span)
	if !inField {
		if d.Format.HasCommands() {
			d.fitCommand(&f.Field)
		}
		return f
	}
	f.innerName = f.Name
	// A variable is masked whole, so that --inherit can replace it.
	if outer.IsVariable || f.Span == outer.Value {
		outer.Value = f.Span
		f.Field = outer
		return f
	}
	f.Name, f.Scope, f.Quote, f.IsVariable = outer.Name, outer.Scope, outer.Quote, false
	f.Within = outer.Value
	return f
}
