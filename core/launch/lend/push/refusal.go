package push

import (
	"fmt"

	"example.com/quarters/core/base/settings"
)

// Protected is a kind of ref that a lend keeps from some updates.
type Protected string

// What is protected, in the words of a refusal.
const (
	DefaultBranch   Protected = "the default branch"
	PossibleDefault Protected = "a branch when the remote does not say which is its default"
	OthersBranch    Protected = "a branch that this space did not create"
	SharedBranch    Protected = "a branch that someone else has pushed to since this space created it"
	Tag             Protected = "a tag"
	OtherRef        Protected = "a ref that is neither a branch nor a tag"
)

// Refusal says why an update may not be sent.
type Refusal struct {
	Kind      Kind
	Protected Protected
	NeedsAll  bool // git:all would let it through
}

func (r Refusal) String() string {
	text := fmt.Sprintf("a lent push may not %s %s", r.Kind.Verb(), r.Protected)
	if r.NeedsAll {
		text += fmt.Sprintf(". For that, launch with: --lend %s", settings.LendGitAll)
	}
	return text
}
