package detect

import "hash/fnv"

// maxDepth bounds the nesting that readers follow. Deeper text is left to the pass over the words.
const maxDepth = 64

// A Scope is a section, an object or an item of a list. nil is the top level.
type Scope struct {
	Parent *Scope
	Name   string
	// Label tells a list's items apart, which have no names. It is a sum over the members that say which item it is.
	Label uint64

	depth  int
	isItem bool
	about  string // the value of its `name` member
}

func (s *Scope) child(name string) *Scope {
	return &Scope{Parent: s, Name: name, depth: s.level() + 1}
}

func (s *Scope) newItem() *Scope {
	item := s.child("")
	item.isItem = true
	return item
}

func (s *Scope) level() int {
	if s == nil {
		return 0
	}
	return s.depth
}

// inList does not count the outermost scope, since a JSON document itself reads as an item.
func (s *Scope) inList() bool {
	for ; s != nil && s.Parent != nil; s = s.Parent {
		if s.isItem {
			return true
		}
	}
	return false
}

// note takes in what a member says about its scope.
func (s *Scope) note(name, value string) {
	if s == nil {
		return
	}
	if s.isItem && namesIdentity(name) {
		hash := fnv.New64a()
		_, _ = hash.Write([]byte(name + "\x00" + value)) // a hash never fails
		s.Label += hash.Sum64()
	}
	if name == "name" || name == "key" {
		s.about = value
	}
}

// holdsSecret reports whether a member is secret by its own name, or by its scope's.
func (s *Scope) holdsSecret(name, value string) bool {
	switch {
	case isSecret(name, value):
		return true
	case s == nil:
		return false
	case name == "value" && isSecret(s.about, value): // {name: API_TOKEN, value: …}
		return true
	}
	return namesGroupOfSecrets(s.Name) && isToken(value, possibly) && !namesIdentity(name)
}
