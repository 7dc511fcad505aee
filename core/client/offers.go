package client

import (
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/binding"
	"example.com/quarters/platform/disk"
)

// NamedDirectories lists those that the user's git config gives settings of their own, by includeIf, and that no space has yet.
func NamedDirectories(store space.Store) (dirs []string) {
	h := store.Host
	bindings, _ := binding.Load(store) // binding one reports damage
	config, _ := gitconfig.Read(h.Home(), gitconfig.GlobalPaths(h.Env)...)
	for _, s := range config {
		condition, pattern, _ := strings.Cut(s.Subsection, ":")
		if !s.Includes() || strings.TrimSuffix(condition, "/i") != "gitdir" {
			continue
		}
		for _, ending := range []string{"**", "/", ".git", "/"} {
			pattern = strings.TrimSuffix(pattern, ending)
		}
		dir := settings.ExpandHome(pattern, h.Home())
		resolved, _ := disk.Resolve(dir)
		_, bound := bindings.CleanAt(resolved)
		couldBeClients := filepath.IsAbs(dir) && disk.IsDir(dir) && dir != h.Home()
		if couldBeClients && !bound && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// NameFor suggests a space's name for a directory. It is empty if the directory's own name gives none.
func NameFor(dir string) string {
	name := strings.NewReplacer(" ", "-", ".", "-").Replace(filepath.Base(dir))
	if space.CheckName(name) != nil {
		return ""
	}
	return name
}
