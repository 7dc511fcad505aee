package hostenv

import (
	"path/filepath"

	"example.com/quarters/core/fault"
	"example.com/quarters/platform/disk"
)

// InHome returns the name of an absolute path below the host's home, by either spelling of that home.
func (h Host) InHome(path string) (string, error) {
	realHome, err := h.RealHome()
	if err != nil {
		return "", err
	}
	for _, home := range []string{h.Home(), realHome} {
		if name, inside := disk.Below(filepath.Clean(path), home); inside && name != "" {
			return name, nil
		}
	}
	return "", fault.New(fault.InvalidInput, "%s is not inside your home, %s", path, h.Home()).WithHint("name a file or directory below it")
}
