package settings

import (
	"slices"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/fault"
)

// ParseAgent reads the name of a coding agent, in any case.
func ParseAgent(text string) (string, error) {
	name := strings.ToLower(text)
	if !slices.Contains(assets.AgentNames(), name) {
		return "", fault.New(fault.InvalidInput, "there is no agent named %q", text).
			WithHint("choose from %s", strings.Join(assets.AgentNames(), ", "))
	}
	return name, nil
}
