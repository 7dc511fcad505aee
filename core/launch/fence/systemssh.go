package fence

import (
	"os"
	"path/filepath"
	"slices"

	"example.com/quarters/core/home/sshconfig"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/sandbox"
)

// sshStandIns copies the files that the system's ssh config includes. In a user namespace root's
// files look like nobody's, and ssh refuses to start if it includes one that is not root's or the user's.
func sshStandIns() (files []sandbox.Node) {
	if os.Geteuid() == 0 {
		return nil
	}
	configs, _ := sshconfig.User{}.Files(sshconfig.System) // ssh reports what it cannot read
	for _, config := range configs {
		path, err := filepath.EvalSymlinks(config.Path)
		known := slices.ContainsFunc(files, func(file sandbox.Node) bool { return file.Path == path })
		if config.Path != sshconfig.System.Path && err == nil && !known && onlyRootWrites(path) {
			files = append(files, sandbox.Node{Path: path, Data: []byte(config.Text)})
		}
	}
	return files
}

// A file that ssh would refuse outside a space must not become acceptable inside one.
func onlyRootWrites(path string) bool {
	info, err := os.Stat(path)
	return err == nil && disk.Raw(info).Uid == 0 && info.Mode().Perm()&0o022 == 0
}
