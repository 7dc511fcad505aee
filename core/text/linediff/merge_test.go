package linediff

import (
	"bytes"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"example.com/quarters/platform/proc/proctest"
)

func TestMerge(t *testing.T) {
	for _, c := range []struct {
		why, base, ours, theirs, want string
		overlaps                      []Overlap
	}{
		{"apart", "abcd", "Xbcd", "abcdY", "XbcdY", nil},
		{"the same edit", "abcde", "aXcde", "aXcdY", "aXcdY", nil},
		{"everything deleted", "ab", "", "ab", "", nil},
		{"two insertions at one point", "ab", "ZaXb", "aYb", "", []Overlap{{3, []string{"X"}, []string{"Y"}}}},
		{"an insertion in a deleted block", "abcd", "ad", "abXcd", "", []Overlap{{2, nil, []string{"b", "X", "c"}}}},
		{"neighbours", "ab", "Xb", "aY", "", []Overlap{{1, []string{"X", "b"}, []string{"a", "Y"}}}},
	} {
		got, overlaps := Merge(text(c.base), text(c.ours), text(c.theirs))
		if !bytes.Equal(got, text(c.want)) || !reflect.DeepEqual(overlaps, c.overlaps) || (got == nil) != (overlaps != nil) {
			t.Errorf("%s: got %q, %v", c.why, got, overlaps)
		}
	}
}

func TestMergeAgreesWithGit(t *testing.T) {
	proctest.Need(t, "git")
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	for round := range 300 {
		lines := numbered("line", 3+random.IntN(30), 40)
		for i := 2; i < len(lines) && round%2 == 0; i += 4 {
			lines[i] = "\n"
		}
		base, ours, theirs := []byte(strings.Join(lines, "")), edited(random, lines, 1+random.IntN(3)), edited(random, lines, 1+random.IntN(3))
		for name, data := range map[string][]byte{"base": base, "ours": ours, "theirs": theirs} {
			if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		git := exec.CommandContext(t.Context(), "git", "merge-file", "-p", "ours", "base", "theirs")
		git.Dir, git.Env = dir, []string{"HOME=" + dir}
		want, err := git.Output()
		if got, overlaps := Merge(base, ours, theirs); (err != nil) != (overlaps != nil) || (err == nil && !bytes.Equal(got, want)) {
			t.Errorf("base %q\nours %q\ntheirs %q\ngot %q, %v\ngit %q", base, ours, theirs, got, overlaps, want)
		}
	}
}

func FuzzMerge(f *testing.F) {
	f.Add("abcabc", "abXabc", "abcabY")
	f.Fuzz(func(t *testing.T, a, b, c string) {
		base, ours, theirs := text(a), text(b), text(c)
		for _, other := range [][]byte{base, ours} {
			if got, _ := Merge(base, ours, other); got == nil || !bytes.Equal(got, ours) {
				t.Fatalf("one changed side gave %q", got)
			}
		}
		merged, overlaps := Merge(base, ours, theirs)
		if swapped, _ := Merge(base, theirs, ours); !bytes.Equal(merged, swapped) {
			t.Fatalf("%q, but %q with the sides swapped", merged, swapped)
		}
		for _, line := range []byte(b + c) {
			if overlaps == nil && strings.IndexByte(a, line) < 0 && bytes.IndexByte(merged, line) < 0 {
				t.Fatalf("%q lacks the new line %q", merged, line)
			}
		}
	})
}
