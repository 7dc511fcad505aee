package reviewview

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/layer/fork"
	"example.com/quarters/core/space"
	"example.com/quarters/core/status"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/work"
	"example.com/quarters/tui/dialog"
	"example.com/quarters/tui/keys"
	"example.com/quarters/tui/session"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
	"example.com/quarters/tui/widget/diffview"
)

// forkRows lists a fork's heading, its newest commits, and then the files that the real project has yet to get.
func (m *Model) forkRows(name string) []row {
	const mostCommits = 5 // its heading's details have the rest
	f := m.desk.Forks.Of(name)
	if f == nil {
		return nil
	}
	at := target{space: name, from: forked}
	if f.Err != nil {
		return []row{{shown: shown{at, digest(f.Err)}, fork: f}}
	}
	c := f.Changes
	if len(c.Rows)+len(c.Commits)+len(c.Remarks) == 0 {
		return nil
	}
	heading := row{shown: shown{at, digest(f.Summary, c.Commits, c.Remarks)}, fork: f}
	rows := []row{heading}
	for i, commit := range c.Commits[:min(len(c.Commits), mostCommits)] {
		rows = append(rows, row{shown: shown{at, digest(commit.ID)}, fork: f, commit: &c.Commits[i]})
	}
	return m.appendRows(rows, heading, c.Rows, c.Files)
}

func (m *Model) forkLine(r row, width int) string {
	lead := theme.Title.Paint(r.space) + " · "
	if r.fork.Err != nil {
		return widget.Ends(lead+"fork", theme.Bad.Paint("✗ not compared"), width)
	}
	tail := ""
	if n := len(r.fork.Changes.Commits); n > 0 {
		tail = theme.Dim.Paint(human.Count(n, "commit"))
	}
	return pathLine(lead+"fork of ", m.desk.Path(string(r.fork.Changes.Space.Project)), tail, width)
}

func shortID(commit fork.Commit) string { return theme.Caution.Paint(fmt.Sprintf("%.7s ", commit.ID)) }

func commitLine(commit fork.Commit, width int) string {
	return widget.Clip(shortID(commit)+human.Visible(commit.Subject), width)
}

// ForkExtent words how much a fork has changed.
func ForkExtent(s fork.Summary) string {
	if s.Files == 0 {
		return theme.Dim.Paint("no changes")
	}
	return strings.TrimSpace(theme.Dim.Paint(human.Count(s.Files, "file")) + " " + lineCounts(s.Added, s.Removed))
}

// ListCommits adds the newest few of a fork's commits to a text.
func ListCommits(text *widget.Text, commits []fork.Commit, most int) {
	if len(commits) > 0 {
		text.Heading("Commits")
	}
	for _, commit := range commits[:min(len(commits), most)] {
		text.Item("  "+shortID(commit), theme.Plain, commit.Subject)
	}
	if more := len(commits) - most; more > 0 {
		text.Item("  ", theme.Dim, fmt.Sprintf("and %d older", more))
	}
}

func describeFork(f *status.Fork, path func(string) string) *diffview.Document {
	const lastRunHint = "L lists what its last run changed, so that you can take that back."
	var text widget.Text
	if f.Err != nil {
		text.Failure(f.Err)
		text.Gap()
		text.Add(theme.Dim, lastRunHint)
		return remark(text)
	}
	c := f.Changes
	text.Add(theme.Plain, "This fork works in its own copy of "+path(string(c.Space.Project))+". Your files change only when you apply.")
	text.Add(theme.Dim, lastRunHint)
	text.Gap()
	text.Field("Branch", cmp.Or(c.Branch, "none"))
	text.Field("Changed", human.Count(f.Summary.Files, "file"))
	if len(c.LeftOut) > 0 {
		text.Field("Left out", human.List(c.LeftOut, 5))
	}
	text = append(text, noted(c.Remarks)...)
	ListCommits(&text, c.Commits, len(c.Commits))
	return remark(text)
}

func describeCommit(commit fork.Commit) *diffview.Document {
	var text widget.Text
	text.Add(theme.Strong, commit.Subject)
	text.Gap()
	text.Field("Commit", fmt.Sprintf("%.12s", commit.ID))
	text.Field("Author", commit.Author)
	text.Field("Made", time.Unix(commit.UnixS, 0).Format("2 Jan 15:04"))
	text.Gap()
	text.Add(theme.Dim, "The files below have all of the fork's changes, committed or not. a applies a file to your work tree. b brings the commits over as a branch.")
	return remark(text)
}

// BringBranch asks for a name, and brings a fork's commits to the real repository under it.
func BringBranch(d *session.Desk, sp space.Space) tea.Cmd {
	name := &dialog.Input{Label: "Branch", About: "It gets the fork's commits, and a last one with what is not committed. None of your files change."}
	name.Placeholder = sp.Name
	submit := func(closeForm func()) tea.Cmd {
		var all []fork.Branched
		wanted := name.Value()
		return d.Start(session.Job{
			Label: "Bringing the commits over", Failed: "No branch was made", Space: sp.Name,
			Long: func(ctx context.Context, _ work.Progress) (err error) {
				all, err = fork.Branch(ctx, d.Store, sp, wanted)
				return err
			},
			Done: keys.Just(func() {
				closeForm()
				d.Tell("Brought "+sp.Name+" over", describeBranches(all))
			}),
		})
	}
	d.Fill(&dialog.Form{Title: "Bring " + sp.Name + " over as a branch", Inputs: []*dialog.Input{name}, Verb: "bring over", Submit: submit})
	return nil
}

func describeBranches(all []fork.Branched) (text widget.Text) {
	for _, b := range all {
		text.Add(theme.Plain, b.InWords())
		for _, caution := range b.Cautions() {
			text.Add(theme.Caution, caution)
		}
		text.Gap()
	}
	text.Hint("merge it with: git merge " + human.ShellWord(all[0].Branch))
	return text
}

func (m *Model) undoForkApply(last entry) tea.Cmd {
	var undone fork.Result
	return m.desk.Start(m.thenCompare(session.Job{
		Label: "Undoing", Failed: "Not undone", WritesHome: true,
		Long: func(ctx context.Context, report work.Progress) (err error) {
			undone, err = fork.Undo(ctx, m.desk.Store, last.space, report)
			return err
		},
		Done: keys.Just(func() { m.tookBack(target{space: last.space.Name, from: forked}, undone.Done) }),
	}, last.space.Name))
}
