package reviewview

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/text/human"
	"example.com/quarters/tui/keys"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

// Keys lists the view's keys.
func (m *Model) Keys() []keys.Table {
	r, inDiff := m.selected(), m.split.InDetail
	some, home, inCopy := r.space != "", r.side() == inHome, r.side() == inFork
	waits, changed := r.change != nil && home, r.change != nil && r.side() == inProject
	canApply := r.change != nil && !changed
	picked := len(m.diff.Picked())
	marked, markedInProject := m.marked(inHome, inFork), m.marked(inProject)
	canDiscard, object := waits || m.marked(inHome) > 0, markedWords(marked)
	toRestore := markedWords(markedInProject)
	if picked > 0 {
		object = " " + human.Count(picked, "hunk")
		toRestore = object
	}
	filter := keys.Just(func() {
		m.desk.Prompt("filter by space, path or run", func(text string) { m.filter = widget.Filter(text) })
	})
	search := keys.Just(func() { m.desk.Prompt("search the diff", m.diff.Search) })
	bringBranch := func() tea.Cmd { return BringBranch(m.desk, m.spaceOf(r.space)) }
	step := func(do func(int), by int) func() tea.Cmd { return keys.Just(func() { do(by) }) }
	// Review can open on a diff, so even the smallest footer must show the way to the list.
	const roomForAll = 60
	roomy := !inDiff || !m.split.Narrow() || m.split.Detail.Width >= roomForAll
	conflict := canApply && r.change.Conflict
	treeWord := "open"
	if m.opened[r.target] || r.inside {
		treeWord = "close"
	}
	queue := keys.Table{Title: "Review", Bindings: []keys.Binding{
		keys.Bind("m", "Merge a conflict with your own edits, and apply it", m.merge).Footer("merge").If(conflict && home),
		keys.Bind("m", "Restore a conflict, and keep the edits made since the run", m.restoreMerging).Footer("merge").If(changed && r.change.Conflict),
		keys.Bind("a", "Apply the marked hunks, else the marked changes, else the selected one", m.apply).FooterIf(!conflict || object != "", "apply"+object).If(canApply || marked > 0),
		keys.Bind("b", "Bring a fork's commits to your repository, as a branch", bringBranch).FooterIf(roomy, "branch").If(inCopy),
		keys.Bind("L", "List what a fork's last run changed, to restore it; or hide that again", m.toggleLastRun).FooterIf(!inDiff, "last run").If(m.isFork(r.space)),
		keys.Bind("d", "Discard the marked changes, else the selected one", m.discard).FooterIf(roomy, "discard").If(canDiscard && picked == 0),
		keys.Bind("r", "Restore the project's marked hunks, else its marked changes, else the selected one", m.restore).Footer("restore" + toRestore).If(changed || markedInProject > 0),
		keys.Bind("R", "Restore all of the project's changes", m.restoreAll).FooterIf(!inDiff, "restore all").If(r.from > 0),
		keys.Bind("u", "Undo the last apply or restore", m.undoLast).FooterIf(roomy, "undo").If(m.layered > 0),
		keys.Bind("enter", "Open a tree to its files, or close it", keys.Just(m.toggleTree)).Footer(treeWord).If(!inDiff && (r.isTree() || (r.inside && !m.split.Narrow()))),
		keys.Bind("tab enter", "Move between the list and the diff", keys.Just(m.split.Toggle)).Footer(m.split.OtherWord("diff")).If(some),
		keys.Bind("space", "Mark a change; on a heading, all those below it", keys.Just(m.mark)).Footer("mark").If(some && !inDiff && r.from != unreadable),
		keys.Bind("A", "Apply all that waits in the space's home, or in the fork, but for flagged changes", m.applyAll).FooterIf(!waits, "apply all").If(some && (home || len(r.fork.Rows()) > 0)),
		keys.Bind("e", "Edit the waiting version in your editor", m.edit).FooterIf(!inDiff, "edit").If(waits && r.change.Type == change.File && r.change.Action != change.Deleted),
		keys.Bind("H", "Open the history of applies and restores", m.history).FooterIf(!inDiff, "history").If(m.layered > 0),
		keys.Bind("P", "Free the space's caches and older checkpoints", m.prune).If(some),
		keys.Bind("/", "Filter by space, path or the command of a run", filter).Footer("filter").If(!inDiff && m.listed > 0),
	}}
	diff := keys.Table{Title: "In the diff", Bindings: []keys.Binding{
		keys.Bind("space", "Mark the current hunk", keys.Just(m.diff.Pick)).Footer("mark hunk").If(inDiff && r.change != nil && m.diff.Hunks() > 1),
		keys.Bind("] J", "Next hunk", step(m.diff.NextHunk, 1)).FooterIf(inDiff, "next hunk").If(m.diff.Hunks() > 1),
		keys.Bind("[ K", "Previous hunk", step(m.diff.NextHunk, -1)),
		keys.Bind("/", "Search", search).Footer("search").If(inDiff),
		keys.Bind("n", "Next match", step(m.diff.NextMatch, 1)).Footer("next match").If(m.diff.Searching()),
		keys.Bind("N", "Previous match", step(m.diff.NextMatch, -1)),
		keys.Bind("v", "Change between one column and side by side", keys.Just(m.diff.Flip)),
		keys.Bind(">", "Next change in the queue", step(m.nextChange, 1)).FooterIf(inDiff, "next file").If(m.listed > 1),
		keys.Bind("<", "Previous change", step(m.nextChange, -1)),
	}}
	loading := m.onScreen != r.target
	return []keys.Table{signs(), queue, keys.Early(loading, diff), keys.Early(loading && inDiff, keys.Moving(&m.diff)), diff, keys.Back(
		keys.Step(m.diff.Searching(), func() { m.diff.Search("") }),
		keys.Step(picked > 0, m.diff.Unpick),
		keys.Step(inDiff, m.split.Toggle),
		keys.Step(len(m.marks) > 0, func() { clear(m.marks) }),
		keys.Step(m.filter != "", func() { m.filter = "" }),
	)}
}

func signs() keys.Table {
	return keys.Table{Title: "Signs", Signs: []keys.Sign{
		{Mark: "+", Ink: theme.Good, Meaning: "Added"},
		{Mark: "~", Ink: theme.Accent, Meaning: "Modified"},
		{Mark: "-", Ink: theme.Bad, Meaning: "Deleted"},
		{Mark: "!", Ink: theme.Caution, Meaning: "Runs at every start, or when the project is opened"},
		{Mark: "?", Ink: theme.Caution, Meaning: "Flagged: left out of \"all\", and its diff says why"},
		{Mark: "✗", Ink: theme.Bad, Meaning: "A conflict: you have changed the file too"},
		{Mark: "▲", Ink: theme.Caution, Meaning: "A start-up line that runs downloaded code, changes PATH, or redefines sudo, ssh or git"},
	}}
}

func markedWords(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(" %d marked", n)
}

// nextChange moves the cursor past headings.
func (m *Model) nextChange(by int) {
	for at := m.list.Cursor + by; at >= 0 && at < len(m.rows); at += by {
		if m.rows[at].path != "" {
			m.list.Cursor = at
			return
		}
	}
}
