package launch

import (
	"example.com/quarters/core/fault"
	"example.com/quarters/core/launch/network"
	"example.com/quarters/core/launch/services"
	"example.com/quarters/core/layer/overlay"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/sandbox"
)

// Ability is something that launches can use if the machine has it.
type Ability struct {
	Name string
	Err  error // why not, with how to get it; nil if it is there
}

// Abilities tries each facility in a process that then exits.
func Abilities(store space.Store) []Ability {
	return []Ability{
		{string(sandbox.Namespaces), withProfile(fault.ExplainSetup(sandbox.CheckNamespaces()))},
		{string(sandbox.OverlayFS), overlay.Probe(store)},
		{string(sandbox.Guard), fault.ExplainSetup(sandbox.CheckGuard())},
		{"network limit", network.Check()},
		{"socket guard", services.Check(store.Host)},
	}
}
