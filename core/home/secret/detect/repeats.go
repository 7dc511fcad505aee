package detect

import "slices"

const (
	// Shorter values, and short plain words such as "postgres", are too likely to mean something else where they occur again.
	shortestRepeat     = 6
	shortestWordRepeat = 9
	// longestRepeat bounds the work for each offset of the file.
	longestRepeat = 512
)

// valueSet holds values, so that any of them can be found in one pass over a text.
type valueSet struct {
	isSecret   map[string]bool  // false for a lookalike
	lengths    map[string][]int // of the values, by their first shortestRepeat bytes
	firstBytes [256]bool
}

func (s *valueSet) add(value string, isSecret bool) {
	s.isSecret[value] = s.isSecret[value] || isSecret
	s.firstBytes[value[0]] = true
	if head := value[:shortestRepeat]; !slices.Contains(s.lengths[head], len(value)) {
		s.lengths[head] = append(s.lengths[head], len(value))
	}
}

// longestAt returns the end of the longest value at an offset, or that offset if there is none.
func (s *valueSet) longestAt(text string, start int) (end int) {
	if !s.firstBytes[text[start]] {
		return start
	}
	end = start
	for _, n := range s.lengths[text[start:start+shortestRepeat]] {
		if _, known := s.isSecret[upTo(text[start:], n)]; known && start+n <= len(text) && standsOut(text, start, start+n) {
			end = max(end, start+n)
		}
	}
	return end
}

// repeatsOf finds the values of some findings wherever else they stand.
func (d *Document) repeatsOf(findings []Finding) (found []Finding) {
	text := d.Text
	values := valueSet{isSecret: map[string]bool{}, lengths: map[string][]int{}}
	for _, f := range findings {
		if value := f.Value.In(text); isDistinctive(value) {
			values.add(value, !f.Lookalike)
		}
	}
	if len(values.isSecret) == 0 {
		return nil
	}
	searchUpTo := func(start, limit int) int {
		for start < limit && start+shortestRepeat <= len(text) {
			end := values.longestAt(text, start)
			if end > start {
				repeat := byRepeat.found(between(start, end))
				repeat.Lookalike = !values.isSecret[text[start:end]]
				found = append(found, repeat)
			}
			start = max(end, start+1)
		}
		return start
	}
	done := 0
	for i, f := range d.Findings {
		done = max(searchUpTo(done, f.Start), f.End)
		if values.isSecret[f.Value.In(text)] {
			d.Findings[i].Lookalike = false // it is a secret elsewhere
		}
	}
	searchUpTo(done, len(text))
	return found
}

func isDistinctive(value string) bool {
	if hasOnly(value, isLetter) && len(value) < shortestWordRepeat {
		return false
	}
	return shortestRepeat <= len(value) && len(value) <= longestRepeat
}

// standsOut reports whether a match is no part of a longer word. A long one cannot be chance, so it counts anywhere.
func standsOut(text string, start, end int) bool {
	const beyondChance = 12
	return end-start >= beyondChance || (!isAlnum(at(text, start-1)) && !isAlnum(at(text, end)))
}
