package doctorview

import (
	"maps"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/doctor"
	"example.com/quarters/tui/task"
)

// checkups are the spaces' findings. They are made only while the view shows, a few at a time, in rounds.
type checkups struct {
	bySpace  map[string]doctor.Checkup // an earlier round's serves until the new one is there
	fresh    map[string]bool           // the spaces that this round has checked
	round    round
	checking bool
	settled  int // the store's revision at which no space was left to check
	revision int // grows with bySpace
}

// round changes when everything is to be checked again.
type round struct{ openings, rereads int }

// checkSpaces goes on with the round.
func (m *Model) checkSpaces() tea.Cmd {
	const longestBatch = 100 * time.Millisecond
	c := &m.checkups
	if c.checking {
		return nil
	}
	if now := m.round(); now != c.round {
		c.round, c.fresh, c.settled = now, map[string]bool{}, 0
	}
	// Until the first look, a layer's damage is not known.
	if c.settled == m.desk.Revision {
		return nil
	}
	c.checking = true
	store, seen, fresh := m.desk.Store, m.desk.Snapshot, c.fresh
	check := func() (map[string]doctor.Checkup, error) {
		batch, start := map[string]doctor.Checkup{}, time.Now()
		for _, s := range seen.Spaces {
			if len(batch) > 0 && time.Since(start) > longestBatch {
				break
			}
			if !fresh[s.Name] {
				batch[s.Name] = doctor.CheckUp(store, s.Listed)
			}
		}
		return batch, nil
	}
	return task.Run(check, func(batch map[string]doctor.Checkup, _ error) tea.Cmd {
		c.checking = false
		c.revision++
		maps.Copy(c.bySpace, batch)
		for name := range batch {
			c.fresh[name] = true
		}
		if len(batch) == 0 {
			c.settled = seen.Revision
		}
		return nil
	})
}

func (m *Model) round() round { return round{m.openings, m.desk.Rereads} }
