// Package recent turns a typed line into a command, and remembers the last lines of each space.
package recent

import (
	"slices"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/secret"
	"example.com/quarters/core/space"
)

const (
	formatVersion = 1
	// Most is how many lines are remembered.
	Most = 8
)

// commandsFile is commands.json, newest first.
type commandsFile struct {
	statefile.Header
	Lines []string `json:"lines"`
}

func path(sp space.Space) string { return sp.Root + "/commands.json" }

// Lines lists the last lines typed for a space, newest first. They are only a convenience, so a damaged file has none.
func Lines(sp space.Space) []string {
	var file commandsFile
	if _, err := statefile.Load(path(sp), formatVersion, &file); err != nil {
		return nil
	}
	return file.Lines
}

// Remember makes a line the newest, unless it holds a secret.
func Remember(sp space.Space, line string) error {
	var file commandsFile
	if _, err := statefile.Load(path(sp), formatVersion, &file); err != nil && !fault.Is(err, fault.CorruptState) {
		return err
	}
	return statefile.SaveUnsynced(path(sp), formatVersion, &commandsFile{Lines: Distinct([]string{line}, file.Lines)})
}

// Distinct joins lists of lines, and keeps the first few that differ and hold no secret.
func Distinct(lists ...[]string) (lines []string) {
	for _, line := range slices.Concat(lists...) {
		if len(lines) < Most && !slices.Contains(lines, line) && !holdsSecret(line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// holdsSecret is also true of a line that was redacted already, which would not run as it did.
func holdsSecret(line string) bool {
	return slices.ContainsFunc(secret.RedactCommand(Command(line, "sh")), secret.IsRedacted)
}
