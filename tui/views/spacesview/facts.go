package spacesview

import (
	"context"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/copies/snapshot"
	"example.com/quarters/core/space"
	"example.com/quarters/core/status"
	"example.com/quarters/platform/disk"
	"example.com/quarters/tui/task"
)

// facts are what the details say beyond a space's status. Only the selected space's are read.
type facts struct {
	profile  task.Lookup[profileKey, profile]
	size     task.Survey[int64]
	unpushed task.Survey[status.Unpushed]
}

type profile struct {
	status.Profile
	name      string // empty until it has been read
	snapshots []snapshot.Snapshot
}

// profileKey changes every second, since a program in the space can change its profile and leave no other sign.
type profileKey struct {
	name   string
	moment task.Moment
	second int64
}

func (m *Model) loadFacts() tea.Cmd {
	s, store := m.selected().Space, m.desk.Store
	if s.Name == "" {
		return nil
	}
	now := m.desk.Moment()
	loads := []tea.Cmd{m.facts.profile.Want(profileKey{s.Name, now, time.Now().Unix()}, func() (profile, error) {
		p := profile{Profile: status.ProfileOf(store, s), name: s.Name}
		if s.Kind == space.Clean {
			p.snapshots, _ = snapshot.List(s) // their menu reports a failure
		}
		return p, nil
	})}
	if !m.split.DetailShows() {
		return tea.Batch(loads...)
	}
	loads = append(loads, m.facts.size.Want(m.desk.Life(), s.Name, now, func(ctx context.Context) (int64, error) {
		return disk.Usage(ctx, s.Root)
	}))
	if s.Kind == space.Clean {
		loads = append(loads, m.facts.unpushed.Want(m.desk.Life(), s.Name, now, func(ctx context.Context) (status.Unpushed, error) {
			return status.UnpushedIn(ctx, store, s), nil
		}))
	}
	return tea.Batch(loads...)
}

func (m *Model) profileOf(s status.Space) profile {
	if p, _ := m.facts.profile.Last(); p.name == s.Name {
		return p
	}
	return profile{}
}
