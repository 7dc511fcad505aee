package push

import (
	"bytes"
	"strings"
	"testing"
)

func FuzzAPushSendsOnlyWhatWasJudged(f *testing.F) {
	f.Add(packets(one+" "+two+" refs/heads/mine\x00 side-band-64k", zero+" "+two+" refs/tags/v1\n") + "PACK")
	f.Add(packets("shallow "+one, one+" "+zero+" refs/heads/trunk"))
	f.Add(packets(one+" "+two+" refs/heads/theirs", "push-cert\x00"))
	f.Fuzz(func(t *testing.T, sent string) {
		req, err := Read(strings.NewReader(sent))
		if err != nil || len(req.Updates) == 0 {
			return
		}
		if again, err := Read(bytes.NewReader(req.Raw)); err != nil || len(again.Updates) != len(req.Updates) || !bytes.Equal(again.Raw, req.Raw) {
			t.Fatalf("the server would get %q, which reads as %+v, %v", req.Raw, again, err)
		}
		pushes, allowed := Judge{
			List:     named,
			OnlyAdds: func(Update) bool { return false },
			OwnTip:   func(ref string) string { return map[string]string{"refs/heads/mine": one}[ref] },
		}.Decide(req)
		for _, p := range pushes {
			creates, isOwn := isZero(p.Old) && !isZero(p.New), p.Ref == "refs/heads/mine" && p.Old == one
			if allowed && !creates && !isOwn {
				t.Errorf("%+v is allowed", p)
			}
		}
		verdicts := Verdicts(bytes.NewReader(req.Rejection(pushes)))
		for _, p := range pushes {
			if verdicts[p.Ref] != Declined {
				t.Errorf("the rejection says of %q: %q", p.Ref, verdicts[p.Ref])
			}
		}
	})
}
