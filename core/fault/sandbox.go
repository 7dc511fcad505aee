package fault

import (
	"errors"
	"fmt"
	"runtime"

	"example.com/quarters/platform/sandbox"
)

// ExplainSetup gives a failure of the sandbox its cause and remedy. Other errors pass.
func ExplainSetup(err error) error {
	failed, ok := errors.AsType[*sandbox.SetupError](err)
	_, explained := errors.AsType[*Error](err)
	switch {
	case !ok || explained:
		return err
	case failed.Facility == sandbox.Namespaces && runtime.GOOS == "linux":
		restricted := New(Unsupported, "user namespaces are restricted here (%w)", err)
		if setting := sandbox.NamespaceSwitch(); setting != "" {
			return restricted.WithHint("turn them on with: sudo sysctl %s, and put that setting in /etc/sysctl.d to keep it", setting)
		}
		return restricted.WithHint("on Ubuntu, install the AppArmor profile that quarters doctor prints; in a container, allow them in its seccomp profile")
	case failed.Facility == sandbox.Namespaces:
		return New(Unsupported, "%w", err).WithHint("this needs Linux")
	case failed.NoMounts():
		return New(Unsupported, "mounts are restricted here (%w)", err).
			WithHint("this needs Linux 5.12, and no system call filter on open_tree, move_mount and mount_setattr")
	case failed.Facility == sandbox.Guard:
		return New(Unsupported, "there is no guard for the real home: %w", err).
			WithHint("it needs Seatbelt, user namespaces, or Linux 6.2 with landlock among its lsm= modules; a layer that is not confined can run without it, by --unguarded")
	}
	return fmt.Errorf("set up the space: %w", err)
}
