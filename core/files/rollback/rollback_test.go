package rollback_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/rollback"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
)

// changesOf reads differences such as "a:df": the path, what it was and what it is, as d, f or - for nothing.
func changesOf(text string) rollback.Changes {
	c := rollback.Changes{Root: "/home/app", Home: "/home"}
	for word := range strings.FieldsSeq(text) {
		path, kinds, _ := strings.Cut(word, ":")
		entries := map[byte]*tree.Entry{
			'd': {Path: path, Status: disk.Status{Mode: disk.Directory}}, 'f': {Path: path, Status: disk.Status{Mode: disk.Regular}},
		}
		c.All = append(c.All, pool.Difference{Path: path, Was: entries[kinds[0]], Now: entries[kinds[1]]})
	}
	return c
}

func paths(some []pool.Difference) string {
	var names []string
	for _, d := range some {
		names = append(names, d.Path)
	}
	return strings.Join(names, " ")
}

func TestAChoiceIsMadeWholeAndLosesNothing(t *testing.T) {
	for why, c := range map[string]struct{ all, chosen, unknown, unsaved, doable, left string }{
		"a file needs its directories":      {all: ".:d- a:d- a/b:f- a/c:f-", chosen: "a/b", doable: ". a a/b"},
		"but not their modes":               {all: "a:dd a/b:f-", chosen: "a/b", doable: "a/b"},
		"a file in their place makes way":   {all: "a:df a/b:f-", chosen: "a/b", doable: "a a/b"},
		"unless it is unsaved":              {all: "a:df a/b:f- c:ff", chosen: "a/b c", unsaved: "a", doable: "c", left: "a a/b"},
		"a new directory goes":              {all: "a:-d a/b:-f", chosen: "a a/b", doable: "a a/b"},
		"unless it holds what is unknown":   {all: "a:-d a/b:-f", chosen: "a a/b", unknown: "a/c/d", doable: "a/b"},
		"or what is unsaved":                {all: "a:-d a/b:-f", chosen: "a a/b", unsaved: "a/b", left: "a/b"},
		"or what was not chosen":            {all: "a:-d a/b:-f a/c:-f", chosen: "a a/b", doable: "a/b"},
		"then a file cannot take its place": {all: "a:fd", chosen: "a", unknown: "a/b", left: "a"},
	} {
		changes := changesOf(c.all)
		changes.Unknown = pathtable.SetOf(strings.Fields(c.unknown))
		chosen := slices.DeleteFunc(slices.Clone(changes.All), func(d pool.Difference) bool { return !slices.Contains(strings.Fields(c.chosen), d.Path) })
		doable, left := changes.Complete(chosen, pathtable.SetOf(strings.Fields(c.unsaved)))
		if paths(doable) != c.doable || paths(left) != c.left {
			t.Errorf("%s: does %q and leaves %q; want %q and %q", why, paths(doable), paths(left), c.doable, c.left)
		}
	}
}

func TestAWholeTreeIsOneRow(t *testing.T) {
	c := changesOf("a:d- a/b:f- a/c:f- ab:-f d:dd d/e:ff")
	want := func(rows []change.Row, want string) {
		t.Helper()
		var got []string
		for _, row := range rows {
			got = append(got, fmt.Sprint(row.Action.Sign(), strings.TrimPrefix(row.Path, "~/app/"), ":", row.Entries))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	want(c.Rows(c.All), "-a:2 +ab:0 ~d:0 ~d/e:0")
	want(c.Files(c.All.At("a")), "-a/b:0 -a/c:0")
	c.Backwards = true
	want(c.Rows(c.All), "+a:2 -ab:0 ~d:0 ~d/e:0")
}
