package holders

import (
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"example.com/quarters/assets"
	"example.com/quarters/platform/proc"
)

// A server that has not ended after this long has work to finish.
const idleServerEnds = 2 * time.Second

// DismissAgentServers is given all that is left of a launch, and returns what is worth waiting for. An agent's
// server is not, while another program may use it. After that it is asked to end, and stays only for as long as it has work.
func DismissAgentServers(programs []proc.Process) (awaited []proc.Process) {
	servers := map[int]Holder{}
	for _, program := range programs {
		if isAgentServer(program) {
			servers[program.PID] = Holder{Process: program}
		}
	}
	others := slices.DeleteFunc(slices.Clone(programs), func(program proc.Process) bool {
		_, isServer := servers[program.PID]
		return isServer || descends(program, servers)
	})
	if len(servers) == 0 || len(others) > 0 {
		return others
	}
	for _, server := range servers {
		_ = server.Signal(unix.SIGHUP) // one that cannot be asked is waited for like any program
	}
	var all []Holder
	for _, program := range programs {
		all = append(all, Holder{Process: program})
	}
	for _, busy := range survivors(all, idleServerEnds) {
		awaited = append(awaited, busy.Process)
	}
	return awaited
}

// DismissAgentServersBelow does that for all that a process has started or adopted, but for helpers.
func DismissAgentServersBelow(pid int) {
	DismissAgentServers(slices.DeleteFunc(descendants(pid), IsHelper))
}

func isAgentServer(process proc.Process) bool {
	return slices.ContainsFunc(assets.AgentServers, func(server assets.AgentServer) bool {
		isMark := func(argument string) bool { return slices.Contains(server.Arguments, argument) }
		return process.Command == server.Command && slices.ContainsFunc(proc.Arguments(process.PID), isMark)
	})
}
