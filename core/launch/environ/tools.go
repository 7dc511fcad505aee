package environ

import (
	"bytes"
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/platform/disk"
)

func (s Spec) setToolVars(env hostenv.Env) {
	for tool := range assets.EachTool {
		for _, v := range tool.Vars {
			if (v.Scope != assets.CleanOnly || !s.layered()) && (v.If == "" || disk.Exists(s.Space.Home()+"/"+v.If)) {
				env[v.Name] = s.expand(v.Value)
			}
		}
	}
}

func (s Spec) expand(value string) string {
	before, rest, found := strings.Cut(value, "{")
	if !found {
		return value
	}
	dir, after, _ := strings.Cut(rest, "}")
	switch dir {
	case "home":
		dir = s.Home
	case "host":
		dir = s.Store.Host.Home()
	case "root":
		dir = s.Space.Root
	case "runtime":
		dir = s.RuntimeDir
	case "gnupg":
		dir = s.gnupgLink()
	case "plain":
		dir = PlainHome(s.RuntimeDir, s.Home)
	}
	return before + dir + s.expand(after)
}

// clearGitHelpers covers a .gitconfig that lacks the include of a new home, such as
// one copied from elsewhere: the helpers are then cleared right after the system's config.
func (s Spec) clearGitHelpers(env hostenv.Env, home string) {
	const limit = 1 << 20
	if config, _ := disk.Read(home+"/.gitconfig", limit); !bytes.Contains(config, []byte("quarters/gitconfig")) {
		env[hostenv.GitSystemVar] = s.RuntimeDir + "/" + assets.GitSystemConfig
	}
}

// configureGit outranks the files that a layer shows, which ask for keys that it hides. What the user passes in outranks this.
func (s Spec) configureGit(env hostenv.Env) {
	include := gitconfig.Parameter("include.path", s.RuntimeDir+"/"+assets.GitLayerConfig)
	env[gitconfig.ParametersVar] = strings.TrimSpace(include + " " + env[gitconfig.ParametersVar])
}

// sharedToolchains maps variables to the host's toolchains that the space has none of its own for.
func (s Spec) sharedToolchains() hostenv.Env {
	h, shared := s.Store.Host, hostenv.Env{}
	for tool := range assets.EachTool {
		chain := tool.Toolchain
		if chain.Var == "" {
			continue
		}
		usual := h.Home() + "/" + chain.Usual
		if rest, ok := disk.Below(chain.Usual, ".local/share"); ok && h.Env["XDG_DATA_HOME"] != "" {
			usual = h.Env["XDG_DATA_HOME"] + "/" + rest
		}
		dir := filepath.Clean(cmp.Or(h.Env[chain.Var], usual))
		if filepath.IsAbs(dir) && disk.IsDir(dir) && !disk.IsDir(s.Space.Home()+"/"+chain.Usual+"/"+chain.Installs) {
			shared[chain.Var] = dir
		}
	}
	return shared
}

// Toolchains lists the directories that a launch shares with the host: those of
// version managers, and the entries of the host's PATH that are inside its home.
// Each exists, and none is the home itself or inside another.
func (s Spec) Toolchains() []string {
	h := s.Store.Host
	dirs := slices.Collect(maps.Values(s.sharedToolchains()))
	realHome, _ := h.RealHome()
	homes := []string{h.Home(), cmp.Or(realHome, h.Home())}
	for _, dir := range s.HostPath() {
		dir = filepath.Clean(dir)
		inHome := slices.ContainsFunc(homes, func(home string) bool { return disk.Within(dir, home) })
		if inHome && filepath.IsAbs(dir) && disk.IsDir(dir) {
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(dirs)
	var outermost []string
	for _, dir := range dirs {
		holdsHome := slices.ContainsFunc(homes, func(home string) bool { return disk.Within(home, dir) })
		if !holdsHome && !slices.ContainsFunc(outermost, func(outer string) bool { return disk.Within(dir, outer) }) {
			outermost = append(outermost, dir)
		}
	}
	return outermost
}
