package projectspace

import (
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/quarters/core/space"
)

func TestASpaceIsNamedAfterItsDirectory(t *testing.T) {
	for _, c := range []struct{ dir, ground, taken, want string }{
		{"/code/my_app.js", "", "", "my_app-js"},
		{"/code/_site", "", "", "site"},
		{"/code/日本語", "", "", "project"},
		{"/code/app", "", "App app-2", "app-3"},
		{"/code/app", "acme", "", "app"},
		{"/code/app", "acme", "app", "app-acme"},
		{"/code/acme", "acme", "acme", "acme-2"},
	} {
		if got := freeName(c.dir, c.ground, strings.Fields(c.taken)); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestAnyDirectoryGetsAFreeName(t *testing.T) {
	random, letters := rand.New(rand.NewPCG(1, 2)), []rune("aA7_-. é\n\xff")
	var taken []string
	for range 500 {
		dir := make([]rune, 1+random.IntN(60))
		for i := range dir {
			dir[i] = letters[random.IntN(len(letters))]
		}
		name := freeName("/"+string(dir), strings.Repeat("g", random.IntN(space.LongestName)), taken)
		if err := space.CheckNewName(name, taken); err != nil {
			t.Fatalf("%q: %v", string(dir), err)
		}
		taken = append(taken, name)
	}
}
