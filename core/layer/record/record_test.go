package record_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/layer/record"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/spacetest"
)

func newSpace(t *testing.T, log string) space.Space {
	sp := space.Space{Root: t.TempDir()}
	spacetest.Write(t, sp.Root, spacetest.Files{"layer/ended.jsonl": log})
	return sp
}

func commands(runs []record.Run) string {
	var words []string
	for _, run := range runs {
		words = append(words, string(run.Command))
	}
	return strings.Join(words, " ")
}

func TestALogWithOlderAndBrokenLinesIsRead(t *testing.T) {
	sp := newSpace(t, `{"command":"old","directory":"/a","started_unix_ns":1,"ended_unix_ns":2}`+"\nnull\n"+`{"command":"cut sho`)
	idle := record.Run{ID: 7, Command: "idle", StartedUnixNS: 3, EndedUnixNS: 4, LeftNothing: true}
	sly := record.Run{ID: 7, Command: `"left_nothing":true`, StartedUnixNS: 5, EndedUnixNS: 6}
	for _, run := range []record.Run{idle, idle, sly} {
		spacetest.Must(t, record.Add(sp, run, nil))
	}
	if got := commands(slices.Collect(record.Ended(sp))); got != `"left_nothing":true idle old` {
		t.Errorf("the runs are %s", got)
	}
	if got := commands(slices.Collect(record.Authors(sp))); got != `"left_nothing":true old` {
		t.Errorf("the authors are %s", got)
	}
}

func TestTheLogKeepsToItsSizeAndToTheAuthorsOfWhatWaits(t *testing.T) {
	sp := newSpace(t, "")
	hosts := slices.Repeat([]record.Host{{Target: netrule.Target{Host: "example.com", Port: 443}}}, 400)
	const count = 80
	for i := range int64(count) {
		run := record.Run{Command: statefile.Name(fmt.Sprint(i)), StartedUnixNS: i, EndedUnixNS: i + 1, Network: record.Network{Hosts: hosts}}
		spacetest.Must(t, record.Add(sp, run, func(old record.Run) bool { return old.Command == "3" }))
		if info, err := os.Stat(record.LogPath(sp)); err != nil || info.Size() > record.MaxLogBytes {
			t.Fatalf("after %d runs: %v, %v", i, info, err)
		}
	}
	runs := slices.Collect(record.Ended(sp))
	newest, oldest := runs[0], runs[len(runs)-1]
	if newest.StartedUnixNS != count-1 || len(newest.Hosts) != len(hosts) || oldest.Command != "3" || len(oldest.Hosts) > 0 || len(runs) < 10 {
		t.Errorf("the runs are %s", commands(runs))
	}
}

func TestAWriterThatIsLateLeavesNothingBehind(t *testing.T) {
	doings := record.DoingsOf(newSpace(t, ""), 7)
	spacetest.Must(t, doings.Make())
	spacetest.Must(t, doings.SaveLent(record.Lent{Pushes: []record.Push{{Ref: "refs/heads/fix", Remote: "origin"}}}))
	spacetest.Must(t, doings.SaveNetwork(record.Network{Rules: []netrule.Rule{netrule.Agent}}))
	var run record.Run
	doings.AddTo(&run)
	if len(run.Pushes) != 1 || run.Pushes[0].Name() != "fix to origin" || len(run.Rules) != 1 {
		t.Errorf("the run is %+v", run)
	}
	spacetest.Must(t, doings.Remove())
	if err := doings.SaveNetwork(record.Network{}); !os.IsNotExist(err) {
		t.Errorf("got %v", err)
	}
}

func TestWhichRuleLiftsARefusal(t *testing.T) {
	for want, host := range map[netrule.Rule]record.Host{
		"docs.test": {Target: netrule.Target{Host: "docs.test", Port: 443}}, "git.test:22": {Target: netrule.Target{Host: "git.test", Port: 22}},
		"localhost:80": {Target: netrule.Target{Host: "localhost", Port: 80}}, "none:80": {Target: netrule.Target{Host: "none", Port: 80}},
	} {
		if got, ok := host.Remedy(); got != want || !ok {
			t.Errorf("%s: got %q, %t", host.Name(), got, ok)
		}
	}
	for _, host := range []record.Host{
		{Target: netrule.Target{Host: record.OtherHosts, Port: 443}}, {Target: netrule.Target{Host: "a.test", Port: 443}, Allowed: true},
		{Target: netrule.Target{Host: "a.test", Port: 443}, Refusal: record.WrongName},
	} {
		if got, ok := host.Remedy(); ok {
			t.Errorf("%+v: got %q", host, got)
		}
	}
}
