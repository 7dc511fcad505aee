package fork

import (
	"path/filepath"
	"slices"
	"time"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/layer/fork/state"
	"example.com/quarters/core/layer/review"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
)

// Log lists a fork's applies that can be undone, newest first. Their rows have only the paths.
func Log(store space.Store, sp space.Space) (log []review.Record, err error) {
	record, err := state.Load(sp)
	if err != nil {
		return nil, err
	}
	home, err := store.Beneath(sp).Host.RealHome()
	for i, apply := range slices.Backward(record.Applies) {
		entry := review.Record{Number: i + 1, At: time.Unix(0, apply.AtUnixNS)}
		for _, path := range apply.Paths {
			name := human.Tilde(filepath.Join(string(sp.Project), string(path)), home)
			entry.Changes = append(entry.Changes, change.Row{Path: name, Action: change.Modified})
		}
		log = append(log, entry)
	}
	return log, err
}

// Project spells the real project's path as the rows do.
func (c *Changes) Project() string { return c.name(".") }
