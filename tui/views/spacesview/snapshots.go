package spacesview

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/copies/snapshot"
	"example.com/quarters/core/space"
	"example.com/quarters/core/status"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/work"
	"example.com/quarters/tui/dialog"
	"example.com/quarters/tui/keys"
	"example.com/quarters/tui/session"
	"example.com/quarters/tui/widget"
)

func (m *Model) snapshots(s status.Space) tea.Cmd {
	var all []snapshot.Snapshot
	return m.desk.Start(session.Job{
		Label: "Reading the snapshots", Failed: "No snapshots",
		Short: func() (err error) { all, err = snapshot.List(s.Space); return err },
		Done: keys.Just(func() {
			slices.Reverse(all)
			m.desk.Choose(m.snapshotMenu(s, all))
		}),
	})
}

func (m *Model) snapshotMenu(s status.Space, all []snapshot.Snapshot) *dialog.Menu {
	menu := &dialog.Menu{
		Title: "Snapshots of " + s.Name, Count: len(all), Empty: dialog.Says("None yet. Press n to keep this home as it is now."),
		Row: func(i, width int) string {
			return storedLine(all[i].Label, all[i].Damage, session.Ago(all[i].Created()), width)
		},
		About: func(i int) (text widget.Text) {
			if all[i].Damage != nil {
				text.Failure(all[i].Damage)
				return text
			}
			text.Field("Taken", all[i].Created().Format(time.DateTime))
			text.Field("Holds", extent(all[i].Entries, all[i].Bytes))
			text.Field("Added", human.Size(all[i].AddedBytes)+" to the store")
			return text
		},
	}
	reopen := func() tea.Cmd {
		menu.Close()
		return m.snapshots(s)
	}
	on := func(do func(label string) tea.Cmd) func() tea.Cmd {
		return func() tea.Cmd { return do(all[menu.List.Cursor].Label) }
	}
	restore := on(func(label string) tea.Cmd { return m.restore(s, label, nil, reopen) })
	compare := on(func(label string) tea.Cmd {
		return m.compare(s, label, menu.Close)
	})
	verify := on(func(label string) tea.Cmd { return m.verify(s, label) })
	remove := on(func(label string) tea.Cmd {
		return m.deleteFrom(menu, "snapshot", label, func() error { return snapshot.Remove(m.desk.Store, s.Name, label) }, reopen)
	})
	menu.Actions = keys.Table{Title: "Snapshots", Bindings: []keys.Binding{
		keys.Bind("n", "Take a snapshot", keys.Just(func() { m.takeSnapshot(s, reopen) })).Footer("new"),
		keys.Bind("r enter", "Restore the snapshot, after taking one of the home as it is", restore).Footer("restore").If(len(all) > 0),
		keys.Bind("d", "Show what a restore would do, and restore single paths", compare).Footer("diff").If(len(all) > 0),
		keys.Bind("D", "Delete the snapshot", remove).Footer("delete").If(len(all) > 0),
		keys.Bind("v", "Verify the snapshot", verify).Footer("verify").If(len(all) > 0),
	}}
	return menu
}

func (m *Model) takeSnapshot(s status.Space, reopen func() tea.Cmd) {
	exclude := excludeInput()
	label := dialog.Text("Label", "", optional(space.CheckName))
	label.About = "Leave it empty for one made from the time. Caches and runtime files are left out."
	m.desk.Fill(&dialog.Form{Title: "New snapshot of " + s.Name, Inputs: []*dialog.Input{label, exclude}, Verb: "take", Submit: func(done func()) tea.Cmd {
		var taken snapshot.Snapshot
		label, exclude := label.Value(), strings.Fields(exclude.Value())
		return m.desk.Start(session.Job{
			Label: "Taking a snapshot of " + s.Name, Failed: "No snapshot taken",
			Long: func(ctx context.Context, report work.Progress) (err error) {
				taken, _, err = snapshot.Create(ctx, m.desk.Store, s.Name, label, exclude, report)
				return err
			},
			Done: func() tea.Cmd {
				done()
				m.desk.Done("Took the snapshot %s.", taken.Label)
				if len(taken.Missed) > 0 {
					m.desk.Say("Took the snapshot %s, without %s, which kept changing.", taken.Label, human.List(statefile.Paths(taken.Missed), 3))
				}
				return reopen()
			},
		})
	}})
}

func (m *Model) restore(s status.Space, label string, paths []string, reopen func() tea.Cmd) tea.Cmd {
	var replaced snapshot.Snapshot
	job := session.Job{
		Label: "Restoring " + label, Failed: "Not restored",
		Long: func(ctx context.Context, report work.Progress) (err error) {
			replaced, _, err = snapshot.Restore(ctx, m.desk.Store, s.Name, label, paths, report)
			return err
		},
		Done: func() tea.Cmd {
			if replaced.Label == "" {
				m.desk.Done("Nothing differs from %s.", label)
			} else {
				m.desk.Done("Restored %s. To take that back, restore %s.", cmp.Or(human.List(paths, 3), label), replaced.Label)
			}
			return reopen()
		},
	}
	m.desk.Ask(dialog.Question{
		Title: "Restore " + label + "?", Verb: "restore", Yes: func() tea.Cmd { return m.desk.Start(job) },
		Text: dialog.Says("This replaces " + cmp.Or(human.List(paths, 3), "the home") + " of " + s.Name + ". The home as it is now becomes a snapshot first, without its caches."),
	})
	return nil
}

func (m *Model) verify(s status.Space, label string) tea.Cmd {
	return m.desk.Start(session.Job{
		Label: "Verifying " + label, Failed: "Not verified",
		Long: func(ctx context.Context, report work.Progress) error {
			_, err := snapshot.Verify(ctx, m.desk.Store, s.Name, label, report)
			return err
		},
		Done: keys.Just(func() { m.desk.Done("The snapshot %s is whole.", label) }),
	})
}
