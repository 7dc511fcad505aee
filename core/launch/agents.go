package launch

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"example.com/quarters/assets"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/agentstate"
	"example.com/quarters/core/space/hostenv"
	"example.com/quarters/core/space/settings"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/sandbox"
)

// agents names the agents whose state this run may use, and reports whether it needs them.
// A shell has them all only because the user may start any in it.
func (s *session) agents() (names []string, needed bool) {
	if s.rules.Agents != nil {
		return s.rules.Agents, true
	}
	for _, agent := range assets.Agents {
		if len(s.Command) > 0 && slices.Contains(agent.Commands, filepath.Base(s.Command[0])) {
			return []string{agent.Name}, true
		}
	}
	if s.Trial {
		return nil, false
	}
	return assets.AgentNames(), false
}

func (s *session) hiddenAgents() []string {
	passing, _ := s.agents()
	return slices.DeleteFunc(assets.AgentNames(), func(name string) bool { return slices.Contains(passing, name) })
}

// mayBeJoined reports whether a later launch can bring in an agent that this one is started without.
func (s *session) mayBeJoined() bool {
	hidesSome := len(s.hiddenAgents()) > 0
	return hidesSome && !s.Trial && layer.CanRefuseCopies()
}

// checkAgents sees to it that this run asks only for the agents that it can have beside the runs under way.
// It fails if it needs another.
func (s *session) checkAgents(l *layer.Layer, wanted *inventory.Concealment) error {
	passing, needed := s.agents()
	lacking := slices.DeleteFunc(slices.Clone(passing), func(name string) bool { return !slices.Contains(l.Setup().HiddenAgents, name) })
	switch {
	case len(lacking) == 0 || l.Setup().Joinable:
		return nil
	case needed:
		return fault.New(fault.SpaceActive, "what runs in %q was started with the login of %s hidden", s.Space.Name, human.List(lacking, 4)).
			WithHint("use another space; or stop this one, and name all its agents in the setting agents: quarters edit %s", s.Space.Name)
	case len(s.Command) == 0:
		s.notice("Only the agents that already run here have their logins. To have more at once, set agents with: quarters edit %s", s.Space.Name)
	}
	wanted.HiddenAgents = slices.Sorted(slices.Values(append(wanted.HiddenAgents, lacking...)))
	return nil
}

// openDoors points agents at their real directories, for their locks and databases. The user's own value for such a variable stands.
func (s *session) openDoors(l *layer.Layer, doors []agentstate.Door, env hostenv.Env) error {
	for _, door := range doors {
		if _, chosen := env[door.Var]; chosen {
			continue
		}
		at := door.Dir
		if s.plan.Empty() || !l.Choice().CanHoldBack() {
			s.admit(settings.Share{Path: door.Dir})
		} else {
			at = s.runtimeShare().Path + "/agents/" + door.Agent
			// No one may list their directory, or a careless rm -rf would go through them.
			if err := cmp.Or(os.MkdirAll(at, 0o700), os.Chmod(filepath.Dir(at), 0o300)); err != nil {
				return err
			}
			s.plan.Doors = append(s.plan.Doors, sandbox.Door{Dir: door.Dir, At: at, Shut: door.Shut})
		}
		env[door.Var] = filepath.Join(at, door.File)
	}
	return nil
}
