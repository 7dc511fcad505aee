package sandbox

import (
	"os"
	"strings"
)

// NamespaceSwitch returns the sysctl setting that would turn user namespaces on, if one is what keeps them off.
func NamespaceSwitch() string {
	// The second is in Debian's and Ubuntu's kernels only.
	for _, setting := range []string{"user.max_user_namespaces=15000", "kernel.unprivileged_userns_clone=1"} {
		name, _, _ := strings.Cut(setting, "=")
		if value, _ := os.ReadFile("/proc/sys/" + strings.ReplaceAll(name, ".", "/")); string(value) == "0\n" {
			return setting
		}
	}
	return ""
}
