package push

import "strings"

const (
	branchPrefix = "refs/heads/"
	tagPrefix    = "refs/tags/"
)

// Update is the change of one ref, as git asks for it. The server makes it only if the ref is at Old.
type Update struct{ Old, New, Ref string }

// Name is the ref as people call it.
func (u Update) Name() string {
	if tag, ok := strings.CutPrefix(u.Ref, tagPrefix); ok {
		return "the tag " + tag
	}
	return strings.TrimPrefix(u.Ref, branchPrefix)
}

func (u Update) isOfBranch() bool { return strings.HasPrefix(u.Ref, branchPrefix) }

// A server's disk may not tell the cases apart.
func (u Update) isOfTag() bool { return strings.HasPrefix(strings.ToLower(u.Ref), tagPrefix) }

// Push is an update with all that is known of it.
type Push struct {
	Remote string
	Update
	Kind    Kind
	Outcome Outcome
	Refusal *Refusal // nil unless this update is why its request was not sent
}

// Kind is what an update does to its ref.
type Kind string

// The kinds. An update counts as forced unless it is proved to be a fast-forward.
const (
	Create      Kind = "create"
	FastForward Kind = "fast-forward"
	Force       Kind = "force"
	Delete      Kind = "delete"
)

// DropsCommits reports whether the ref may lose some of its history.
func (k Kind) DropsCommits() bool { return k == Force || k == Delete }

// Verb goes before a ref's name in a sentence.
func (k Kind) Verb() string {
	switch k {
	case FastForward:
		return "push to"
	case Force:
		return "rewrite"
	default:
		return string(k)
	}
}

// Outcome is what became of a push.
type Outcome string

// The outcomes.
const (
	NotSent    Outcome = "not-sent"
	Unanswered Outcome = "unanswered" // the server may have made it or not
	Declined   Outcome = "declined"   // by the server
	Made       Outcome = "made"
)
