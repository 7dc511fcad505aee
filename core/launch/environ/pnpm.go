package environ

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc"
	"example.com/quarters/platform/sandbox"
)

// pnpm writes its store's path into a project, and then works there with no other. Left to itself,
// it also makes a store in the project when it cannot hard-link from the home. So a run is told the host's path.

// PnpmStoreVar names the store to pnpm 11 and later.
const PnpmStoreVar = "pnpm_config_store_dir"

// Earlier versions read this one, which makes npm warn.
const oldPnpmStoreVar = "npm_config_store_dir"

func (s Spec) setPnpmStore(env hostenv.Env) {
	h := s.Store.Host
	project, usual := nearest("package.json", h.Home()), s.UsualPnpmStore()
	has := func(name string) bool { return project != "" && disk.Exists(project+"/"+name) }
	usesOtherManager := !has("pnpm-lock.yaml") && slices.ContainsFunc([]string{"package-lock.json", "yarn.lock", "bun.lock", "bun.lockb"}, has)
	namesOwnStore := project != "" && storeDirIn(project+"/.npmrc", project+"/pnpm-workspace.yaml") != ""
	// Outside a project, a run may start one. In a plain space that matters only within a repository.
	mayStartProject := func() bool { return disk.IsDir(usual) && (s.Seal != "" || nearest(".git", h.Home()) != "") }
	if usesOtherManager || namesOwnStore || (project == "" && !mayStartProject()) {
		return
	}
	own, store := s.OwnPnpmStore(), s.hostPnpmStore(project)
	if store == "" && s.layered() {
		// pnpm finds its store on another disk by making hard links, and none leads out of a project that passes through.
		store = own
		if used := storeDirIn(project + "/node_modules/.modules.yaml"); filepath.IsAbs(used) {
			store = filepath.Dir(used) // its last part is the version
		}
	}
	_, missing := proc.Look("pnpm", h.Env["PATH"])
	switch {
	case missing != nil && (s.Seal == "" || !has("pnpm-lock.yaml")):
		return
	case missing != nil, store == "" && s.Confined:
		store = own
	case store == "":
		return
	case s.Seal != hostenv.HomeView && has("node_modules") && disk.Within(storeDirIn(project+"/node_modules/.modules.yaml"), own):
		store = own
	case !s.canUsePnpmStore(store):
		if has("pnpm-lock.yaml") {
			s.Notice("pnpm cannot use the host's store here, so run pnpm install whenever you change sides, or set store-dir in the project.")
		}
		store = own
	}
	env[PnpmStoreVar] = store
	if !disk.IsDir(store+"/v11") || disk.IsDir(store+"/v10") || disk.IsDir(store+"/v3") {
		env[oldPnpmStoreVar] = store
	}
}

func (s Spec) canUsePnpmStore(store string) bool {
	inHome := disk.Within(store, s.Store.Host.Home())
	switch {
	case !inHome:
		return !s.Confined && !s.isReadOnly(store)
	case s.atOwnPath():
		return store == s.UsualPnpmStore()
	}
	return s.Seal != hostenv.Confined || sandbox.CheckNamespaces() == nil
}

// OwnPnpmStore is where the space keeps pnpm's packages when it does not use the host's.
func (s Spec) OwnPnpmStore() string { return s.Home + "/" + pnpmHome() + "/store" }

// UsualPnpmStore is the host's store unless a setting names another.
func (s Spec) UsualPnpmStore() string {
	h := s.Store.Host
	if data := h.Env["XDG_DATA_HOME"]; data != "" && h.Env["PNPM_HOME"] == "" {
		return filepath.Join(data, "pnpm", "store")
	}
	return filepath.Join(cmp.Or(h.Env["PNPM_HOME"], h.Home()+"/"+pnpmHome()), "store")
}

func pnpmHome() string {
	if runtime.GOOS == "darwin" {
		return "Library/pnpm"
	}
	return ".local/share/pnpm"
}

// hostPnpmStore is empty for a project on another disk than the home, where pnpm picks a store on that disk.
func (s Spec) hostPnpmStore(project string) string {
	h := s.Store.Host
	config := cmp.Or(h.Env["XDG_CONFIG_HOME"], h.Home()+"/.config") + "/pnpm"
	if runtime.GOOS == "darwin" && h.Env["XDG_CONFIG_HOME"] == "" {
		config = h.Home() + "/Library/Preferences/pnpm"
	}
	named := cmp.Or(h.Env[PnpmStoreVar], h.Env[oldPnpmStoreVar], storeDirIn(config+"/config.yaml", config+"/rc", h.Home()+"/.npmrc"))
	if rest, inHome := strings.CutPrefix(named, "~/"); inHome {
		return filepath.Join(h.Home(), rest)
	} else if filepath.IsAbs(named) {
		return filepath.Clean(named)
	}
	here, hereErr := os.Stat(cmp.Or(project, "."))
	home, homeErr := os.Stat(h.Home())
	if named != "" || cmp.Or(hereErr, homeErr) != nil || disk.Device(here) != disk.Device(home) {
		return ""
	}
	return s.UsualPnpmStore()
}

// storeDirIn returns the first store that pnpm's files name, in any of their three syntaxes.
func storeDirIn(files ...string) string {
	const limit, padding = 16 << 20, " \t\r\n\"',"
	for _, file := range files {
		text, _ := disk.Read(file, limit)
		for line := range strings.Lines(string(text)) {
			if at := strings.IndexAny(line, "=:"); at > 0 && slices.Contains([]string{"store-dir", "storeDir"}, strings.Trim(line[:at], padding)) {
				return strings.Trim(line[at+1:], padding)
			}
		}
	}
	return ""
}
