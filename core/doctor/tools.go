// Package doctor says how each tool behaves in a space, what this machine can
// do, and what is wrong with a space. Only Probe runs any tool.
package doctor

import (
	"cmp"
	"slices"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/platform/proc"
)

// Authority is what every report says of the limits of a space.
const Authority = "A space prevents accidents. It does not contain hostile code: programs keep your user id, " +
	"your devices and any network that you have not limited, and in a clean space they can open the real home by its path."

// Tool is one row of the table of tools, as it stands on this machine.
type Tool struct {
	Name       string
	Installed  bool
	Tier       assets.Tier
	Label      string // the tier's name for people
	Mechanism  string
	Limitation string // may be empty
}

// Tools lists the tools by tier, with the installed ones first in each.
func Tools(h hostenv.Host) []Tool {
	var installed, absent []Tool
	for row := range assets.EachTool {
		tool := Tool{row.Name, commandOf(row, h) != "", row.Tier, row.Tier.Label(), row.Mechanism, row.Limitation}
		if tool.Installed {
			installed = append(installed, tool)
		} else {
			absent = append(absent, tool)
		}
	}
	return slices.SortedStableFunc(slices.Values(append(installed, absent...)), func(a, b Tool) int {
		return cmp.Compare(a.Tier, b.Tier)
	})
}

// commandOf returns the first of a tool's commands that the host has, if any.
func commandOf(tool *assets.Tool, h hostenv.Host) string {
	commands := tool.Commands
	if commands == nil {
		commands = []string{tool.Name}
	}
	for _, name := range commands {
		if _, err := proc.Look(name, h.Env["PATH"]); err == nil {
			return name
		}
	}
	return ""
}
