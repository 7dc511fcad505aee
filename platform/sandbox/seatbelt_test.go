package sandbox

import (
	"slices"
	"testing"
)

func TestSeatbeltRulesRunFromGeneralToSpecificAndHoldNoPath(t *testing.T) {
	const odd = `/home/a") (allow default`
	policy := Policy{NoWrite: []string{"/home"}, NoAccess: []string{"/home/.ssh"}, Read: []string{"/home/.ssh/known", "/home/.ssh"}, Write: []string{odd}, NoConnect: []string{"/tmp/t"}}
	want := []string{
		"-D", "P0=/home", "-D", "P1=/tmp/t", "-D", "P2=/home/.ssh", "-D", "P3=/home/.ssh", "-D", "P4=/home/.ssh",
		"-D", "P5=/home/.ssh/known", "-D", "P6=" + odd, "-D", "P7=" + odd,
		"-p", `(version 1)
(allow default)
(deny lsopen appleevent-send job-creation user-preference-write)
(allow process-exec (literal "/bin/ps") (with no-sandbox))
(deny file-write* file-link (subpath (param "P0")))
(deny network-outbound (remote unix-socket (subpath (param "P1"))))
(allow file-read-data file-clone (subpath (param "P2")))
(deny file-read-data file-clone file-write* file-link (subpath (param "P3")))
(deny network-outbound (remote unix-socket (subpath (param "P4"))))
(allow file-read-data file-clone (subpath (param "P5")))
(allow file-read-data file-clone file-write* file-link (subpath (param "P6")))
(allow network-outbound (remote unix-socket (subpath (param "P7"))))
`,
	}
	if got := policy.SeatbeltArgs(); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
