package jsonmerge_test

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"testing"

	"example.com/quarters/core/text/jsonmerge"
)

// isHook marks all that is in a member of that name, unless it is false or empty.
var isHook = jsonmerge.Marks{Marked: func(path []string, value []byte) bool {
	inHook := slices.Contains(path, "hook") || bytes.Contains(value, []byte(`"hook"`))
	return inHook && string(value) != "false" && string(value) != "[]"
}}

func TestCarryMakesTheMarkedChangesOrTheRest(t *testing.T) {
	// With no onto, it is the base.
	for why, c := range map[string]struct{ base, ours, onto, rest, marked string }{
		"from nothing":           {``, `{"a":1,"hook":1}`, ``, `{"a":1}`, `{"hook":1}`},
		"at any depth":           {`{}`, `{"a":{"b":1,"hook":{"c":1}}}`, ``, `{"a":{"b":1}}`, `{"a":{"hook":{"c":1}}}`},
		"a deleted object":       {`{"a":{"b":1,"hook":1}}`, `{}`, ``, `{"a":{"hook":1}}`, `{"a":{"b":1}}`},
		"a deleted empty object": {`{"a":{}}`, `{}`, ``, `{}`, `{"a":{}}`},
		"a new empty object":     {`{}`, `{"a":{}}`, ``, `{"a":{}}`, `{}`},
		"an array goes whole":    {`{"a":[1]}`, `{"a":[2,{"hook":1}]}`, ``, `{"a":[1]}`, `{"a":[2,{"hook":1}]}`},
		"a blank mark":           {`{}`, `{"hook":[]}`, ``, `{"hook":[]}`, `{}`},
		"a mark that is blanked": {`{"hook":true}`, `{"hook":false}`, ``, `{"hook":true}`, `{"hook":false}`},
		"zero is not blank":      {`{}`, `{"hook":0}`, ``, `{}`, `{"hook":0}`},
		"a repeated name":        {`{}`, `{"hook":1,"hook":false}`, ``, `{"hook":false}`, `{}`},
		"onto's changes stay": {
			`{"a":1,"b":1}`, `{"a":2,"b":1,"hook":{"x":1}}`, `{"a":1,"hook":{"y":1}}`, `{"a":2,"hook":{"y":1}}`, `{"a":1,"hook":{"y":1,"x":1}}`,
		},
		"a blank does not wipe onto's mark": {`{}`, `{"hook":[]}`, `{"hook":["mine"]}`, `{"hook":["mine"]}`, `{"hook":["mine"]}`},
		"nor does a value around it":        {`{"a":1}`, `{"a":2}`, `{"a":{"hook":1}}`, `{"a":{"hook":1}}`, `{"a":2}`},
	} {
		for marked, want := range map[bool]string{false: c.rest, true: c.marked} {
			got, err := jsonmerge.Carry([]byte(c.base), []byte(c.ours), []byte(cmp.Or(c.onto, c.base)), isHook, marked)
			if compact := strings.Join(strings.Fields(string(got)), ""); err != nil || compact != want {
				t.Errorf("%s, marked %t: got %s, %v; want %s", why, marked, compact, err, want)
			}
		}
	}
}

func TestCarryKeepsTheBytesOfASideThatItEquals(t *testing.T) {
	const base, ours = "{ \"a\": 1.0 }\r\n", "{\t\"a\":2e3}"
	for marked, want := range map[bool]string{false: ours, true: base} {
		if got, err := jsonmerge.Carry([]byte(base), []byte(ours), []byte(base), isHook, marked); err != nil || string(got) != want {
			t.Errorf("marked %t: got %q, %v; want %q", marked, got, err, want)
		}
	}
}

func TestCarryRefusesWhatIsNoObject(t *testing.T) {
	for text, reason := range map[string]string{`[]`: "not a JSON object", "{\n/* note\n}": "invalid JSON on line 2"} {
		if _, err := jsonmerge.Carry(nil, []byte(text), nil, isHook, false); err == nil || err.Error() != reason {
			t.Errorf("%q: got %v, want %s", text, err, reason)
		}
	}
}

func TestCarryKeepsTheCommentsOfOntoAndBringsNoOthers(t *testing.T) {
	const onto = "// top\r\n{\r\n  // why\r\n  \"url\": \"http://a/*b*/\", /* beside */\r\n  \"n\": 1 // last\r\n}\r\n// end"
	const ours = `{"url": "http://a/*b*/", "n": 1, /* the run's */ "new": [1]}`
	const want = "// top\n{\n  // why\n  \"url\": \"http://a/*b*/\",\n  /* beside */\n  \"n\": 1,\n  \"new\": [\n    1\n  ]\n  // last\n}\n// end\n"
	if got, err := jsonmerge.Carry([]byte(onto), []byte(ours), []byte(onto), isHook, false); err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestAnObjectAtTheGivenDepthGoesWhole(t *testing.T) {
	marks := jsonmerge.Marks{Depth: 1, Marked: isHook.Marked}
	got, err := jsonmerge.Carry(nil, []byte(`{"a":{"b":1},"c":{"b":1,"hook":1}}`), nil, marks, false)
	if compact := strings.Join(strings.Fields(string(got)), ""); err != nil || compact != `{"a":{"b":1}}` {
		t.Errorf("got %s, %v", got, err)
	}
}
