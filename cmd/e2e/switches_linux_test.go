package e2e

import (
	"os"
	"strings"
	"testing"

	"example.com/quarters/platform/sandbox"
)

// TestTheSwitchThatTurnsNamespacesOffIsNamed changes the whole machine, so only the guests of .ci/kernels run it.
func TestTheSwitchThatTurnsNamespacesOffIsNamed(t *testing.T) {
	if os.Getenv("QUARTERS_TEST_THROWAWAY_MACHINE") == "" {
		t.Skip("it sets sysctls; task test:kernels covers this")
	}
	for _, name := range []string{"kernel.unprivileged_userns_clone", "user.max_user_namespaces"} {
		t.Run(name, func(t *testing.T) {
			w := newGuestWorld(t)
			w.ok("create", "s", "--layer")
			file := "/proc/sys/" + strings.ReplaceAll(name, ".", "/")
			was, err := os.ReadFile(file)
			must(t, err)
			must(t, os.WriteFile(file, []byte("0"), 0))
			t.Cleanup(func() { must(t, os.WriteFile(file, was, 0)) })

			said := w.sh("quarters doctor 2>&1 || true")
			wantMentions(t, said, "sudo sysctl "+name+"=")
			wantNone(t, said, "Ubuntu", "apparmor")

			if sandbox.CheckGuard() != nil { // before Linux 6.2
				wantMentions(t, w.exits(6, "exec", "s", "true").stderr, "no guard", "--unguarded")
				wantMentions(t, w.exits(0, "exec", "s", "--unguarded", "true").stderr, "Nothing guards")
				return
			}
			// Landlock guards sockets only from Linux 7.1, which no guest has.
			wantMentions(t, w.exits(0, "exec", "s", "true").stderr, "can still change the modes and times of real files", "reach your sockets")
		})
	}
}
