package hostenv

import (
	"os"
	"path/filepath"

	"example.com/quarters/platform/proc"
)

// Program is the path by which scripts that Quarters writes call it. It prefers
// the path on the host's PATH, which outlives an upgrade, unlike the one behind its links.
func (h Host) Program() (string, error) {
	self, err := os.Executable()
	if found, _ := proc.Look("quarters", h.Env["PATH"]); filepath.IsAbs(found) {
		if actual, _ := filepath.EvalSymlinks(found); actual == self {
			return found, nil
		}
	}
	return self, err
}
