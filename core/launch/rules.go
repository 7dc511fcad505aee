package launch

import (
	"cmp"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/launch/network"
	"example.com/quarters/core/space"
)

// checkRules refuses settings that make no sense for the kind of space, or beside each other.
func checkRules(sp space.Space, rules settings.Settings) error {
	layered := sp.Kind == space.Layered
	switch {
	case layered && rules.HomeView:
		return fault.New(fault.Unsupported, "a home view is for clean spaces, and %q is layered", sp.Name).
			WithHint("leave it out: the overlay backend already covers the home at its own path")
	case !layered && (rules.Backend != "" || rules.Unguarded):
		return fault.New(fault.Unsupported, "%q is a clean space, so it has no backend and no guard", sp.Name).
			WithHint("leave out backend and --unguarded")
	case !layered && rules.Agents != nil:
		return fault.New(fault.Unsupported, "%q is a clean space, so its agents have logins of their own", sp.Name).
			WithHint("leave out agents and --agent")
	case !layered && len(rules.Lend) > 0:
		return fault.New(fault.Unsupported, "%q is a clean space, which has credentials of its own and is lent none", sp.Name).
			WithHint("leave out lend, or use a layered space")
	case !layered && rules.LimitsNetwork():
		return network.NotForClean(sp)
	case !network.HasNamespaces && len(netrule.Set(rules.Network)) > 0:
		return network.Check()
	case rules.LimitsNetwork() && rules.Unguarded:
		// Without the guard, a run could change its own rules, or have a program on the host connect for it.
		var needsGuard error = fault.New(fault.InvalidInput, "a network limit needs the guard").WithHint("leave out either the limit or --unguarded")
		return cmp.Or(network.Check(), needsGuard)
	case rules.Confine && rules.Unguarded:
		return fault.New(fault.InvalidInput, "confinement needs the guard").WithHint("leave out either --confine or --unguarded")
	}
	return nil
}

func onlyLinux() error {
	return fault.New(fault.Unsupported, "only Linux has home views and confinement").WithHint("leave out --home-view and --confine")
}
