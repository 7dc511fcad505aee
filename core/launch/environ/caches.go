package environ

import (
	"cmp"
	"path/filepath"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/text/human"
)

// moveCachesIn gives a layered run a cache of its own for each that the user keeps where it may not write.
func (s Spec) moveCachesIn(env hostenv.Env) {
	h := s.Store.Host
	for _, cache := range assets.MovableCaches {
		path := h.Env[cache.Var]
		if path == "" && cache.Usual != "" {
			parent := filepath.SplitList(cmp.Or(h.Env[cache.ParentVar], filepath.Join(h.Home(), cache.Parent)))[0]
			path = filepath.Join(parent, cache.Usual)
		}
		if s.isReadOnly(path) {
			env[cache.Var] = filepath.Join(s.Home, assets.MovedCaches, cache.Name)
		}
	}
	for _, name := range assets.ToolHomeVars {
		if dir := h.Env[name]; s.isReadOnly(dir) {
			s.Notice("%s is outside your home, and so read-only. To let it through, add: --share %s", name, human.ShellWord(dir))
		}
	}
}

func (s Spec) isReadOnly(path string) bool {
	return s.ReadOnlyOutside != nil && filepath.IsAbs(path) && s.ReadOnlyOutside(path)
}
