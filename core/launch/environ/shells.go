package environ

import (
	"cmp"
	"os"
	"path/filepath"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/platform/proc"
)

// hookFish adds a directory to those in which every fish looks for the start-up files of packages.
func (s Spec) hookFish(env hostenv.Env) {
	env["XDG_DATA_DIRS"] = cmp.Or(env["XDG_DATA_DIRS"], "/usr/local/share:/usr/share") + ":" + s.RuntimeDir + "/" + assets.DataDir
}

func linkFishHook(dataDir string) error {
	dir := dataDir + "/fish/vendor_conf.d"
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return link(filepath.Join(dataDir, "..", assets.FishHook), dir+"/quarters-hook.fish")
}

// addStarters leaves out a program that the host lacks, or it would seem to be installed.
func (s fileMaker) addStarters(bin *directory) {
	for _, name := range assets.Starters {
		if _, err := proc.Look(name, s.Store.Host.Env["PATH"]); err == nil {
			bin.ensure(name, 0, func(path string) error { return putAsset(assets.StarterScript, path, 0o700) })
		}
	}
}
