package push

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var zero, one, two, three = strings.Repeat("0", 40), strings.Repeat("1", 40), strings.Repeat("2", 40), strings.Repeat("3", 40)

func packets(lines ...string) string {
	var out []byte
	for _, line := range lines {
		out = appendPacket(out, []byte(line))
	}
	return string(out) + Flush
}

func TestOnlyWhatIsUnderstoodIsRead(t *testing.T) {
	good := packets("shallow "+one, one+" "+two+" refs/heads/café\x00 side-band-64k", zero+" "+two+" refs/tags/v1\n")
	rest := strings.NewReader(good + "PACK")
	req, err := Read(rest)
	if want := []Update{{one, two, "refs/heads/café"}, {zero, two, "refs/tags/v1"}}; err != nil || !slices.Equal(req.Updates, want) || string(req.Raw) != good || rest.Len() != 4 {
		t.Errorf("got %+v, %v", req, err)
	}
	for _, bad := range []string{
		good[:len(good)-4], good[:60], "0004", "0001", "zzzz", packets("push-cert\x00"), packets(one + " " + two + " HEAD"),
		packets(one + " " + two + " refs/heads//main"), packets(one + " " + two + " refs/heads/main\r"), packets(one + " 0 refs/heads/main"),
		packets(zero+" "+two+" refs/heads/twice", one+" "+two+" refs/heads/twice"),
	} {
		if req, err := Read(strings.NewReader(bad)); err == nil || req.Updates != nil {
			t.Errorf("%q gave %+v, %v", bad, req, err)
		}
	}
}

func TestDescentIsProvedOnlyByTheTrueCommits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 200 {
		var ids, batch []string
		ancestors := map[string]map[string]bool{}
		for i := range 8 {
			commit, above := "tree "+one+"\n", map[string]bool{}
			for _, parent := range ids {
				if random.IntN(4) == 0 {
					commit, above[parent] = commit+"parent "+parent+"\n", true
					maps.Copy(above, ancestors[parent])
				}
			}
			// The message names every earlier commit, which makes none a parent.
			commit += fmt.Sprintf("author %d\n\nparent %s\n", i, strings.Join(ids, "\nparent "))
			id := commitID([]byte(commit), []int{40, 64}[round%2])
			ids, ancestors[id] = append(ids, id), above
			batch = slices.Insert(batch, 0, fmt.Sprintf("%s commit %d\n%s\n", id, len(commit), commit))
		}
		update := Update{Old: ids[random.IntN(7)], New: ids[7]}
		if got := Descends(update, strings.NewReader(strings.Join(batch, ""))); got != ancestors[update.New][update.Old] {
			t.Fatalf("round %d gave %t", round, got)
		}
		forged := "tree " + one + "\nparent " + update.Old + "\n"
		if Descends(update, strings.NewReader(fmt.Sprintf("%s commit %d\n%s\n", update.New, len(forged), forged))) {
			t.Fatalf("round %d believed a forged commit", round)
		}
	}
}

func TestARejectionReadsAsAServersReport(t *testing.T) {
	for _, capabilities := range [][]string{nil, {"side-band-64k"}} {
		var pushes []Push
		want := map[string]Outcome{}
		for i := range 3000 { // more than one packet holds
			ref := fmt.Sprint("refs/heads/wide\u00a0space", i)
			pushes, want[ref] = append(pushes, Push{Update: Update{Ref: ref}}), Declined
		}
		if got := Verdicts(bytes.NewReader(Request{capabilities: capabilities}.Rejection(pushes))); !maps.Equal(got, want) {
			t.Errorf("with %q there are %d verdicts", capabilities, len(got))
		}
	}
}

func TestWrappingLosesNothingAndNeedsItsFlush(t *testing.T) {
	data := bytes.Repeat([]byte("0000"), 50_000)
	var wrapped bytes.Buffer
	_, _ = Wrap(&wrapped).Write(data)
	if got, err := io.ReadAll(Unwrap(strings.NewReader(wrapped.String() + Flush + "more"))); err != nil || !bytes.Equal(got, data) {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
	if _, err := io.ReadAll(Unwrap(&wrapped)); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("without a flush: %v", err)
	}
}
