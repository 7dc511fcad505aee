package lender

import (
	"slices"
	"sync"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/secret"
	"example.com/quarters/core/launch/lend/push"
	"example.com/quarters/core/launch/lend/wire"
	"example.com/quarters/core/layer/record"
	"example.com/quarters/core/text/human"
)

// A run's record lists only so many of its latest pushes, and of its latest commands, and so much of each name.
const mostListed, longestText = 200, 400

// recorder keeps the run's record of what was lent. It saves at once, so that the record holds even if the keeper is killed.
type recorder struct {
	doings record.Doings

	mu       sync.Mutex
	pushes   []record.Push
	commands []*record.Command
	unlisted int
}

func (r *recorder) pushed(pushes []push.Push) {
	r.edit(func() {
		for _, p := range pushes {
			r.pushes = append(r.pushes, record.Push{
				Remote: clip(p.Remote), Ref: clip(p.Ref), Old: p.Old, New: p.New, Kind: record.PushKind(p.Kind), Outcome: record.PushOutcome(p.Outcome),
			})
		}
	})
}

// began notes a command, and returns the function that notes its end.
func (r *recorder) began(args []string) (ended func(wire.Result)) {
	command := &record.Command{Line: statefile.Name(clip(human.CommandLine(secret.RedactCommand(args))))}
	r.edit(func() { r.commands = append(r.commands, command) })
	return func(result wire.Result) {
		r.edit(func() { command.ExitStatus = new(result.Exit.Status()) })
	}
}

func (r *recorder) edit(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
	olderPushes, olderCommands := max(len(r.pushes)-mostListed, 0), max(len(r.commands)-mostListed, 0)
	r.pushes, r.commands = slices.Delete(r.pushes, 0, olderPushes), slices.Delete(r.commands, 0, olderCommands)
	r.unlisted += olderPushes + olderCommands
	lent := record.Lent{Pushes: r.pushes, Unlisted: r.unlisted}
	for _, command := range r.commands {
		lent.Commands = append(lent.Commands, *command)
	}
	_ = r.doings.SaveLent(lent) // on a full disk the lend goes on, and the closing lines still tell of it
}

func clip(text string) string { return text[:min(len(text), longestText)] }
