package dialog

import (
	"example.com/quarters/core/text/human"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

// recall steps through an input's earlier values, as in a shell. Below the newest is what was being typed.
func (in *Input) recall(by int) {
	to := in.recalled + by
	if to < 0 || to > len(in.Earlier) {
		return
	}
	if in.recalled == 0 {
		in.typed = in.Value()
	}
	in.recalled = to
	if to == 0 {
		in.Set(in.typed)
	} else {
		in.Set(in.Earlier[to-1])
	}
}

// drawEarlier lists as many earlier values as fit, the newest last, to go above the input.
func (in *Input) drawEarlier(room widget.Size, labelWidth int) (lines []string) {
	count := max(min(len(in.Earlier), room.Height), 0)
	for i := max(count, in.recalled) - 1; len(lines) < count; i-- {
		ink, label := theme.Dim, ""
		if i+1 == in.recalled {
			ink = theme.Strong
		}
		if len(lines) == 0 {
			label = "  Earlier"
		}
		lines = append(lines, theme.Dim.Paint(widget.Fit(label, labelWidth+1))+ink.Paint(widget.Clip(human.Visible(in.Earlier[i]), room.Width-labelWidth-1)))
	}
	return lines
}
