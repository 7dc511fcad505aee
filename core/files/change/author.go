package change

import (
	"slices"
	"strings"
	"time"

	"example.com/quarters/core/text/human"
)

// Author is a run that could have made a change.
type Author struct {
	Command, Directory string
	Started            time.Time
}

// InWords names some authors for one cell of a list.
func InWords(by []Author) string {
	var commands []string
	for _, author := range by {
		commands = append(commands, human.Brief(author.Command))
	}
	return strings.Join(slices.Compact(commands), " or ")
}
