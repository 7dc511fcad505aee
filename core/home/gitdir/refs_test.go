package gitdir_test

import (
	"strings"
	"testing"

	"example.com/quarters/core/home/gitdir"
)

// withIDs spells out each of 1, 2, 3 and 4 as the id of an object.
func withIDs(text string) []byte {
	for _, digit := range []string{"1", "2", "3", "4"} {
		text = strings.ReplaceAll(text, digit, strings.Repeat(digit, 40))
	}
	return []byte(text)
}

func TestPackedRefsKeepTheirLinesAndTheirOrder(t *testing.T) {
	const header = "# pack-refs with: peeled sorted \n"
	packed := gitdir.ParsePackedRefs(withIDs(header + "1 refs/heads/main\r\n2 refs/tags/v\n^3"))
	packed.Entries["refs/heads/a"] = string(withIDs("4 refs/heads/a\n"))
	want := withIDs(header + "4 refs/heads/a\n1 refs/heads/main\n2 refs/tags/v\n^3\n")
	if got := packed.Text(); string(got) != string(want) || packed.Damaged || packed.ID("refs/tags/v") != string(withIDs("2")) {
		t.Errorf("got %+v", packed)
	}
	if !gitdir.ParsePackedRefs([]byte("junk\n")).Damaged {
		t.Error("junk is taken for refs")
	}
}

func TestLostReflogEntriesComeBackInTheirPlaces(t *testing.T) {
	earlier := gitdir.ParseReflog(withIDs("4 1 lost\n1 2 kept\n2 3 dropped later\nno entry\n"))
	now := gitdir.ParseReflog(withIDs("4 2 kept\n2 4 new\n"))
	if lost := earlier.Without(now); len(lost) != 2 {
		t.Errorf("an entry whose old value was rewritten counts as lost: %v", lost)
	}
	if got := now.Regain(earlier[:1], earlier).Chained().Text(); string(got) != string(withIDs("4 1 lost\n1 2 kept\n2 4 new\n")) {
		t.Errorf("got %s", got)
	}
}

func TestTheCommandsOfARebase(t *testing.T) {
	got := gitdir.RebaseCommands([]byte("pick abc exec a\r\n# exec no\n\tx  one two\r\nexec three"))
	if strings.Join(got, ",") != "one two,three" {
		t.Errorf("got %q", got)
	}
}
