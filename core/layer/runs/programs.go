package runs

import (
	"fmt"
	"slices"
	"strconv"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/holders"
	"example.com/quarters/platform/proc"
)

// Mark is what tells a run's processes from all others. Each has it in its environment and,
// where there are mounts, as the source of one, which a program cannot shed.
func (id ID) Mark(sp space.Space) string { return sp.MountSource() + "." + strconv.Itoa(int(id)) }

// Remaining is what is left of a run.
type Remaining struct {
	Programs []proc.Process
	// Helpers are servers such as ssh-agent, which start again when they are needed. They keep no run alive.
	Helpers []proc.Process
}

// Remaining searches the process table for the run. The known processes belong to it even if they bear no mark.
// If only agents' servers are left, it ends those that have no work.
func (id ID) Remaining(sp space.Space, known []proc.Process) (left Remaining) {
	mark := id.Mark(sp)
	var pids []int
	for _, process := range known {
		if process.Alive() {
			pids = append(pids, process.PID)
		}
	}
	marked, _ := proc.FindMarked(hostenv.RunVar, mark) // what can be seen of the process table is all there is to go by
	for _, each := range marked {
		if each.Variable == mark || slices.Contains(each.MountSources, mark) {
			pids = append(pids, each.PID)
		}
	}
	slices.Sort(pids)
	someEnded := false
	for _, pid := range slices.Compact(pids) {
		process, running := proc.Lookup(pid)
		switch {
		case !running:
			someEnded = true
		case holders.IsHelper(process):
			left.Helpers = append(left.Helpers, process)
		default:
			left.Programs = append(left.Programs, process)
		}
	}
	found := len(left.Programs)
	left.Programs = holders.DismissAgentServers(left.Programs)
	if len(left.Programs) == 0 && (someEnded || found > 0) {
		return id.Remaining(sp, left.Helpers) // it may have started another at the last moment
	}
	return left
}

// Tops names the programs that no other of them has started, as "tmux (pid 7)".
func (r Remaining) Tops() (names []string) {
	for _, program := range r.Programs {
		isParent := func(other proc.Process) bool { return other.PID == program.Parent }
		if !slices.ContainsFunc(r.Programs, isParent) {
			names = append(names, fmt.Sprintf("%s (pid %d)", program.Command, program.PID))
		}
	}
	return names
}
