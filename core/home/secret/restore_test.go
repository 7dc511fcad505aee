package secret

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"example.com/quarters/core/home/secret/detect"
)

// fillIn writes the placeholders of original in place of ①, ② and ③.
func fillIn(name, original, text string) string {
	for i, p := range masker.placeholders(name, detect.Scan(name, []byte(original))) {
		text = strings.ReplaceAll(text, string('①'+rune(i)), p.before+p.mark+p.after)
	}
	return text
}

func TestRestoreAccepts(t *testing.T) {
	for _, c := range []struct{ why, name, original, edited, want string }{
		{"lines around", ".zshrc", "TOKEN='s3cret'", "a\nexport TOKEN=① # mine\nb", "a\nexport TOKEN='s3cret' # mine\nb"},
		{"commented out", ".zshrc", "TOKEN=s3cret", "# TOKEN=①", "# TOKEN=s3cret"},
		{"commented in", ".zshrc", "# TOKEN=old\nTOKEN=new", "TOKEN=①\n# TOKEN=②", "TOKEN=old\n# TOKEN=new"},
		{"first of two deleted", ".zshrc", "TOKEN=a\nTOKEN=b", "TOKEN=②", "TOKEN=b"},
		{"same name above", ".zshrc", "TOKEN=a", "TOKEN=mine\nTOKEN=①", "TOKEN=mine\nTOKEN=a"},
		{"replaced", ".zshrc", "TOKEN=a", "TOKEN=mine", "TOKEN=mine"},
		{"command commented out", ".zshrc", "tool --token=a x", "b\n  # tool --token=① x", "b\n  # tool --token=a x"},
		{"caught by the net", ".zshrc", "curl -u me:'s3cret' x", "b\ncurl -u me:'①' x", "b\ncurl -u me:'s3cret' x"},
		{"commands reordered", ".zshrc", "a --token=x\nb --token=y", "b --token=②\na --token=①", "b --token=y\na --token=x"},
		{"quotes dropped", ".npmrc", `_auth="dXNlcjpw"`, "a=1\n_auth=①", "a=1\n_auth=dXNlcjpw"},
		{"URL path", ".gitconfig", "[a]\nurl = https://me:pw@h/x", "[a]\nurl = https://me:①@h/y", "[a]\nurl = https://me:pw@h/y"},
		{"reformatted", "a.json", `{"a":{"token":"x"}}`, "{\"b\": 1,\n\"a\": {\n\"token\": \"①\"}}", "{\"b\": 1,\n\"a\": {\n\"token\": \"x\"}}"},
		{"item above", "a.yaml", "- host: a\n  token: x", "- host: b\n- token: ①\n  host: a", "- host: b\n- token: x\n  host: a"},
		{"section commented out", "a.toml", "[a]\ntoken = 'x'", "# [a]\n# token = '①'", "# [a]\n# token = 'x'"},
		{"nested key commented in", "a.yaml", "a:\n  # token: x", "a:\n  token: ①", "a:\n  token: x"},
	} {
		got, err := masker.Restore(c.name, []byte(fillIn(c.name, c.original, c.edited)), []byte(c.original))
		if err != nil || string(got) != c.want {
			t.Errorf("%s: got %q, %v", c.why, got, err)
		}
	}
}

func TestRestoreRefuses(t *testing.T) {
	const sh, curl = "TOKEN=s3cret", `curl -H "X-Token: s3cret" good`
	for _, c := range []struct {
		why, name, original, edited string
		line                        int
	}{
		{"another name", ".zshrc", sh, "\nSECRET=①", 2},
		{"twice", ".zshrc", sh, "TOKEN=①\nTOKEN=①", 2},
		{"an argument", ".zshrc", sh, "curl -d TOKEN=① other", 1},
		{"a continued line", ".zshrc", sh, "curl other -d \\\nTOKEN=①", 2},
		{"a command's environment", ".zshrc", sh, "TOKEN=① other", 1},
		{"a substitution", ".zshrc", sh, "x=$(\nTOKEN=①\n)", 2},
		{"a here-document", ".zshrc", sh, "curl other <<E\nTOKEN=①\nE", 2},
		{"a string", ".zshrc", sh, "curl -d '\nTOKEN=①\n'", 2},
		{"an array", ".zshrc", sh, "args=(\nTOKEN=①\n)", 2},
		{"text added", ".zshrc", sh, "TOKEN=①x", 1},
		{"quotes added", ".zshrc", "TOKEN='s3cret;x'", "TOKEN='①'", 1},
		{"half commented out", ".zshrc", "TOKEN='a\ns3cret'", "# TOKEN=①", 1},
		{"swapped", ".zshrc", "TOKEN=a\nTOKEN=s3cret", "TOKEN=②\nTOKEN=①", 2},
		{"a repeat that the next launch would show", ".zshrc", sh + "\nlogin s3cret", "login ②", 1},
		{"command changed", ".zshrc", curl, `curl -H "X-Token: ①" other`, 1},
		{"command continued", ".zshrc", curl, "curl -H \"X-Token: ①\" good \\\nother", 1},
		{"command piped", ".zshrc", curl, "curl -H \"X-Token: ①\" good |\nother", 1},
		{"becomes a lookalike", ".zshrc", "curl -u me:s3cret", "date -u me:①", 1},
		{"env file argument", ".env", sh, "curl -d TOKEN=①", 1},
		{"URL host", ".gitconfig", "url = https://me:s3cret@h/", "url = https://me:①@h.other/", 1},
		{"URL user", ".gitconfig", "url = https://me:s3cret@h/", "url = https://you:①@h/", 1},
		{"URL scheme", ".gitconfig", "url = https://me:s3cret@h/", "url = http://me:①@h/", 1},
		{"URL in a header", ".gitconfig", `[url "https://me:s3cret@h/"]`, `[url "https://me:①@other/"]`, 1},
		{"registry", ".npmrc", "//a/:_authToken=s3cret", "//b/:_authToken=①", 1},
		{"section", ".pypirc", "[a]\npassword = s3cret", "[a]\n[b]\npassword = ①", 3},
		{"left its commented section", ".pypirc", "[a]\n#[b]\n#password = s3cret", "[a]\n#[b]\npassword = ①", 3},
		{"key path", "a.json", `{"a":{"token":"s3cret"}}`, `{"b":{"token":"①"}}`, 1},
		{"another item", "a.yaml", "- host: a\n  token: s3cret", "- host: a\n- host: b\n  token: ①", 3},
		{"another table", "a.toml", "[[s]]\nurl='a'\ntoken='s3cret'", "[[s]]\nurl='a'\n[[s]]\nurl='b'\ntoken='①'", 5},
		{"inside a block", "a.yaml", "token: s3cret", "run: |\n  token: ①", 2},
		{"escapes change", "a.toml", `token = 's3cret\n'`, `token = "①"`, 1},
		{"becomes a number", "a.yaml", `token: "123456"`, "token: ①", 1},
	} {
		got, err := masker.Restore(c.name, []byte(fillIn(c.name, c.original, c.edited)), []byte(c.original))
		stray, ok := errors.AsType[*StrayError](err)
		if !ok || got != nil || stray.Line != c.line {
			t.Errorf("%s: got %q, %v", c.why, got, err)
		} else if !strings.Contains(stray.Text, shown) || strings.Contains(stray.Text+stray.Error(), "s3cret") {
			t.Errorf("%s: reported as %q", c.why, stray.Text)
		}
	}
}

func TestRestoreTakesTheValueOfNow(t *testing.T) {
	masked, _ := masker.Mask(".zshrc", []byte("TOKEN=old"))
	if got, err := masker.Restore(".zshrc", masked, []byte("a\nTOKEN=rotated")); string(got) != "TOKEN=rotated" {
		t.Errorf("got %q, %v", got, err)
	}
	for name, original := range map[string][]byte{".zshrc": nil, ".zshrc.bak": []byte("TOKEN=old")} {
		if got, err := masker.Restore(name, masked, original); err == nil {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestFindStrayAtEveryChunkEdge(t *testing.T) {
	line := fillIn(".zshrc", "TOKEN=a", "curl --password=s3cret -d ① other")
	for _, edge := range []int{200, chunkBytes - 2*lineReach, chunkBytes - lineReach, chunkBytes, 2*chunkBytes - 2*lineReach} {
		for lines := edge - 100; lines < edge+10; lines++ {
			stray, err := masker.FindStray(iotest.HalfReader(strings.NewReader(strings.Repeat("\n", lines) + line + "\nmore")))
			want := StrayError{lines + 1, `curl --password="‹masked›" -d "‹masked›" other`}
			if err != nil || stray == nil || *stray != want {
				t.Fatalf("after %d lines: got %#v, %v", lines, stray, err)
			}
		}
	}
	if stray, err := NewMasker("another").FindStray(strings.NewReader(line)); stray != nil || err != nil {
		t.Errorf("another space's placeholder gave %v, %v", stray, err)
	}
	if _, err := masker.FindStray(iotest.ErrReader(io.ErrUnexpectedEOF)); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("a failed read gave %v", err)
	}
}
