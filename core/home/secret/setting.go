package secret

import (
	"bytes"
	"crypto/sha256"
	"sort"
	"strings"

	"example.com/quarters/core/home/secret/detect"
	"example.com/quarters/core/text/syntax"
)

// A setting stands for everything around a secret that decides who gets it.
type setting struct {
	name  identity
	items uint64            // which items of which lists it is in
	text  [sha256.Size]byte // the command, URL or line that it is tied to
}

// A surveyed document knows the setting of each of its findings.
type surveyed struct {
	*detect.Document
	settings []setting
}

func survey(doc *detect.Document) surveyed {
	s := surveyed{doc, make([]setting, len(doc.Findings))}
	names := identities{}
	// One line can have many secrets, and is read only for the first.
	var tie syntax.Span
	var digest [sha256.Size]byte
	for i, f := range doc.Findings {
		s.settings[i].name = names.of(f.Scope, f.Name)
		for scope := f.Scope; scope != nil; scope = scope.Parent {
			s.settings[i].items = s.settings[i].items*31 + scope.Label
		}
		if !f.Tied {
			continue
		}
		if next := s.tieOf(f, tie); next != tie {
			tie, digest = next, sha256.Sum256(withoutURLPath(s.withoutSecrets(next)))
		}
		s.settings[i].text = digest
	}
	return s
}

// tieOf returns the text that must stay as it is around a secret: the value that it is part of, its statement, or its line.
// last is the answer for the secret before.
func (s surveyed) tieOf(f detect.Finding, last syntax.Span) syntax.Span {
	if f.Within != (syntax.Span{}) {
		return f.Within
	}
	if statement, ok := s.Layout.StatementAt(f.Start); ok {
		return statement
	}
	if f.End <= last.End {
		return last
	}
	// The line may be indented or commented out.
	before := s.Text[strings.LastIndexAny(s.Text[:f.Start], "\r\n")+1 : f.Start]
	return syntax.Span{Start: f.Start - len(strings.TrimLeft(before, " \t#;\"-/\ufeff")), End: syntax.LineEnd(s.Text, f.End)}
}

// firstFrom returns the index of the first finding that starts at an offset or later.
func (s surveyed) firstFrom(offset int) int {
	return sort.Search(len(s.Findings), func(i int) bool { return s.Findings[i].Start >= offset })
}

// findingAt returns the index of the finding that has exactly this place.
func (s surveyed) findingAt(place syntax.Span) (int, bool) {
	i := s.firstFrom(place.Start)
	return i, i < len(s.Findings) && s.Findings[i].Span == place
}

// withoutSecrets returns a part of the text with a NUL for each secret.
func (s surveyed) withoutSecrets(part syntax.Span) (text []byte) {
	for _, f := range s.Findings[s.firstFrom(part.Start):s.firstFrom(part.End)] {
		if !f.Lookalike {
			text = append(append(text, s.Text[part.Start:f.Start]...), 0)
			part.Start = min(f.End, part.End)
		}
	}
	return bytes.TrimSpace(append(text, part.In(s.Text)...))
}

// withoutURLPath cuts a lone URL after its host, if its only secret is in the login: the path does not decide who gets that.
func withoutURLPath(text []byte) []byte {
	login, rest, hasLogin := bytes.Cut(text, []byte("\x00@"))
	afterScheme := bytes.TrimLeft(login, "abcdefghijklmnopqrstuvwxyz+")
	isLoneURL := bytes.HasPrefix(afterScheme, []byte("://")) && !bytes.ContainsAny(text, " \t\r\n")
	if !hasLogin || !isLoneURL || bytes.IndexByte(rest, 0) >= 0 {
		return text
	}
	host, _, _ := bytes.Cut(rest, []byte("/"))
	return text[:len(text)-len(rest)+len(host)]
}
