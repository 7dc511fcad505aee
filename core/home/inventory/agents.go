package inventory

import (
	"io/fs"
	"maps"
	"slices"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/pathtable"
)

// hideAgents takes away the state of the agents that the runs do not have. Where others may join, each launch does so for itself.
func (s surveyor) hideAgents() {
	for _, agent := range assets.Agents {
		if !s.Joinable && slices.Contains(s.HiddenAgents, agent.Name) {
			for _, place := range agent.Places {
				s.Add(place.Path, assets.Agent|assets.Hidden)
			}
		}
	}
}

// keepSessions makes agents' sessions histories, which start empty in a layer and stay there.
func (s surveyor) keepSessions() {
	for _, agent := range assets.Agents {
		for _, place := range agent.Places {
			for _, glob := range place.Sessions {
				s.Add(place.Path+"/"+glob, assets.Agent|assets.History)
			}
		}
	}
}

// StateOf lists the paths that hold the state of some agents, whether or not the home has them: their
// places, and where links have put their data. It leaves out what is hidden already, or shown by a setting.
func (s *Survey) StateOf(agents []string) (rels []string) {
	var owners assets.Trait
	for _, name := range agents {
		owners |= assets.Owner(name)
	}
	for _, rel := range slices.Concat(s.Known, slices.Sorted(maps.Keys(s.Outside))) {
		traits := s.Of(rel)
		isPrivate := traits.Has(assets.AgentTop|assets.Login) || traits.IsPlainAgentData()
		if !traits.Has(owners) || !isPrivate || traits.Has(assets.Hidden|assets.Shown) || s.Of(pathtable.Parent(rel)).Has(owners) {
			continue
		}
		if kind, _ := s.kind(rel); kind != fs.ModeSymlink {
			rels = append(rels, rel)
		}
	}
	return rels
}

// visitAgentLinks takes the links at the top of an agent's directory for dotfile links, so that a write through one is caught.
func (s surveyor) visitAgentLinks() {
	for _, dir := range slices.Clone(s.Known) {
		if traits := s.Of(dir); !traits.Has(assets.AgentTop) || traits.Has(assets.Hidden) || s.ForCopy {
			continue
		}
		for _, name := range s.sortedNames(s.Real(dir)) {
			link := dir + "/" + name
			if s.list(s.Real(dir))[name] != fs.ModeSymlink || !s.Of(link).Has(assets.AgentCode) {
				continue
			}
			if target, ok := s.locate(link, assets.Cloned, true); ok {
				s.Mark(target, assets.AgentCode)
			}
		}
	}
}

// spareAgentSettings leaves an agent that passes the keys in its settings.
func (s surveyor) spareAgentSettings() {
	for _, agent := range assets.Agents {
		if s.ForCopy || slices.Contains(s.HiddenAgents, agent.Name) {
			continue
		}
		for _, name := range agent.OtherSettings {
			if rel, ok := s.locate(name, 0, false); ok {
				s.spare(name)
				s.spare(rel)
			}
		}
	}
}

// isAgents reports what is hidden only as an agent's state. Its links lead to skills and instructions, which other agents and projects share.
func (s surveyor) isAgents(name string) bool {
	return s.Of(name).Has(assets.Agent) && !s.Of(name).Has(assets.Unwanted) && !s.ForCopy
}
