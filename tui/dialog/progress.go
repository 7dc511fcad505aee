package dialog

import (
	"time"

	"github.com/charmbracelet/bubbles/spinner"
	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/platform/work"
	"example.com/quarters/tui/keys"
	"example.com/quarters/tui/task"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

// Progress holds the keys while work runs. It shows only once the work has taken long enough to notice.
type Progress struct {
	work.Gauge
	stack     *Stack
	label     string
	cancel    func() // nil if the work cannot be cancelled
	ticks     int
	cancelled bool
	closed    bool
}

// Track opens a progress dialog. The command animates it.
func (s *Stack) Track(label string, cancel func()) (*Progress, tea.Cmd) {
	p := &Progress{stack: s, label: label, cancel: cancel}
	s.push(p)
	return p, task.After(200*time.Millisecond, p.tick)
}

// Close closes the dialog.
func (p *Progress) Close() {
	p.closed = true
	p.stack.close(p)
}

func (p *Progress) tick() tea.Cmd {
	p.ticks++
	if p.closed {
		return nil
	}
	return task.After(spinner.MiniDot.FPS, p.tick)
}

// Keys implements Dialog.
func (p *Progress) Keys() []keys.Table {
	stop := keys.Just(func() { p.cancelled = true; p.cancel() })
	return []keys.Table{{Bindings: []keys.Binding{
		keys.Bind("esc", "Cancel", stop).Footer("cancel").If(p.cancel != nil && !p.cancelled),
	}}}
}

// Draw implements Dialog.
func (p *Progress) Draw(frame []string, width int) {
	line := theme.Accent.Paint(spinner.MiniDot.Frames[p.ticks%len(spinner.MiniDot.Frames)])
	switch share, known := p.Share(); {
	case p.cancelled:
		line += " Cancelling…"
	case known:
		line += " " + theme.Accent.Paint(widget.Bar(share, room(frame, width).Width-2))
	default:
		line += " Working…"
	}
	show(p, widget.Pane{Title: p.label, Border: theme.Accent, Lines: []string{line}}, frame, width)
}
