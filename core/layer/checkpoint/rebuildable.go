package checkpoint

import (
	"path"
	"slices"
	"strings"

	"example.com/quarters/platform/disk"
)

// What tools put at the top of the directories that they make. With anything else in it, one is the user's too.
var (
	environmentNames = strings.Fields(`
		pyvenv.cfg conda-meta CACHEDIR.TAG .gitignore .lock .DS_Store .Python .messages.txt
		bin sbin lib lib64 libexec include share etc man ssl var compiler_compat Lib Scripts Include`)
	profileNames = []string{"debug", "release"}
	buildNames   = []string{"debug", "release", "classes", "test-classes", "maven-status", "streams"}
	buildFiles   = []string{"Cargo.toml", "pom.xml", "build.sbt", "project.clj", "deps.edn"}
)

// IsRebuildable reports whether a directory with those sorted names in it looks like installed packages or a cache.
func IsRebuildable(dir string, names []string) bool { return rebuildable(dir, names) != "" }

// rebuildable says, from a directory's real path and the sorted names in it, why a tool can make it again, if one can.
func rebuildable(dir string, names []string) Reason {
	has := func(name string) bool {
		_, found := slices.BinarySearch(names, name)
		return found
	}
	switch base := path.Base(dir); {
	case base == "node_modules", base == "site-packages" && strings.HasPrefix(path.Base(path.Dir(dir)), "python"):
		return installed
	case base == "__pycache__":
		return cache
	case has("pyvenv.cfg") || has("conda-meta"):
		if !slices.ContainsFunc(names, isForeignToEnvironment) {
			return installed
		}
	case has("CACHEDIR.TAG"):
		return cache
	case base == "target" && slices.ContainsFunc(buildNames, has):
		onlyProfiles := !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(profileNames, name) })
		if onlyProfiles || slices.ContainsFunc(buildFiles, func(name string) bool { return disk.Exists(path.Join(dir, "..", name)) }) {
			return cache
		}
	}
	return ""
}

// Conda also has a directory for each platform that it can compile for.
func isForeignToEnvironment(name string) bool {
	return !slices.Contains(environmentNames, name) && !strings.Contains(name, "-conda")
}
