package inventory

import (
	"example.com/quarters/assets"
	"example.com/quarters/core/home/sshconfig"
)

// visitNamedKeys hides the keys that ssh's config names, wherever they are.
func (s surveyor) visitNamedKeys() {
	variable := func(name string) (string, bool) { return s.Moves[name], name != "HOME" && s.Moves[name] != "" }
	keys, err := sshconfig.User{Home: s.RealHome, Alias: s.Home, Variable: variable}.Keys()
	s.fail(err)
	for _, key := range keys {
		if name := s.Relative(key); !s.Of(name).Has(assets.Hidden) && !s.Of(name).Has(assets.Shown) {
			s.Mark(name, assets.Hidden)
			s.visit(name, assets.Hidden)
		}
	}
}
