package spaces

import (
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestASnapshotLeavesProgramsAndTheAgentRunning(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "ssh-keygen", "ssh-agent")
	w := e2e.NewWorld(t)
	w.OK("create", "work", "--ssh-key")
	w.In("work", `ssh-add -q; echo first >~/note; head -c 4000000 /dev/zero >~/log
		(while :; do echo line >>~/log; mkdir ~/dir; : >~/dir/file; rm -r ~/dir; done) >/dev/null 2>&1 &`)
	for _, label := range []string{"one", "two", "three"} {
		w.OK("snapshot", "create", "work", label)
		w.OK("snapshot", "verify", "work", label)
	}
	e2e.WantMentions(t, w.In("work", "ssh-add -l"), "ED25519")
	w.OK("stop", "work")
	w.In("work", "echo second >~/note")
	w.OK("snapshot", "restore", "work", "one")
	// The log is as it was saved or, if it kept changing, as it is now. Either way it is there.
	e2e.WantText(t, w.In("work", "cat ~/note; head -c 4000000 ~/log | wc -c | xargs"), "first\n4000000")
}
