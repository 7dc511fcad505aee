package push

import (
	"fmt"
	"io"
	"os"
	"testing"

	"example.com/quarters/core/home/hostgit"
	"example.com/quarters/core/space/spacetest"
)

// The ways in which a server answers when asked for its default branch, which is at commit two.
var (
	refs    = fmt.Sprintf("%s\tHEAD\n%s\trefs/heads/main\n%[1]s\trefs/heads/master\n%[1]s\trefs/remotes/origin/HEAD\n", two, one)
	named   = func(...string) (string, error) { return "ref: refs/heads/trunk\tHEAD\n" + refs, nil }
	unnamed = func(...string) (string, error) { return refs, nil }
	silent  = func(...string) (string, error) { return "", io.EOF }
)

func TestWhatEachLendMayPush(t *testing.T) {
	const allowed = Protected("")
	ownTips := map[string]string{"refs/heads/mine": one, "refs/heads/trunk": one}
	for _, c := range []struct {
		kind       Kind
		ref, old   string
		server     func(...string) (string, error)
		plain, all Protected
	}{
		{Create, "refs/heads/topic", zero, silent, allowed, allowed},
		{Create, "refs/heads/trunk", zero, named, allowed, allowed},
		{Create, "refs/tags/v1", zero, silent, allowed, allowed},
		{Create, "refs/meta/config", zero, named, OtherRef, allowed},

		{FastForward, "refs/heads/topic", one, named, allowed, allowed},
		{FastForward, "refs/heads/main", one, named, allowed, allowed},
		{FastForward, "refs/heads/trunk", one, named, DefaultBranch, allowed},
		{FastForward, "refs/heads/TRUNK", one, named, DefaultBranch, allowed},
		{FastForward, "refs/heads/master", one, named, DefaultBranch, allowed},
		{FastForward, "refs/heads/main", one, unnamed, DefaultBranch, allowed},
		{FastForward, "refs/heads/topic", two, unnamed, DefaultBranch, allowed},
		{FastForward, "refs/heads/topic", one, silent, PossibleDefault, allowed},
		{FastForward, "refs/notes/commits", one, named, OtherRef, allowed},

		{Force, "refs/heads/mine", one, named, allowed, allowed},
		{Force, "refs/heads/mine", two, named, SharedBranch, allowed},
		{Force, "refs/heads/mine", one, silent, PossibleDefault, PossibleDefault},
		{Force, "refs/heads/MINE", one, named, OthersBranch, allowed},
		{Force, "refs/heads/main", one, named, OthersBranch, allowed},
		{Force, "refs/heads/trunk", one, named, DefaultBranch, DefaultBranch},
		{Force, "refs/heads/TRUNK", one, named, DefaultBranch, DefaultBranch},
		{Force, "refs/heads/master", one, named, DefaultBranch, DefaultBranch},
		{Force, "refs/heads/main", one, unnamed, DefaultBranch, DefaultBranch},
		{Force, "refs/tags/v1", one, named, Tag, Tag},
		{Force, "refs/Tags/v1", one, named, Tag, Tag},

		{Delete, "refs/heads/mine", one, named, allowed, allowed},
		{Delete, "refs/heads/mine", zero, named, SharedBranch, allowed},
		{Delete, "refs/heads/merged", two, named, OthersBranch, allowed},
		{Delete, "refs/heads/topic", one, unnamed, OthersBranch, allowed},
		{Delete, "refs/heads/trunk", zero, named, DefaultBranch, DefaultBranch},
		{Delete, "refs/remotes/origin/HEAD", one, named, DefaultBranch, DefaultBranch},
		{Delete, "refs/tags/v1", one, named, Tag, Tag},
	} {
		update := Update{Old: c.old, New: three, Ref: c.ref}
		if c.kind == Delete {
			update.New = zero
		}
		for all, want := range map[bool]Protected{false: c.plain, true: c.all} {
			pushes, sent := Judge{
				Remote: "origin", All: all, List: c.server,
				OnlyAdds: func(u Update) bool { return c.kind == FastForward || u.isOfTag() }, // a tag may not even move forward
				OwnTip:   func(ref string) string { return ownTips[ref] },
			}.Decide(Request{Updates: []Update{update}})

			var refusal, wantRefusal Refusal
			if pushes[0].Refusal != nil {
				refusal = *pushes[0].Refusal
			}
			if want != allowed {
				wantRefusal = Refusal{Kind: c.kind, Protected: want, NeedsAll: c.all == allowed}
			}
			if pushes[0].Kind != c.kind || refusal != wantRefusal || sent != (want == allowed) {
				t.Errorf("%s of %s from %.1s, with all %t: got a %s and %q, want %q", c.kind, c.ref, c.old, all, pushes[0].Kind, refusal, wantRefusal)
			}
		}
	}
}

func TestABranchIsTheSpacesOwnUntilSomeoneElsePushes(t *testing.T) {
	const ref = "refs/heads/caf\xe9"
	dir, origin := t.TempDir(), hostgit.Address{Scheme: "https", Host: "example.com", Path: "/a"}
	own := OwnBranchesOf(dir, origin)
	for i, step := range []struct {
		kind     Kind
		old, new string
		outcome  Outcome
		want     string
	}{
		{FastForward, one, two, Made, ""},
		{Force, two, one, Made, ""},
		{Create, zero, one, Declined, ""},
		{Create, zero, one, Unanswered, ""},
		{Create, zero, one, Made, one},
		{Force, one, two, Made, two},
		{Delete, two, zero, Declined, two},
		{FastForward, one, three, Made, two}, // on top of someone else's push
		{Delete, three, zero, Made, ""},
		{Create, zero, three, Made, three},
	} {
		spacetest.Must(t, own.Note([]Push{{Update: Update{step.old, step.new, ref}, Kind: step.kind, Outcome: step.outcome}}))
		if got := OwnBranchesOf(dir, origin).Tip(ref); got != step.want {
			t.Fatalf("after step %d the tip is %q, want %q", i, got, step.want)
		}
	}
	for path, want := range map[string]string{"/a/": three, "/b": ""} {
		origin.Path = path
		if got := OwnBranchesOf(dir, origin).Tip(ref); got != want {
			t.Errorf("on %s the tip is %q, want %q", origin, got, want)
		}
	}
	spacetest.Must(t, os.WriteFile(own.path(ref), []byte(`{"version":2,"commit":"`+three+`"}`), 0o600))
	if got := own.Tip(ref); got != "" {
		t.Errorf("a record that cannot be read gives %q", got)
	}
}
