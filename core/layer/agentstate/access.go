package agentstate

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer"
	"example.com/quarters/platform/disk"
)

// Access is what one run reaches of its agents' real state.
type Access struct {
	// Direct are the directories that it uses in place: data, and the whole state of an agent that lies outside the home.
	Direct []settings.Share
	Doors  []Door
	// Logins are the real paths and the layer's paths of the files that are carried both ways while it lasts.
	Logins []string
}

// Door is the way by which an agent reaches its real directory, for its lock or its databases.
type Door struct {
	assets.AgentDoor
	Agent string
	Dir   string
	// Shut are the names in the directory that the door is not for, and that do not pass through in any case.
	Shut []string
}

// Writable lists the real directories that the run can change.
func (a Access) Writable() (dirs []string) {
	for _, share := range a.Direct {
		if !share.ReadOnly {
			dirs = append(dirs, share.Path)
		}
	}
	for _, door := range a.Doors {
		dirs = append(dirs, door.Dir)
	}
	return dirs
}

// AccessOf works it out for a run that does not have some of the agents.
func AccessOf(l *layer.Layer, hiddenAgents []string) (a Access, err error) {
	home := l.Ledger.Survey()
	for _, rel := range slices.Concat(home.Known, slices.Sorted(maps.Keys(home.Outside))) {
		traits := home.Of(rel)
		agent, _ := assets.OwnerOf(traits)
		if !traits.IsAgentState() || slices.Contains(hiddenAgents, agent.Name) {
			continue
		}
		if traits.Has(assets.Rotated) && !filepath.IsAbs(rel) {
			a.Logins = append(a.Logins, home.Real(rel), l.Ledger.Path(rel))
		}
		if err := a.add(home, agent, rel); err != nil {
			return a, err
		}
	}
	return a, nil
}

func (a *Access) add(home *inventory.Survey, agent assets.CodingAgent, rel string) error {
	traits, above, path := home.Of(rel), home.Of(pathtable.Parent(rel)), home.Real(rel)
	switch {
	case traits.Has(assets.Program):
		if !disk.IsDir(filepath.Dir(path)) {
			return nil
		}
		// Only what exists can be made read-only.
		a.Direct = append(a.Direct, settings.Share{Path: path, ReadOnly: true})
		return os.MkdirAll(path, 0o700)
	case !home.HasDir(rel):
	case filepath.IsAbs(rel) && !above.Has(assets.Agent) && !traits.IsNoise() && !traits.Has(assets.Remade):
		a.Direct = append(a.Direct, settings.Share{Path: path}) // no layer can catch a write there
	case filepath.IsAbs(rel):
	case traits.IsPlainAgentData() && !above.IsPlainAgentData():
		a.Direct = append(a.Direct, settings.Share{Path: path})
	case traits.Has(assets.AgentTop):
		if door, ok := doorAt(home, agent, rel); ok {
			a.Doors = append(a.Doors, door)
		}
	}
	return nil
}

func doorAt(home *inventory.Survey, agent assets.CodingAgent, dir string) (door Door, ok bool) {
	i := slices.IndexFunc(agent.Places, func(place assets.AgentPlace) bool { return place.Door.Var != "" })
	if i < 0 {
		return door, false
	}
	if place := agent.Places[i]; home.OwnSessions && len(place.Databases) > 0 {
		return door, false // they list the sessions, so the layer has its own
	}
	door = Door{AgentDoor: agent.Places[i].Door, Agent: agent.Name, Dir: home.Real(dir)}
	if door.LinuxOnly && runtime.GOOS != "linux" {
		return door, false
	}
	entries, err := disk.List(door.Dir)
	hasFile := door.File == ""
	for _, entry := range entries {
		traits := home.Of(dir + "/" + entry.Name())
		hasFile = hasFile || entry.Name() == door.File
		isFor := traits.Has(assets.Database) || slices.Contains(door.Uses, entry.Name())
		switch {
		case isFor && (traits.Has(assets.Hidden) || entry.Type() == fs.ModeSymlink):
			return door, false // it would uncover that, or lead nowhere
		case isFor:
		case traits.IsPlainAgentData() && entry.IsDir() && len(home.UnwantedIn(door.Dir+"/"+entry.Name())) == 0:
		default:
			door.Shut = append(door.Shut, entry.Name())
		}
	}
	return door, err == nil && hasFile
}
