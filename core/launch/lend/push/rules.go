package push

import (
	"slices"
	"strings"
	"sync"
)

// Judge decides on the pushes to one remote. Its functions know what a request alone does not show.
type Judge struct {
	Remote string
	All    bool // git:all is lent
	// List asks the server about refs, as git ls-remote --symref does.
	List func(patterns ...string) (string, error)
	// OnlyAdds reports whether an update keeps all the history that the ref had.
	OnlyAdds func(Update) bool
	// OwnTip is where this space last left a branch that it created. It is empty for any other ref.
	OwnTip func(ref string) string
}

// Decide says what each update of a request would do. The request may be sent only if none is refused.
func (j Judge) Decide(req Request) (pushes []Push, allowed bool) {
	allowed = true
	askHead := sync.OnceValues(j.askHead) // costs a second connection
	for _, update := range req.Updates {
		p := Push{Remote: j.Remote, Update: update, Kind: j.kindOf(update), Outcome: NotSent}
		if protected := fromEveryLend(p, askHead); protected != "" {
			p.Refusal = &Refusal{Kind: p.Kind, Protected: protected}
		} else if protected := j.fromPlainLend(p, askHead); protected != "" {
			p.Refusal = &Refusal{Kind: p.Kind, Protected: protected, NeedsAll: true}
		}
		pushes = append(pushes, p)
		allowed = allowed && p.Refusal == nil
	}
	return pushes, allowed
}

func (j Judge) kindOf(update Update) Kind {
	switch {
	case isZero(update.New):
		return Delete
	case isZero(update.Old):
		return Create
	case !update.isOfTag() && j.OnlyAdds(update):
		return FastForward
	}
	return Force
}

// fromEveryLend returns what protects a ref even from git:all: tags and the default branch lose no commit.
func fromEveryLend(p Push, askHead func() (head, error)) Protected {
	switch {
	case !p.Kind.DropsCommits():
		return ""
	case p.isOfTag():
		return Tag
	}
	return asDefault(p.Update, askHead)
}

// fromPlainLend returns what else protects a ref, unless git:all is lent.
func (j Judge) fromPlainLend(p Push, askHead func() (head, error)) Protected {
	switch {
	case j.All:
		return ""
	case !p.isOfBranch() && !p.isOfTag():
		return OtherRef // some servers keep their access rules in refs
	case p.Kind == Create:
		return ""
	case p.Kind == FastForward:
		return asDefault(p.Update, askHead)
	}
	switch j.OwnTip(p.Ref) {
	case "":
		return OthersBranch
	case p.Old:
		return ""
	}
	return SharedBranch
}

func asDefault(update Update, askHead func() (head, error)) Protected {
	switch head, err := askHead(); {
	case err != nil:
		return PossibleDefault
	case head.mayBe(update):
		return DefaultBranch
	}
	return ""
}

// head is what a server says of its default branch.
type head struct {
	names   []string // the refs, in lower case, by which a push may reach it
	commit  string
	isNamed bool // an old server tells only the commit
}

// A server's disk may not tell the cases apart.
func (h head) mayBe(update Update) bool {
	return slices.Contains(h.names, strings.ToLower(update.Ref)) || (!h.isNamed && update.Old == h.commit)
}

// askHead allows for a rename, after which a server may keep the old name as a link.
// Most do not reveal that, so a usual name counts if it is at the same commit.
func (j Judge) askHead() (head, error) {
	listing, err := j.List("HEAD", "refs/heads/main", "refs/heads/master")
	var h head
	commits := map[string]string{}
	for line := range strings.Lines(listing) {
		value, ref, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		target, isLink := strings.CutPrefix(value, "ref: ")
		switch {
		case !isLink:
			commits[ref] = value
		case ref == "HEAD":
			h.names, h.isNamed = []string{strings.ToLower(target)}, true
		}
	}
	h.commit = commits["HEAD"]
	for ref, commit := range commits {
		if !h.isNamed || commit == h.commit {
			h.names = append(h.names, strings.ToLower(ref))
		}
	}
	return h, err
}
