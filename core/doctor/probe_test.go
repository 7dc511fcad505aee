package doctor

import (
	"context"
	"errors"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/platform/proc"
	"example.com/quarters/platform/proc/proctest"
)

// withTable swaps in a table of the first row, which sets HOME, and some others.
func withTable(t *testing.T, rows ...assets.Tool) hostenv.Host {
	t.Helper()
	whole := assets.Tools
	t.Cleanup(func() { assets.Tools = whole })
	assets.Tools = [][]assets.Tool{whole[0][:1], rows}
	return hostenv.From([]string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH")})
}

func probeAll(t *testing.T, h hostenv.Host, limit time.Duration) map[string]ProbeResult {
	t.Helper()
	results := map[string]ProbeResult{}
	if err := probeWithin(t.Context(), h, limit, func(r ProbeResult) { results[r.Tool] = r }); err != nil {
		t.Fatal(err)
	}
	return results
}

func TestARowThatLosesItsVariableLeaks(t *testing.T) {
	proctest.Need(t, "mvn")
	var maven assets.Tool
	for tool := range assets.EachTool {
		if tool.Name == "maven" {
			maven = *tool
		}
	}
	for _, want := range []Verdict{Isolated, Leaks} {
		if got := probeAll(t, withTable(t, maven), TimeLimit)["maven"]; got.Verdict != want {
			t.Errorf("with the variables %v: %+v, want %s", maven.Vars, got, want)
		}
		maven.Vars = nil
	}
}

func TestAToolThatHangsIsEndedWithItsChildren(t *testing.T) {
	proctest.Need(t, "sleep")
	note := t.TempDir() + "/pid"
	hangs := assets.Tool{Name: "sleep", Probe: assets.Probe{Ask: "sleep 600 & echo $! >" + note + "; wait"}}
	if got := probeAll(t, withTable(t, hangs), 2*time.Second)["sleep"]; got.Verdict != Broken || !strings.Contains(got.Evidence, "no answer") {
		t.Errorf("got %+v", got)
	}
	text, _ := os.ReadFile(note)
	pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if _, alive := proc.Lookup(pid); alive || err != nil {
		t.Errorf("its child %q is still there: %v", text, err)
	}
}

func TestACancelledProbeReportsNoMore(t *testing.T) {
	proctest.Need(t, "sleep")
	h := withTable(t, assets.Tool{Name: "sleep", Probe: assets.Probe{Ask: "sleep 600"}})
	ctx, cancel := context.WithCancel(t.Context())
	reports := 0
	if err := Probe(ctx, h, func(ProbeResult) { reports++; cancel() }); !errors.Is(err, context.Canceled) || reports != 1 {
		t.Errorf("%d reports, and the error %v", reports, err)
	}
}
