package secret

import (
	"bytes"
	"strings"

	"example.com/quarters/core/home/secret/detect"
	"example.com/quarters/core/text/syntax"
)

// Restore puts the values of original, the real file as it is now, back in edited, a masked text that a
// program changed. A placeholder that is altered, repeated, or no longer under its name and in its
// surroundings gives a *StrayError, as does one whose value original has lost.
func (m Masker) Restore(name string, edited, original []byte) ([]byte, error) {
	if !bytes.Contains(edited, []byte(m.prefix())) {
		return edited, nil
	}
	source := detect.Scan(name, original)
	placeholders := m.placeholders(name, source)
	if masked, _ := replaceSecrets(source, placeholders); bytes.Equal(edited, masked) {
		return original, nil
	}
	return m.restore(name, string(edited), source, placeholders)
}

// A refill is one value that was put back.
type refill struct {
	place   syntax.Span // in the restored text
	finding int         // its index in the original
	mark    int         // the offset of its mark in the edited text
}

func (m Masker) restore(name, edited string, source *detect.Document, placeholders []placeholder) ([]byte, error) {
	restored, refills, stray := m.refill(edited, source, placeholders)
	if stray >= 0 {
		return nil, m.strayAt(name, edited, stray, 0)
	}
	was, now := survey(source), survey(detect.Scan(name, restored))
	before, after := was.countValues(), now.countValues()
	// Values in equal settings differ only by their order, so that must hold too.
	lastIn := map[setting]int{}
	for _, r := range refills {
		place, value := was.settings[r.finding], r.place.In(now.Text)
		// If today's rules find a secret that those of the masking did not, the numbers
		// after it have shifted. Its value would then take the place of the next.
		isMixedUp := len(before[place]) > 1 && after[place][value] > before[place][value]
		if !isFoundAgain(r, was, now) || r.finding < lastIn[place] || isMixedUp {
			return nil, m.strayAt(name, edited, r.mark, 0)
		}
		lastIn[place] = r.finding
	}
	return restored, nil
}

// refill swaps each placeholder for its value. stray is the offset of the first mark that is unknown, altered or repeated, or -1.
func (m Masker) refill(edited string, source *detect.Document, placeholders []placeholder) (restored []byte, refills []refill, stray int) {
	unused := make(map[string]int, len(placeholders))
	for i, p := range placeholders {
		unused[p.mark] = i
	}
	for prefix, done := m.prefix(), 0; ; {
		skipped := strings.Index(edited[done:], prefix)
		if skipped < 0 {
			return append(restored, edited[done:]...), refills, -1
		}
		start := done + skipped
		end := min(start+markLength, len(edited))
		i, known := unused[edited[start:end]]
		if !known || !strings.HasSuffix(edited[done:start], placeholders[i].before) || !strings.HasPrefix(edited[end:], placeholders[i].after) {
			return nil, nil, start
		}
		delete(unused, edited[start:end])
		restored = append(restored, edited[done:start-len(placeholders[i].before)]...)
		value := source.Findings[i].In(source.Text)
		refills = append(refills, refill{place: syntax.Span{Start: len(restored), End: len(restored) + len(value)}, finding: i, mark: start})
		restored = append(restored, value...)
		done = end + len(placeholders[i].after)
	}
}

// countValues says how often each value stands in each setting.
func (s surveyed) countValues() map[setting]map[string]int {
	counts := map[setting]map[string]int{}
	for i, f := range s.Findings {
		if counts[s.settings[i]] == nil {
			counts[s.settings[i]] = map[string]int{}
		}
		counts[s.settings[i]][f.In(s.Text)]++
	}
	return counts
}

// isFoundAgain reports whether a value that was put back has its old setting and meaning, and will be masked again.
func isFoundAgain(r refill, was, now surveyed) bool {
	i, found := now.findingAt(r.place)
	if !found || now.settings[i] != was.settings[r.finding] {
		return false
	}
	old, current := was.Findings[r.finding], now.Findings[i]
	if current.Lookalike && !old.Lookalike {
		return false
	}
	oldForm, currentForm := formOf(was.Document, old), formOf(now.Document, current)
	if oldForm == currentForm && old.Quote == current.Quote {
		return true
	}
	// Programs that rewrite a whole file often add or drop quotes.
	isText := func(f form) bool { return f == plainText || f == yamlScalar }
	value := old.In(was.Text)
	return isText(oldForm) && isText(currentForm) && detect.NeedsNoQuotes(value) && !mayBeNumber(value)
}

func mayBeNumber(value string) bool {
	hasBase := strings.HasPrefix(value, "0x") || strings.HasPrefix(value, "0o") || strings.HasPrefix(value, "0b")
	return hasBase || strings.Trim(value, "0123456789+-._eE") == ""
}
