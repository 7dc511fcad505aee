package status

import (
	"path/filepath"
	"slices"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/space/recent"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/proc"
)

// LastCommands lists what has run in a space, to be offered again: the lines that were
// typed in the manager, and then those that a layer's checkpoints and waiting changes name.
func LastCommands(s Space) []string {
	var ran []string
	all, _ := checkpoint.All(s.Space) // without them, there is less to offer
	for c := range all {
		if c.Kind == checkpoint.Launch {
			ran = append(ran, string(c.Command))
		}
	}
	for _, changed := range s.Waiting() {
		for _, run := range changed.By {
			ran = append(ran, run.Command)
		}
	}
	// A very long line may have been recorded without its end, and the shell has its own key.
	const longest = 500
	ran = slices.DeleteFunc(ran, func(line string) bool { return len(line) > longest || line == filepath.Base(s.DefaultShell) })
	typed := recent.Lines(s.Space)
	ran = slices.DeleteFunc(ran, func(line string) bool {
		return slices.ContainsFunc(typed, func(own string) bool { return human.CommandLine(recent.Command(own, s.DefaultShell)) == line })
	})
	return recent.Distinct(typed, ran)
}

// InstalledAgents lists the commands of the known agents that the host has.
func InstalledAgents(h hostenv.Host) (commands []string) {
	for _, agent := range assets.Agents {
		isInstalled := func(command string) bool {
			_, err := proc.Look(command, h.Env["PATH"])
			return err == nil
		}
		if i := slices.IndexFunc(agent.Commands, isInstalled); i >= 0 {
			commands = append(commands, agent.Commands[i])
		}
	}
	return commands
}
