package relocate

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/space"
)

func TestTextReplacesOnlyTheSpacesOwnPath(t *testing.T) {
	move := NewMove("/q/spaces/a", space.Space{Root: "/q/spaces/a-2"})
	for _, c := range []struct {
		text, want string
		left       int
	}{
		{"/q/spaces/a", "/q/spaces/a-2", 0},
		{"PATH=/q/spaces/a/home/bin:/q/spaces/a/x\r\n", "PATH=/q/spaces/a-2/home/bin:/q/spaces/a-2/x\r\n", 0},
		{`-I/q/spaces/a "file:///q/spaces/a". /q/spaces/a.`, `-I/q/spaces/a-2 "file:///q/spaces/a-2". /q/spaces/a-2.`, 0},
		{"/q/spaces/ab /q/spaces/a_ /q/spaces/a.bak", "/q/spaces/ab /q/spaces/a_ /q/spaces/a.bak", 0},
		{"/backup/q/spaces/a/x $ROOT/spaces/a/x", "/backup/q/spaces/a/x $ROOT/spaces/a/x", 2},
	} {
		got, left := move.Text([]byte(c.text))
		again, _ := move.Text(got)
		if string(got) != c.want || left != c.left || string(again) != c.want {
			t.Errorf("%q became %q, then %q, with %d left", c.text, got, again, left)
		}
	}
}

func TestAPathIsFoundAcrossTwoReads(t *testing.T) {
	move, home := NewMove("/q/spaces/a", space.Space{Root: "/q/spaces/b"}), t.TempDir()
	for shift := range 16 {
		filler := strings.Repeat(" ", len(tree.Buffer{})-shift)
		if err := os.WriteFile(home+"/.rc", []byte(filler+"/q/spaces/a/x"), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := move.Home(t.Context(), home, t.TempDir())
		if got, _ := os.ReadFile(home + "/.rc"); err != nil || string(got) != filler+"/q/spaces/b/x" {
			t.Fatalf("%d bytes before the end of a read: %v", shift, err)
		}
	}
}

func TestOriginSurvivesJSON(t *testing.T) {
	for origin, valid := range map[Origin]bool{"/q\xff\n\"é/spaces/a": true, "/spaces/a": true, "/": false, "/usr/bin": false, "q/spaces/a": false} {
		var got Origin
		data, _ := json.Marshal(origin)
		if err := json.Unmarshal(data, &got); (err == nil && got == origin) != valid {
			t.Errorf("%q came back as %q: %v", origin, got, err)
		}
	}
}
