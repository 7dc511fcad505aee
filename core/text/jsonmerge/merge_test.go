package jsonmerge

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"
)

func compact(data []byte) string { return strings.Join(strings.Fields(string(data)), "") }

func TestMerge(t *testing.T) {
	for _, c := range []struct{ why, base, ours, theirs, want string }{
		{"order and spelling", `{}`, `{"z":1.50,"a":"\u00e9<"}`, `{"m":12345678901234567890}`, `{"z":1.50,"a":"\u00e9<","m":12345678901234567890}`},
		{"no base", ``, `{"a":{"x":1}}`, `{"a":{"y":2}}`, `{"a":{"x":1,"y":2}}`},
		{"theirs wins", `{"a":1,"b":1}`, `{"a":2,"b":2}`, `{"a":3,"b":1}`, `{"a":3,"b":2}`},
		{"deletions", `{"a":1,"b":1}`, `{"a":1}`, `{"b":1}`, `{}`},
		{"deleted and changed", `{"a":1,"b":1}`, `{"b":2}`, `{"a":2}`, `{"a":2}`},
		{"an array is one value", `{"a":[1]}`, `{"a":[1,2]}`, `{"a":[1,3]}`, `{"a":[1,3]}`},
		{"reordering is no change", `{"a":[{"x":1,"y":2}]}`, `{"a":null}`, `{"a":[{"y":2,"x":1}]}`, `{"a":null}`},
		{"a BOM and a repeated key", `{"a":2}`, "\ufeff{\"a\":1,\"a\":2,\"b\":1}", `{"a":3}`, `{"a":3,"b":1}`},
	} {
		if got, err := Merge([]byte(c.base), []byte(c.ours), []byte(c.theirs)); compact(got) != c.want {
			t.Errorf("%s: got %s, %v", c.why, got, err)
		}
	}
}

func TestMergeRefusesWhatIsNoObject(t *testing.T) {
	for _, bad := range []string{``, `[]`, `null`, `{"a":`, `{} {}`, `{"a":` + strings.Repeat("[", 100_000)} {
		if got, err := Merge(nil, []byte(`{}`), []byte(bad)); err == nil {
			t.Errorf("%.20s gave %s", bad, got)
		}
	}
}

func TestEditsOfDifferentKeysAllSurvive(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	encode := func(members map[string]int) []byte {
		data, err := json.Marshal(map[string]any{"nested": members})
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	for range 200 {
		base, ours, theirs, want := map[string]int{}, map[string]int{}, map[string]int{}, map[string]int{}
		for i := range 8 {
			key, was, is := fmt.Sprint(i), random.IntN(3), random.IntN(3)
			base[key], ours[key], theirs[key], want[key] = was, was, was, is
			[]map[string]int{ours, theirs}[random.IntN(2)][key] = is
		}
		for _, members := range []map[string]int{base, ours, theirs, want} {
			maps.DeleteFunc(members, func(_ string, value int) bool { return value == 0 })
		}
		merged, err := Merge(encode(base), encode(ours), encode(theirs))
		var got struct{ Nested map[string]int }
		if err != nil || json.Unmarshal(merged, &got) != nil || !maps.Equal(got.Nested, want) {
			t.Fatalf("got %s, %v; want %v", merged, err, want)
		}
	}
}

func FuzzMerge(f *testing.F) {
	f.Add([]byte(`{"a":{"b":1}}`), []byte(`{"a":{"c":[2]}}`), []byte(`{"a":{"b":"x"}}`))
	f.Fuzz(func(t *testing.T, base, ours, theirs []byte) {
		if merged, err := Merge(base, ours, theirs); err == nil {
			if _, err := parse(merged); err != nil {
				t.Fatalf("%q: %v", merged, err)
			}
		}
	})
}
