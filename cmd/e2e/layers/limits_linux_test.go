package layers

import (
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// The caps are on memory and on processor time, so a busy machine cannot fail this test.
func TestLimitsHoldUnderCaps(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "zstd")
	w := e2e.NewLayeredWorld(t, "overlay")
	capped := func(code int, line string) string {
		t.Helper()
		got := w.Finish(w.Command("sh", "-c", "ulimit -d 300000; ulimit -t 20; "+line))
		if got.Code != code {
			t.Fatalf("%s exited %d, want %d\n%.2000s", line, got.Code, code, got.Stderr)
		}
		return got.Stdout + got.Stderr
	}
	w.Sh(`cd; quarters create a; quarters create b; quarters create big
		truncate -s 50G .quarters/spaces/a/.quarters.json .quarters/spaces/b/settings.toml
		head -c 400M /dev/zero >.quarters/spaces/big/home/file
		seq -f %063.0f 262144 >limit; seq -f %063.0f 262145 >past`)
	e2e.WantMentions(t, capped(8, "quarters exec a true"), "1 MiB")
	e2e.WantMentions(t, capped(8, "quarters exec b true"), "1 MiB")
	e2e.WantMentions(t, capped(0, "quarters list"), "unhealthy")

	w.In(e2e.LayerSpace, `cd; sed -i '1s/0/x/; $s/0/x/' limit past; head -c 400M /dev/zero >huge`)
	if diff := capped(0, "quarters home agent diff limit"); strings.Count(diff, "\n+x") != 2 {
		t.Errorf("a file of exactly 16 MiB has no line diff:\n%.2000s", diff)
	}
	e2e.WantMentions(t, capped(0, "quarters home agent diff past huge"), "large file, 16.0 MiB", "large file, 400.0 MiB")
	capped(2, "quarters home agent apply past --hunk 1")
	capped(0, "quarters home agent apply --all && quarters home agent undo")

	capped(0, "quarters clone big copy && quarters snapshot create big && quarters export big - | quarters import - moved")
	w.Sh(`echo '{"version":1,"name":"x","origin":"/old/spaces/x","default_shell":"/bin/sh","entries":10000001,"bytes":1}' >quarters.json
		tar -c --format pax quarters.json | zstd -q >many.tar.zst`)
	e2e.WantMentions(t, capped(8, "quarters import many.tar.zst"), "entries")
}
