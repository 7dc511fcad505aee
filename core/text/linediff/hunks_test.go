package linediff

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// text makes a line of each character.
func text(characters string) []byte {
	var out []byte
	for _, c := range []byte(characters) {
		out = append(out, c, '\n')
	}
	return out
}

// numbered makes count lines. They repeat after distinct ones.
func numbered(prefix string, count, distinct int) (lines []string) {
	for i := range count {
		lines = append(lines, fmt.Sprintf("%s %d\n", prefix, i%distinct))
	}
	return lines
}

// edited inserts, removes or replaces lines at random places.
func edited(random *rand.Rand, lines []string, edits int) []byte {
	lines = slices.Clone(lines)
	for range edits {
		i, fresh := random.IntN(len(lines)), fmt.Sprintf("new %d\n", random.IntN(3))
		lines[i] = []string{"", fresh, fresh + lines[i], lines[i] + lines[random.IntN(len(lines))]}[random.IntN(4)]
	}
	return []byte(strings.Join(lines, ""))
}

func TestHeaders(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{"abc", "abc", ""},
		{"", "ab", "@@ -0,0 +1,2 @@"},
		{"a", "", "@@ -1 +0,0 @@"},
		{"abcdefg", "abcdefgh", "@@ -5,3 +5,4 @@"},
		{"abcdefgh", "AbcdefgH", "@@ -1,8 +1,8 @@"},
		{"abcdefghi", "AbcdefghI", "@@ -1,4 +1,4 @@@@ -6,4 +6,4 @@"},
		{strings.Repeat("ab", 500) + "c" + strings.Repeat("de", 500), strings.Repeat("ab", 500) + "C" + strings.Repeat("de", 500), "@@ -998,7 +998,7 @@"},
	} {
		got := ""
		for _, h := range Compare(text(c.before), text(c.after)) {
			got += h.Header()
		}
		if got != c.want {
			t.Errorf("%q to %q: got %s, want %s", c.before, c.after, got, c.want)
		}
	}
}

func TestLinesKeepTheirEndings(t *testing.T) {
	want := []Line{{1, 1, "a\r", Same, false}, {2, 0, "b", Removed, true}, {0, 2, "b", Added, false}}
	if got := Compare([]byte("a\r\nb"), []byte("a\r\nb\n"))[0].Lines; !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestPickRefuses(t *testing.T) {
	hunks := Compare(text("abc"), text("aXc"))
	for old, number := range map[string]int{"abc": 2, "aYc": 1, "ab": 1, "": 0} {
		if got, err := Pick(text(old), hunks, []int{number}); err == nil {
			t.Errorf("hunk %d of %q gave %q", number, old, got)
		}
	}
}

// checkHunks applies every other hunk, and then what is left.
func checkHunks(t testing.TB, before, after []byte) {
	t.Helper()
	for _, step := range []int{1, 2} {
		current := before
		for _, step := range []int{step, 1} {
			hunks := Compare(current, after)
			var numbers []int
			for n := len(hunks); n > 0; n -= step {
				numbers = append(numbers, n)
			}
			var err error
			if current, err = Pick(current, hunks, numbers); err != nil || (step == 1 && !bytes.Equal(current, after)) {
				t.Fatalf("%.200q to %.200q gave %.200q, %v", before, after, current, err)
			}
		}
	}
}

func TestRandomEditsApply(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		lines := numbered("line", 1+random.IntN(600), 1+random.IntN(400))
		checkHunks(t, edited(random, lines, random.IntN(200)), bytes.TrimSuffix(edited(random, lines, random.IntN(9)), []byte("\n")))
	}
}

func TestManyEditsGiveASmallDiff(t *testing.T) {
	const edits = 2000
	for _, distinct := range []int{100_000, 1000, 7} {
		lines := numbered("line", 100_000, distinct)
		added, removed := Count(Compare([]byte(strings.Join(lines, "")), edited(rand.New(rand.NewPCG(1, 2)), lines, edits)))
		if added+removed > 2*edits {
			t.Errorf("%d distinct lines: +%d -%d for %d edits", distinct, added, removed, edits)
		}
	}
}

func TestIsText(t *testing.T) {
	if !IsText(nil) || !IsText([]byte("caf\xe9")) || IsText([]byte("a\x00")) || IsText(bytes.Repeat([]byte("a"), MaxBytes+1)) {
		t.Error("text is what has no NUL and is within MaxBytes")
	}
}

func TestChangedWords(t *testing.T) {
	long := strings.Repeat("a ", maxWordBytes)
	for _, c := range []struct {
		before, after string
		want          [2][]string
	}{
		{"same", "same", [2][]string{}},
		{"export EDITOR=vim # x", "export EDITOR=nvim # y", [2][]string{{"vim", "x"}, {"nvim", "y"}}},
		{"a café b", "a cafè b", [2][]string{{"café"}, {"cafè"}}},
		{"a b c d", "a x y d", [2][]string{{"b c"}, {"x y"}}},
		{"ab", "ab c", [2][]string{nil, {" c"}}},
		{long + "x" + long, long + "y" + long, [2][]string{{"xa"}, {"ya"}}},
		{"x " + long + "x", "y " + long + "y", [2][]string{{"x " + long + "x"}, {"y " + long + "y"}}},
	} {
		var got [2][]string
		inOld, inNew := ChangedWords(c.before, c.after)
		for side, spans := range [][]Span{inOld, inNew} {
			for _, s := range spans {
				got[side] = append(got[side], []string{c.before, c.after}[side][s.Start:s.End])
			}
		}
		if !reflect.DeepEqual(got, c.want) {
			t.Errorf("%.40q to %.40q: got %.40q", c.before, c.after, got)
		}
	}
}

func FuzzHunks(f *testing.F) {
	f.Add("abcabcabcabc", "abXabcabcbc")
	f.Fuzz(func(t *testing.T, before, after string) {
		checkHunks(t, []byte(before), []byte(after))
		checkHunks(t, text(before), text(after))
		if inOld, inNew := ChangedWords(before, after); (len(inOld)+len(inNew) == 0) != (before == after) {
			t.Errorf("changed words: %v, %v", inOld, inNew)
		}
	})
}

func BenchmarkCompare(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	join := func(lines []string) []byte { return []byte(strings.Join(lines, "")) }
	coins := func() []byte {
		data := bytes.Repeat([]byte("0\n"), MaxBytes/2)
		for i := 0; i < len(data); i += 2 {
			data[i] += byte(random.IntN(2))
		}
		return data
	}
	lines, large := numbered("line", 100_000, 100_000), numbered(strings.Repeat("x", 32), MaxBytes/40, MaxBytes)
	shuffled := slices.Clone(lines)
	random.Shuffle(len(lines), reflect.Swapper(shuffled))
	for name, pair := range map[string][2][]byte{
		"100k lines, 2000 edits":  {join(lines), edited(random, lines, 2000)},
		"100k lines, all new":     {join(lines), join(numbered("other", 100_000, 100_000))},
		"100k lines, shuffled":    {join(lines), join(shuffled)},
		"16 MiB, 2000 edits":      {join(large), edited(random, large, 2000)},
		"16 MiB, all new":         {join(large), bytes.ToUpper(join(large))},
		"16 MiB of two-byte rows": {coins(), coins()},
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Compare(pair[0], pair[1])
			}
		})
	}
}
