package detect

import (
	"slices"

	"example.com/quarters/core/text/syntax"
)

// Search says whether a file holds a secret. name is its slash path.
func Search(name string, data []byte, proof Proof) Verdict {
	text := string(data)
	if decoded, ok := fromUTF16(text); ok {
		return Verdict{Reason: Search(name, []byte(decoded), proof).Reason}
	}
	switch {
	case isKeyStore(name, data, proof):
		return Verdict{Reason: KeyStore}
	case IsBinary(data[:min(len(data), largestLogin)]): // a crash can leave zeros at the end of a text
		return Verdict{}
	}
	found := search(name, text, proof)
	var verdict Verdict
	for _, c := range found.clues {
		verdict.Reason = max(verdict.Reason, c.reason)
	}
	if verdict.Reason != Nothing && found.maskable && !IsBinary(data) {
		verdict.Maskable, verdict.Suffix = true, found.suffix
	}
	return verdict
}

// Values lists the parts of a file that a layer would keep from a run, in order. They may overlap.
func Values(name string, data []byte) (values []syntax.Span) {
	proof := Plausible
	if syntax.FormatOf(name) == syntax.Code && !NamesSettings(name) {
		proof = Evident
	}
	found := search(name, string(data), proof)
	for _, c := range found.clues {
		values = append(values, c.span)
	}
	// One secret that passes the proof gets the file masked, and then every finding goes.
	if len(values) > 0 && proof == Plausible && !found.file.foreign {
		for _, f := range found.Secrets() {
			values = append(values, f.Value)
		}
	}
	return inOrder(values)
}

// inOrder sorts parts of a text by their starts, the longer first.
func inOrder(parts []span) []span {
	slices.SortFunc(parts, func(a, b span) int {
		if a.Start == b.Start {
			return b.End - a.End
		}
		return a.Start - b.Start
	})
	return slices.Compact(parts)
}

// A clue is a value that passed the proof.
type clue struct {
	span
	reason Reason
}

// searched is a document with its clues.
type searched struct {
	judge
	suffix   string // that gave it its format
	clues    []clue
	maskable bool // a reader knows its format, and each clue is among its findings
}

func search(name, text string, proof Proof) searched {
	if key := puttyKey(text); len(key) > 0 {
		return searched{judge: judge{Document: &Document{}}, clues: key}
	}
	suffix, known := sniff(name, text)
	s := searched{judge: scan(name+suffix, text, !known).judge(proof), suffix: suffix, maskable: known}
	s.addClues(s.Findings)
	if isXML(text) {
		s.addClues(readXML(text))
	}
	s.addUnmaskable(s.unnamed())
	if lone, ok := s.loneToken(name); ok {
		s.addUnmaskable([]clue{lone})
	}
	if len(s.clues) == 0 && proof == Plausible && s.file.namesSecrets {
		s.addUnmaskable(s.cluesInFileOfLogins(name))
	}
	s.addNetted()
	return s
}

func (s *searched) addClues(findings []Finding) {
	for _, f := range findings {
		if reason := s.weigh(f); reason != Nothing {
			s.clues = append(s.clues, clue{f.Value, reason})
		}
	}
}

func (s *searched) addUnmaskable(clues []clue) {
	s.clues = append(s.clues, clues...)
	s.maskable = s.maskable && len(clues) == 0
}

// addNetted comes last, so that a file which has to be hidden for another reason stays so.
func (s *searched) addNetted() {
	s.haulNet()
	s.addClues(s.netted)
	// These readers know every form of their formats. If one has missed a name, the format was a wrong guess.
	if (s.Format == syntax.INI || s.Format == syntax.Dotenv) && slices.ContainsFunc(s.netted, s.hasMissedName) {
		s.maskable = false
	}
}

// hasMissedName reports whether only the safety net saw that a secret has a name.
func (s *searched) hasMissedName(caught Finding) bool {
	sawName := func(f Finding) bool { return f.rule == byName && !f.FromNet }
	return caught.rule == byName && !slices.ContainsFunc(s.findingsIn(caught.Span), sawName)
}

// cluesInFileOfLogins is the last resort for a file whose name promises secrets.
func (s *searched) cluesInFileOfLogins(name string) []clue {
	found := randomWordsOfLogins(s.Text)
	if s.file.foreign {
		found = append(found, linesOfLogins(name, s.Text)...)
	}
	return found
}
