package environ

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/json"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/home/passthrough"
	"example.com/quarters/platform/disk"
)

// Dropped is an entry of the host's PATH that would be half an environment in a clean space.
type Dropped struct {
	Dir    string
	Reason string // as the rest of "it …"
}

// DroppedPath lists the entries that the space goes without. Those in the project stay.
func (s Spec) DroppedPath() (dropped []Dropped) {
	if s.layered() {
		return nil
	}
	h := s.Store.Host
	byDirenv := addedByDirenv(h.Env["DIRENV_DIFF"])
	for _, dir := range filepath.SplitList(h.Env["PATH"]) {
		var reason string
		switch {
		case slices.Contains(byDirenv, dir):
			reason = "was added by direnv, whose variables stay on the host"
		case inEnvironment(filepath.Clean(dir), h):
			reason = "belongs to a virtual environment of the host's"
		case filepath.Base(dir) == "shims" && disk.Within(dir, h.Home()) && !s.runsShims(filepath.Clean(dir)):
			reason = "holds shims that could not run in the space"
		}
		if reason != "" && !s.inProject(dir) {
			dropped = append(dropped, Dropped{dir, reason})
		}
	}
	return dropped
}

func inEnvironment(dir string, h hostenv.Host) bool {
	prefix := filepath.Dir(dir)
	if filepath.Base(dir) != "bin" || !filepath.IsAbs(dir) {
		return false
	}
	activeVenv := prefix == filepath.Clean(h.Env["VIRTUAL_ENV"])
	activeConda := prefix == filepath.Clean(h.Env["CONDA_PREFIX"]) && h.Env["CONDA_DEFAULT_ENV"] != "base"
	return activeVenv || activeConda || (disk.Within(prefix, h.Home()) && disk.Exists(prefix+"/pyvenv.cfg"))
}

// addedByDirenv reads direnv's record of the variables before and after. One that it cannot read names nothing.
func addedByDirenv(record string) []string {
	if record == "" {
		return nil
	}
	text, err := zlib.NewReader(base64.NewDecoder(base64.URLEncoding, strings.NewReader(record)))
	if err != nil {
		return nil
	}
	const limit = 16 << 20
	var diff struct {
		Before map[string]string `json:"p"`
		After  map[string]string `json:"n"`
	}
	if json.NewDecoder(io.LimitReader(text, limit)).Decode(&diff) != nil {
		return nil
	}
	before := filepath.SplitList(diff.Before["PATH"])
	return slices.DeleteFunc(filepath.SplitList(diff.After["PATH"]), func(dir string) bool { return slices.Contains(before, dir) })
}

// runsShims reports whether a version manager's shims would find their versions.
func (s Spec) runsShims(dir string) bool {
	root, shared := filepath.Dir(dir), s.sharedToolchains()
	for tool := range assets.EachTool {
		if chain := tool.Toolchain; chain.Var != "" && root == shared[chain.Var] {
			return tool.Chooses == nil || slices.ContainsFunc(tool.Chooses, func(name string) bool {
				return disk.Exists(s.Space.Home()+"/"+name) || nearest(name, s.Store.Host.Home()) != ""
			})
		}
	}
	// The shims of rbenv's many forks name their root, and so need no variable.
	rel, _ := disk.Below(root, s.Store.Host.Home())
	shims, _ := disk.List(dir)
	if s.Seal != "" || len(shims) == 0 || disk.IsDir(s.Space.Home()+"/"+rel+"/versions") {
		return false
	}
	const limit = 64 << 10
	script, _ := disk.Read(dir+"/"+shims[len(shims)-1].Name(), limit)
	return bytes.Contains(script, []byte(`_ROOT="`+root))
}

// inProject reports whether a directory is in the work tree around the working directory, or else below that itself.
func (s Spec) inProject(dir string) bool {
	cwd, err := syscall.Getwd()
	home, _ := s.Store.Host.RealHome()
	if top := passthrough.WorkTree(cwd); err == nil && top != "" && !disk.Within(home, top) {
		cwd = top
	}
	resolved, _ := disk.Resolve(dir)
	return err == nil && !disk.Within(home, cwd) && disk.Within(resolved, cwd)
}

// nearest returns the directory that holds a name, from the working directory up, short of the home.
func nearest(name, home string) string {
	for dir, err := syscall.Getwd(); err == nil && !disk.Within(home, dir); dir = filepath.Dir(dir) {
		if disk.Exists(dir + "/" + name) {
			return dir
		}
	}
	return ""
}
