package layers

import (
	"os"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
	"example.com/quarters/platform/sandbox"
)

// TestTheSwitchThatTurnsNamespacesOffIsNamed changes the whole machine, so only the guests of .ci/kernels run it.
func TestTheSwitchThatTurnsNamespacesOffIsNamed(t *testing.T) {
	if os.Getenv("QUARTERS_TEST_THROWAWAY_MACHINE") == "" {
		t.Skip("it sets sysctls; task test:kernels covers this")
	}
	for _, name := range []string{"kernel.unprivileged_userns_clone", "user.max_user_namespaces"} {
		t.Run(name, func(t *testing.T) {
			w := e2e.NewGuestWorld(t)
			w.OK("create", "s", "--layer")
			file := "/proc/sys/" + strings.ReplaceAll(name, ".", "/")
			was, err := os.ReadFile(file)
			e2e.Must(t, err)
			e2e.Must(t, os.WriteFile(file, []byte("0"), 0))
			t.Cleanup(func() { e2e.Must(t, os.WriteFile(file, was, 0)) })

			said := w.Sh("quarters doctor 2>&1 || true")
			e2e.WantMentions(t, said, "sudo sysctl "+name+"=")
			e2e.WantNone(t, said, "Ubuntu", "apparmor")

			if sandbox.CheckGuard() != nil { // before Linux 6.2
				e2e.WantMentions(t, w.Exits(6, "exec", "s", "true").Stderr, "no guard", "--unguarded")
				e2e.WantMentions(t, w.Exits(0, "exec", "s", "--unguarded", "true").Stderr, "Nothing guards")
				return
			}
			// Landlock guards sockets only from Linux 7.1, which no guest has.
			e2e.WantMentions(t, w.Exits(0, "exec", "s", "true").Stderr, "can still change the modes and times of real files", "reach your sockets")
		})
	}
}
