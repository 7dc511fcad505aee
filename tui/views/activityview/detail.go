package activityview

import (
	"slices"
	"time"

	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/layer/record"
	"example.com/quarters/core/status"
	"example.com/quarters/tui/widget"
)

// item is one thing that a run did. Just one of its pointers is set.
type item struct {
	host    *record.Host
	isOpen  bool // the host's refusal has not been lifted
	push    *record.Push
	command *record.Command
}

// detail is the right pane: some lines about a run, and below them a list of what it did.
type detail struct {
	widget.List
	run      status.Run
	revision int
	items    []item
	head     []string
	chosen   time.Time // when the user last moved the cursor, or acted on its row
}

// show lists a run's refused hosts first. The cursor stays on its host, unless the user has chosen none, or there is a refusal since.
func (d *detail) show(run status.Run, revision int) {
	if isSame(run, d.run) && revision == d.revision {
		return
	}
	was := d.selected()
	if !isSame(run, d.run) {
		was, d.Cursor, d.chosen = item{}, 0, time.Time{}
	}
	d.run, d.revision, d.items = run, revision, itemsOf(run)
	stays := func(it item) bool {
		return was.host != nil && it.host != nil && it.host.Target == was.host.Target && it.host.Refusal == was.host.Refusal
	}
	if i := slices.IndexFunc(d.items, stays); i >= 0 {
		d.Cursor = i
	}
	// The cursor never leaves an open refusal by itself, or a key could allow another host than the user has read.
	isNews := func(it item) bool { return it.isOpen && it.host.Last().After(d.chosen) }
	isOnOpenRefusal := stays(d.selected()) && d.selected().isOpen
	if i := slices.IndexFunc(d.items, isNews); i >= 0 && !isOnOpenRefusal {
		d.Cursor = i
	}
}

func itemsOf(run status.Run) []item {
	var refused, others []item
	for i, host := range run.Hosts {
		it := item{host: &run.Hosts[i], isOpen: slices.Contains(run.Open, host)}
		if host.Allowed || host.Telemetry {
			others = append(others, it)
		} else {
			refused = append(refused, it)
		}
	}
	for i := range run.Pushes {
		others = append(others, item{push: &run.Pushes[i]})
	}
	for i := range run.Commands {
		others = append(others, item{command: &run.Commands[i]})
	}
	return append(refused, others...)
}

// layOut gives the list at least half the room, if it needs that.
func (d *detail) layOut(head widget.Text, room widget.Size) {
	d.head = head.Wrap(room.Width)
	if len(d.items) > 0 {
		d.head = append(d.head, "")
	}
	d.head = d.head[:min(len(d.head), max(room.Height-len(d.items), room.Height/2))]
	d.Resize(len(d.items), room.Height-len(d.head))
}

func (d *detail) selected() item {
	if d.Cursor >= len(d.items) {
		return item{}
	}
	return d.items[d.Cursor]
}

// remedy is the rule that would allow the selected host.
func (d *detail) remedy() (rule netrule.Rule, ok bool) {
	it := d.selected()
	if it.host == nil || (!it.isOpen && !it.host.Telemetry) {
		return "", false
	}
	return it.host.Remedy()
}

func (d *detail) choose() { d.chosen = time.Now() }

// Move moves the cursor.
func (d *detail) Move(rows int) {
	d.choose()
	d.List.Move(rows)
}

// Jump goes to the first or the last row.
func (d *detail) Jump(toEnd bool) {
	d.choose()
	d.List.Jump(toEnd)
}

// click selects the row on a line of the pane.
func (d *detail) click(line int) {
	d.choose()
	d.Click(line - len(d.head))
}
