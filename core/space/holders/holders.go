// Package holders finds and stops what runs in a space: its supervisors, and
// what outlived them. It is best effort: a process that clears its environment,
// has no mount of the space and listens on none of its sockets is not seen.
package holders

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/proc"
)

// Holder is the top process of one tree that runs in a space.
type Holder struct {
	proc.Process
	Detached bool // its supervisor is gone
	// Agent says that it is the space's own ssh-agent, gpg-agent or idle ssh connection, which is stopped without asking.
	Agent bool
	Below []proc.Process // all that it has started and that still runs, parents first
}

// Label names the holder, and the programs below it, such as the editor in a shell.
func (h Holder) Label() string {
	if len(h.Below) == 0 {
		return h.Command
	}
	return h.Command + " (" + h.NamesBelow() + ")"
}

// NamesBelow lists the programs below the holder, each once.
func (h Holder) NamesBelow() string {
	var names []string
	for _, process := range h.Below {
		if !slices.Contains(names, process.Command) {
			names = append(names, process.Command)
		}
	}
	return human.List(names, 10)
}

// Equal reports whether nothing has changed in a holder's tree.
func (h Holder) Equal(other Holder) bool {
	return h.Process == other.Process && h.Detached == other.Detached && slices.Equal(h.Below, other.Below)
}

// Age is how long the holder has run.
func (h Holder) Age() time.Duration { return time.Since(h.Started) }

// Census is one look at the process table, for any number of spaces.
type Census struct {
	byRoot      map[string][]int
	bySource    map[string][]int
	runtimeDirs map[string][]string // by the space's key
	connections map[int]string      // the control socket of each ssh connection that stays open, by pid
}

// Take looks at the process table.
func Take(store space.Store) (Census, error) {
	census := Census{byRoot: map[string][]int{}, bySource: map[string][]int{}, runtimeDirs: map[string][]string{}, connections: map[int]string{}}
	marked, err := proc.FindMarked(hostenv.SpaceRootVar, space.MountSourcePrefix)
	for _, marks := range marked {
		census.byRoot[marks.Variable] = append(census.byRoot[marks.Variable], marks.PID)
		if socket, ok := controlSocket(marks.Title); ok {
			census.connections[marks.PID] = socket
		}
		for _, source := range marks.MountSources {
			source, _, _ = strings.Cut(source, ".") // the id of a run may follow
			census.bySource[source] = append(census.bySource[source], marks.PID)
		}
	}
	for _, base := range store.TrustedRuntimeBases() {
		entries, _ := os.ReadDir(base)
		for _, entry := range entries {
			census.runtimeDirs[entry.Name()] = append(census.runtimeDirs[entry.Name()], base+"/"+entry.Name())
		}
	}
	return census, err
}

// Find lists the holders of one space.
func Find(store space.Store, sp space.Space) ([]Holder, error) {
	census, err := Take(store)
	return census.Of(sp), err
}

// Of lists a space's holders, oldest first. A supervisor is named after the command that it runs.
func (c Census) Of(sp space.Space) []Holder {
	return tops(c.members(sp, proc.Enrolled(sp.RosterPath())))
}

// Detached is Of for a space that is known to have no supervisor.
func (c Census) Detached(sp space.Space) []Holder {
	if len(c.byRoot)+len(c.runtimeDirs) == 0 {
		return nil
	}
	return tops(c.members(sp, nil))
}

func tops(members map[int]Holder) []Holder {
	var found []Holder
	for _, member := range members {
		if member.Detached && descends(member.Process, members) {
			continue
		}
		member.Below = descendants(member.PID)
		if !member.Detached && len(member.Below) > 0 {
			member.Command, member.Below = member.Below[0].Command, member.Below[1:]
		}
		found = append(found, member)
	}
	slices.SortFunc(found, func(a, b Holder) int {
		return cmp.Or(a.Started.Compare(b.Started), a.PID-b.PID)
	})
	return found
}

// descendants leaves out this process, which may have been started in the space.
func descendants(pid int) []proc.Process {
	all := proc.Children(pid)
	for i := 0; i < len(all); i++ {
		all = append(all, proc.Children(all[i].PID)...)
	}
	return slices.DeleteFunc(all, func(p proc.Process) bool { return p.PID == os.Getpid() })
}

// Mounted lists the processes that can see the space's mounts.
func (c Census) Mounted(sp space.Space) []int { return c.bySource[sp.MountSource()] }

// members are all the processes that are known to be in the space, by pid.
func (c Census) members(sp space.Space, supervisors []int) map[int]Holder {
	members := map[int]Holder{}
	add := func(pid int, detached bool) {
		if process, ok := proc.Lookup(pid); ok && pid != os.Getpid() {
			_, isConnection := c.connections[pid]
			members[pid] = Holder{Process: process, Detached: detached, Agent: detached && (IsHelper(process) || isConnection)}
		}
	}
	for _, pid := range slices.Concat(c.byRoot[sp.Root], c.Mounted(sp), c.connectionsOf(sp)) {
		add(pid, true)
	}
	for _, dir := range c.runtimeDirs[sp.Key()] {
		for _, pid := range servers(sp, dir) {
			add(pid, true)
		}
	}
	for _, pid := range supervisors {
		add(pid, false)
	}
	return members
}

// descends reports whether a process runs below a member, perhaps by way of one that cleared its environment.
func descends(process proc.Process, members map[int]Holder) bool {
	for ok := true; ok && process.Parent > 1; process, ok = proc.Lookup(process.Parent) {
		if _, member := members[process.Parent]; member {
			return true
		}
	}
	return false
}

// everyone lists the members and all that runs below them.
func (c Census) everyone(sp space.Space) []Holder {
	members := c.members(sp, proc.Enrolled(sp.RosterPath()))
	all := slices.Collect(maps.Values(members))
	for i := 0; i < len(all); i++ {
		for _, child := range proc.Children(all[i].PID) {
			if _, known := members[child.PID]; !known && child.PID != os.Getpid() {
				all = append(all, Holder{Process: child, Detached: true})
			}
		}
	}
	return all
}
