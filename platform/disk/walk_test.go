package disk

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"
)

func TestWalk(t *testing.T) {
	root := t.TempDir()
	err := errors.Join(os.MkdirAll(root+"/a/b/c", 0o700), os.Mkdir(root+"/d", 0o700),
		os.WriteFile(root+"/d/e", nil, 0o600), os.Symlink("a", root+"/link"))
	if err != nil {
		t.Fatal(err)
	}
	const whole = ". a d link a/b d/e a/b/c"
	for name, c := range map[string]struct {
		start   string
		most    int
		answers map[string]error
		want    string
		err     error
	}{
		"breadth first, through no link": {most: Unbounded, want: whole},
		"as many as the bound":           {most: 7, want: whole},
		"one over the bound":             {most: 6, want: ". a d link a/b d/e", err: ErrTooLarge},
		"a skipped directory":            {most: Unbounded, answers: map[string]error{"a": fs.SkipDir}, want: ". a d link d/e"},
		"the rest skipped":               {most: Unbounded, answers: map[string]error{"d": fs.SkipAll}, want: ". a d"},
		"a failed visit":                 {most: Unbounded, answers: map[string]error{"a": fs.ErrClosed}, want: ". a", err: fs.ErrClosed},
		"a link as the root":             {start: "/link", most: Unbounded, want: "."},
		"a missing root":                 {start: "/none", most: Unbounded, want: ".", err: fs.ErrNotExist},
	} {
		var seen []string
		err := Walk(root+c.start, c.most, func(rel string, _ fs.DirEntry, err error) error {
			seen = append(seen, rel)
			return errors.Join(err, c.answers[rel])
		})
		if got := strings.Join(seen, " "); got != c.want || !errors.Is(err, c.err) {
			t.Errorf("%s: saw %q and %v, want %q and %v", name, got, err, c.want, c.err)
		}
	}
}

func TestWalkVisitsAgainWhatItCannotList(t *testing.T) {
	root := t.TempDir()
	var failures []error
	err := Walk(root, Unbounded, func(_ string, _ fs.DirEntry, err error) error {
		failures = append(failures, err)
		if err == nil {
			return os.Remove(root)
		}
		return nil
	})
	if err != nil || len(failures) != 2 || !errors.Is(failures[1], fs.ErrNotExist) {
		t.Errorf("the visits got %v, and the walk ended with %v", failures, err)
	}
}
