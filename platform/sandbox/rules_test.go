package sandbox

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func paths(list string) []string { return strings.Fields(list) }

func TestTheMostSpecificEntryDecides(t *testing.T) {
	home := &View{At: "/home", Refused: paths("/home/other-agent")}
	for name, c := range map[string]struct {
		plan Plan
		want rules // without the root, unless that is read-only
	}{
		"nothing is asked": {Plan{}, rules{}},
		"a project on a read-only disk": {
			Plan{Policy: Policy{NoWrite: paths("/ /app/vendor"), Write: paths("/app"), NoAccess: paths("/app/.env")}},
			rules{"/": readOnly, "/app": writable, "/app/vendor": readOnly, "/app/.env": refused},
		},
		"what is shown in a refused tree": {
			Plan{Policy: Policy{NoAccess: paths("/home"), Read: paths("/home/bin"), Write: paths("/home/app")}},
			rules{"/home": refused, "/home/bin": readOnly, "/home/app": writable},
		},
		"reading takes nothing away, and NoWrite gives nothing": {
			Plan{Policy: Policy{Read: paths("/tmp"), NoAccess: paths("/keys"), NoWrite: paths("/keys/id")}},
			rules{"/keys": refused},
		},
		"of two entries for one path, the stricter": {
			Plan{Policy: Policy{Write: paths("/a /b /c"), NoWrite: paths("/a"), NoAccess: paths("/b"), NoConnect: paths("/c")}},
			rules{"/a": readOnly, "/b": refused, "/c": refused},
		},
		"a name that starts like another": {
			Plan{Policy: Policy{NoAccess: paths("/home"), NoWrite: paths("/homework")}},
			rules{"/home": refused, "/homework": readOnly},
		},
		"a socket that is given back": {
			Plan{Policy: Policy{NoConnect: paths("/run /run/bus"), Write: paths("/run/display")}},
			rules{"/run": refused, "/run/display": writable},
		},
		"a view hides by itself, but not in what passes through it": {
			Plan{View: home, Policy: Policy{NoAccess: paths("/home/.ssh /home/app/.env"), NoWrite: paths("/home/docs"), Write: paths("/home/app")}},
			rules{"/home": covered, "/home/other-agent": refused, "/home/app": writable, "/home/app/.env": refused},
		},
		"a view of a refused home": {
			Plan{View: home, Policy: Policy{NoAccess: paths("/home"), Write: paths("/home"), Read: paths("/home/bin")}},
			rules{"/home": covered, "/home/other-agent": refused, "/home/bin": readOnly},
		},
	} {
		want := rules{"/": writable}
		maps.Copy(want, c.want)
		if got := c.plan.rules(); !maps.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

// smallTree is every path of up to three parts, each a or b.
func smallTree() []string {
	all := paths("/a /b")
	for i := 0; strings.Count(all[i], "/") < 3; i++ {
		all = append(all, all[i]+"/a", all[i]+"/b")
	}
	return all
}

func TestRandomPoliciesKeepTheirPromises(t *testing.T) {
	random, tree := rand.New(rand.NewPCG(1, 2)), smallTree()
	some := func() (picked []string) {
		for range random.IntN(4) {
			picked = append(picked, tree[random.IntN(len(tree))])
		}
		return picked
	}
	for range 2000 {
		policy := Policy{Read: some(), Write: some(), NoWrite: some(), NoAccess: some(), NoConnect: some()}
		r := Plan{Policy: policy}.rules()
		for _, path := range tree {
			got, above := r.at(path), r.around(path)
			want := above
			switch {
			case slices.Contains(policy.NoAccess, path) || slices.Contains(policy.NoConnect, path):
				want = refused
			case slices.Contains(policy.Write, path):
				want = writable
			case slices.Contains(policy.Read, path) && above == refused:
				want = readOnly
			}
			if want == writable && slices.Contains(policy.NoWrite, path) {
				want = readOnly
			}
			if _, hasRule := r[path]; got != want || hasRule != (got != above) {
				t.Fatalf("%+v gives %s the access %d, want %d; its rules are %v", policy, path, got, want, r)
			}
		}
	}
}
