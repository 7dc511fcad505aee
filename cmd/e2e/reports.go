package e2e

import "strconv"

// SpaceStatus is a space as the status command gives it.
type SpaceStatus struct {
	Name, Health string
	LeaseState   string `json:"lease_state"`
	Waiting      int
	Holders      []struct {
		PID      int
		Command  string
		Detached bool
	}
	Layer struct{ Backend string }
}

// StatusOf runs the status command for one space.
func (w *World) StatusOf(space string) SpaceStatus {
	w.T.Helper()
	var status struct{ Spaces []SpaceStatus }
	w.Decode(&status, "status", space)
	return status.Spaces[0]
}

// LoggedRun is a run as the log command gives it.
type LoggedRun struct {
	Command, Directory string
	Running            bool
	ExitStatus         *int `json:"exit_status"`
	Changes            struct{ Project, Home int }
	Pushes             []struct{ Remote, Ref, Old, New string }
	LentCommands       []struct{ Command string } `json:"lent_commands"`
	Network            []LoggedHost
}

// LoggedHost is a host that a run dialled.
type LoggedHost struct {
	Host                              string
	Port, Connections, Sent, Received int
	Allowed                           bool
}

// LogOf lists a space's runs, newest first.
func (w *World) LogOf(space string) []LoggedRun {
	w.T.Helper()
	var result struct{ Runs []LoggedRun }
	w.Decode(&result, "log", space)
	return result.Runs
}

// HostPortOf waits until the server on a port inside a space appears on the host.
func (w *World) HostPortOf(space, inside string) (host string) {
	w.T.Helper()
	Eventually(w.T, "port "+inside+" to appear", func() bool {
		var status struct {
			Spaces []struct{ Ports []struct{ Inside, Host int } }
		}
		w.Decode(&status, "status", space)
		for _, port := range status.Spaces[0].Ports {
			if strconv.Itoa(port.Inside) == inside {
				host = strconv.Itoa(port.Host)
			}
		}
		return host != ""
	})
	return host
}
