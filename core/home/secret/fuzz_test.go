package secret

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/quarters/core/home/secret/detect"
)

var masker = NewMasker("0123456789abcdef")

// fileNames has a name for each format.
var fileNames = []string{
	".zshrc", "config.fish", ".cshrc", ".tmux.conf", "fish_variables", ".env", ".gitconfig",
	".pypirc", ".npmrc", "a.toml", "a.yaml", "a.json", ".vimrc", "init.lua",
}

// checkRoundTrip also takes the path that an edited file takes, which Restore
// skips for an unedited one.
func checkRoundTrip(t testing.TB, name string, data []byte) {
	t.Helper()
	masked, count := masker.Mask(name, data)
	if restored, err := masker.Restore(name, masked, data); err != nil || !bytes.Equal(restored, data) {
		t.Fatalf("%s: %q came back as %q, %v", name, data, restored, err)
	}
	if _, stripped := Strip(name, data); stripped != count || Holds(name, data) != (count > 0) {
		t.Fatalf("%s: Mask, Strip and Holds disagree on %q", name, data)
	}
	if shown := masker.Display(string(masked)); strings.Contains(shown, masker.prefix()) {
		t.Fatalf("%s: a mark shows in %q", name, shown)
	}
	if bytes.Contains(data, []byte(masker.prefix())) {
		return
	}
	source := detect.Scan(name, data)
	if restored, err := masker.restore(name, string(masked), source, masker.placeholders(name, source)); err != nil || !bytes.Equal(restored, data) {
		t.Fatalf("%s: %q, checked in full, came back as %q, %v", name, data, restored, err)
	}
}

func TestRoundTripOfRandomSyntax(t *testing.T) {
	pieces := append(strings.Split("TOKEN= token --password password: = : , \" ' ` \\ $ ${ $( ( ) { } [ ] # // /* - | <<E E set alias -u a:b https://me: @h s3cret9 \xff", " "),
		" ", "  ", "\n", "\n", "\r\n", githubToken, pemKey, masker.prefix())
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var data []byte
		for range random.IntN(25) {
			data = append(data, pieces[random.IntN(len(pieces))]...)
		}
		for _, name := range fileNames {
			checkRoundTrip(t, name, data)
			// Nothing excuses a token of a known shape that stands by itself.
			if masked, _ := masker.Mask(name, data); bytes.Contains(masked, []byte(" "+githubToken)) {
				t.Fatalf("%s: a token is left in %q", name, masked)
			}
		}
	}
}

func FuzzRoundTrip(f *testing.F) {
	for _, texts := range samples {
		f.Add([]byte(unmark.Replace(texts[0])))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, name := range fileNames {
			checkRoundTrip(t, name, data)
		}
	})
}

// FuzzRestore checks that no edit around a placeholder gets its value into a
// place where the next launch would show it.
func FuzzRestore(f *testing.F) {
	f.Add("# ", "\nmore")
	f.Add("x '", "'")
	f.Fuzz(func(t *testing.T, before, after string) {
		const value = "zq81-Value"
		original := []byte("token=\"" + value + "\"")
		for _, name := range fileNames {
			masked, count := masker.Mask(name, original)
			restored, err := masker.Restore(name, []byte(before+string(masked)+after), original)
			if count == 0 || err != nil || strings.Contains(before+after, "zq81") {
				continue
			}
			if again, _ := masker.Mask(name, restored); bytes.Contains(again, []byte(value)) {
				t.Fatalf("%s: %q is no longer masked", name, restored)
			}
		}
	})
}
