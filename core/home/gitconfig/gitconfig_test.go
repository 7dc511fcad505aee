package gitconfig

import (
	"os/exec"
	"strings"
	"testing"

	"example.com/quarters/platform/proc/proctest"
)

var samples = map[string]string{
	"[User]\n\tName = A  B  # comment\n":                  "user.name=A  B",
	"\ufeff[a]\r\nk = v\r\nbare\r\n":                      "a.k=v a.bare",
	"[a \"Sub \\\" ]\"] k = \" x;\" y\\\n z ; c\n[b]k=":   `a.Sub " ].k= x; y z b.k=`,
	"[a.B]\nk = t\\tn\\n\\\\\n# [c]\n; d = e\n  j=last":   "a.b.k=t\tn\n\\ a.b.j=last",
	"[a][b] k = 1\n[includeIf \"gitdir:~/[x]/\"]\npath=p": "b.k=1 includeif.gitdir:~/[x]/.path=p",
}

func listed(data []byte) string {
	var all []string
	for s := range Settings(data) {
		all = append(all, s.Name())
		if !s.Bare {
			all[len(all)-1] += "=" + s.Value
		}
	}
	return strings.Join(all, " ")
}

func TestSettings(t *testing.T) {
	for text, want := range samples {
		if got := listed([]byte(text)); got != want {
			t.Errorf("%q reads as %q, want %q", text, got, want)
		}
	}
}

func TestGitReadsTheSamplesAlike(t *testing.T) {
	proctest.Need(t, "git")
	for text, want := range samples {
		git := exec.Command("git", "config", "--file", "-", "--list", "-z")
		git.Stdin, git.Dir = strings.NewReader(text), t.TempDir()
		out, err := git.Output()
		var all []string
		for entry := range strings.SplitSeq(strings.TrimSuffix(string(out), "\x00"), "\x00") {
			all = append(all, strings.Replace(entry, "\n", "=", 1))
		}
		if got := strings.Join(all, " "); err != nil || got != want {
			t.Errorf("git reads %q as %q (%v), want %q", text, got, err, want)
		}
	}
}

func TestTwinsNameTheRealDirectories(t *testing.T) {
	const text = "[user]\nemail = me\n[includeIf \"gitdir:~/work/\"]\npath = a\npath = b\n[includeIf \"gitdir/i:./x/\"]\npath = c\n[includeIf \"onbranch:~/y\"]\npath = d"
	const want = `user.email=me includeif.gitdir:/h\[1]/work/.path=a includeif.gitdir:/h\[1]/work/.path=b includeif.gitdir:~/work/.path=a ` +
		`includeif.gitdir:~/work/.path=b includeif.gitdir/i:/d/x/.path=c includeif.gitdir/i:./x/.path=c includeif.onbranch:~/y.path=d`
	if got := listed(AddTwins([]byte(text), "/h[1]", "/d")); got != want {
		t.Errorf("got %s", got)
	}
}

func FuzzSettingsAndTwinsRoundTrip(f *testing.F) {
	for text := range samples {
		f.Add(text)
	}
	f.Add("\ufeff[includeIf \"gitdir:~/\"]path=a")
	f.Fuzz(func(t *testing.T, text string) {
		for s := range Settings([]byte(text)) {
			if again := listed([]byte(s.String())); s.Section != "" && again != strings.TrimSuffix(s.Name()+"="+s.Value, map[bool]string{true: "="}[s.Bare]) {
				t.Errorf("%+v is written as %q, which reads as %q", s, s, again)
			}
		}
		if back := DropTwins(AddTwins([]byte(text), "/h", "/d")); string(back) != text && !strings.Contains(text, twinMark) {
			t.Errorf("%q came back as %q", text, back)
		}
	})
}
