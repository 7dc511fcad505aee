package checkpoint

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

// Neighbour is a run of another space that was under way in a directory at the same time as a run of this one, or a path that a fork wrote then.
// Each is a line of checkpoints/NUMBER.neighbours, to which that other space adds without this one's lock.
type Neighbour struct {
	Space string         `json:"space"`
	Path  statefile.Name `json:"path"` // which both could write to
	// Of is when this space's checkpoint was created, since its number may be used again.
	Of int64 `json:"of"`
}

func neighboursPath(sp space.Space, number int) string {
	return fmt.Sprintf("%s/%d.neighbours", Dir(sp), number)
}

// Neighbours lists those of the run that began with this checkpoint.
func (c Checkpoint) Neighbours(sp space.Space) (all []Neighbour) {
	lines, _ := disk.Read(neighboursPath(sp, c.Number), math.MaxInt32) // most runs have none
	for line := range bytes.Lines(lines) {
		var n Neighbour
		if json.Unmarshal(line, &n) == nil && n.Of == c.CreatedUnixNS {
			all = append(all, n)
		}
	}
	return all
}

// NoteNeighbour records, for a run of one space, the directories that it shares with a run of another.
func (c Checkpoint) NoteNeighbour(sp space.Space, otherSpace string, other Checkpoint) error {
	var lines bytes.Buffer
	known := map[Neighbour]bool{}
	for _, n := range c.Neighbours(sp) {
		known[n] = true
	}
	for _, ours := range c.Trees {
		for _, theirs := range other.Trees {
			path, overlap := overlapOf(ours.Root, theirs.Root)
			if n := (Neighbour{otherSpace, statefile.Name(path), c.CreatedUnixNS}); overlap && !known[n] {
				_ = json.NewEncoder(&lines).Encode(n) // a buffer takes all
			}
		}
	}
	if lines.Len() == 0 {
		return nil
	}
	file, err := os.OpenFile(neighboursPath(sp, c.Number), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(lines.Bytes())
	return errors.Join(err, file.Close())
}

// overlapOf gives the inner one of two roots, if one holds the other. Agents' data is shared by all runs anyway.
func overlapOf(a, b Root) (path string, ok bool) {
	first, second := a.Abs(string(a.Only)), b.Abs(string(b.Only))
	switch {
	case a.Role == Agent || b.Role == Agent:
		return "", false
	case disk.Within(first, second):
		return first, true
	}
	return second, disk.Within(second, first)
}
