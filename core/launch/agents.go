package launch

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/agentstate"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/sandbox"
)

// agentChoice says whose logins and state a layered run may use.
type agentChoice struct {
	names []string
	// needed is unset for a shell, which has them all only because the user may start any in it.
	needed bool
	// joinable lets a later launch bring in an agent that this one is started without.
	joinable bool
	// command is the agent that the launch starts, if it is one.
	command string
}

func chooseAgents(req Request, rules settings.Settings) agentChoice {
	var choice agentChoice
	agent, isAgent := assets.AgentOfCommand(req.Command)
	switch {
	case rules.Agents != nil:
		choice = agentChoice{names: rules.Agents, needed: true}
	case isAgent:
		choice = agentChoice{names: []string{agent.Name}, needed: true}
	case !req.Trial:
		choice = agentChoice{names: assets.AgentNames()}
	}
	choice.command = agent.Name
	choice.joinable = len(choice.hidden()) > 0 && !req.Trial && layer.CanRefuseCopies()
	return choice
}

func (c agentChoice) hidden() []string {
	return slices.DeleteFunc(assets.AgentNames(), func(name string) bool { return slices.Contains(c.names, name) })
}

// keys names the variables with API keys that the command gets, as it gets its login.
func (c agentChoice) keys(host hostenv.Env) (names []string) {
	if !slices.Contains(c.names, c.command) {
		return nil
	}
	for _, name := range assets.StartOf(c.command).Keys {
		if host[name] != "" {
			names = append(names, name)
		}
	}
	return names
}

// tellOfWithheldKey is for an agent behind another command, such as timeout. It would only say that it is not logged in.
func (r *layeredLaunch) tellOfWithheldKey(env hostenv.Env) {
	if r.agents.command != "" || r.Trial {
		return
	}
	for word := range strings.FieldsSeq(strings.Join(r.Command, " ")) {
		agent, isAgent := assets.AgentOfCommand([]string{word})
		if !isAgent {
			continue
		}
		keys := assets.StartOf(agent.Name).Keys
		onHost := slices.IndexFunc(keys, func(key string) bool { return r.Store.Host.Env[key] != "" })
		if onHost >= 0 && !slices.ContainsFunc(keys, func(key string) bool { return env[key] != "" }) {
			r.notices.add("%s gets %s by itself only when it is the command. To pass it, add: --inherit %[2]s", agent.Name, keys[onHost])
			return
		}
	}
}

// checkAgents sees to it that this run asks only for the agents that it can have beside the runs under way.
// It fails if it needs another.
func (r *layeredLaunch) checkAgents(wanted *inventory.Concealment) error {
	running := r.layer.Ledger.Setup()
	lacking := slices.DeleteFunc(slices.Clone(r.agents.names), func(name string) bool { return !slices.Contains(running.HiddenAgents, name) })
	switch {
	case len(lacking) == 0 || running.Joinable:
		return nil
	case r.agents.needed:
		return fault.New(fault.SpaceActive, "what runs in %q was started with the login of %s hidden", r.Space.Name, human.List(lacking, 4)).
			WithHint("use another space; or stop this one, and name all its agents in the setting agents: quarters edit %s", r.Space.Name)
	case len(r.Command) == 0:
		r.notices.add("Only the agents that already run here have their logins. To have more at once, set agents with: quarters edit %s", r.Space.Name)
	}
	wanted.HiddenAgents = slices.Sorted(slices.Values(append(wanted.HiddenAgents, lacking...)))
	return nil
}

// openDoors points agents at their real directories, for their locks and databases. The user's own value for such a variable stands.
func (r *layeredLaunch) openDoors(doors []agentstate.Door, env hostenv.Env) (err error) {
	for _, door := range doors {
		if _, chosen := env[door.Var]; chosen {
			continue
		}
		at := door.Dir
		if !r.canMount() {
			r.fence.Admit(settings.Share{Path: door.Dir})
		} else {
			if at, err = r.makeDoorway("agents/" + door.Agent); err != nil {
				return err
			}
			r.fence.Doors = append(r.fence.Doors, sandbox.Door{Dir: door.Dir, At: at, Shut: door.Shut})
		}
		env[door.Var] = filepath.Join(at, door.File)
	}
	return nil
}

// canMount reports whether the run will have mounts of its own.
func (r *layeredLaunch) canMount() bool { return !r.fence.Empty() && r.layer.Choice().CanHoldBack() }

// makeDoorway makes a directory to mount a door on, below the runtime directory.
func (r *layeredLaunch) makeDoorway(name string) (string, error) {
	at := r.fence.RuntimeDir().Path + "/" + name
	// An earlier run may have left a link there.
	for _, path := range []string{filepath.Dir(at), at} {
		if info, _ := disk.Lookup(path); info != nil && !info.IsDir() {
			_ = os.Remove(path) // if it stays, it is no directory to make anything in
		}
	}
	// No one may list the directory above, or a careless rm -rf would go through the doors.
	return at, cmp.Or(os.MkdirAll(at, 0o700), os.Chmod(filepath.Dir(at), 0o300))
}

// behindShutDoors lists what the doors keep from the run, and what does not pass through by another way.
func (r *layeredLaunch) behindShutDoors() (paths []string) {
	for _, door := range r.fence.Doors {
		for _, name := range door.Shut {
			path := door.Dir + "/" + name
			if !slices.ContainsFunc(r.fence.Policy.Write, func(written string) bool { return disk.Within(written, path) }) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
