// Package inside explains a layered run to its own programs, which cannot reach the store.
// Whoever watches the run, its supervisor or its keeper, answers them at a pipe in the runtime directory.
package inside

import (
	"encoding/json"
	"errors"
	"io"
	"time"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/change"
	"example.com/quarters/core/launch/network"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/review"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/fifo"
)

// Terms are what a run was given at its launch.
type Terms struct {
	Pipe   statefile.Name   // where its programs ask
	Direct []statefile.Name // the project and the writable shares
	Lent   []settings.Lend
	Trial  bool
	// Launch and Command are the words before and after the flags, in a command line that would start the run again.
	Launch  string
	Command statefile.Name
}

// Run is all that a run is told. It holds names, and nothing of what is hidden.
type Run struct {
	Terms
	Space          space.Manifest
	Hidden, Masked []string
	Waiting        []change.Row // the first few
	WaitingInAll   int
	Network        *network.View // nil without a limit
	Problem        string        // why the layer could not be read
}

const mostRows = 20

// Pipe gives the path at which the run with that mark asks.
func Pipe(runtimeDir, mark string) string { return runtimeDir + "/" + mark + ".status" }

// Serve answers the run until stop is called.
func (t Terms) Serve(store space.Store, sp space.Space) (stop func(), err error) {
	return fifo.Serve(string(t.Pipe), func(asker io.Writer) {
		run := Run{Terms: t, Space: sp.Manifest}
		if err := errors.Join(run.readConcealed(store, sp), run.readWaiting(store, sp)); err != nil {
			run.Problem = err.Error()
		}
		_ = json.NewEncoder(asker).Encode(run) // it need not stay for the answer
	})
}

func (r *Run) readConcealed(store space.Store, sp space.Space) (err error) {
	r.Hidden, r.Masked, err = layer.Concealed(store, sp)
	return err
}

func (r *Run) readWaiting(store space.Store, sp space.Space) error {
	waiting, err := review.Peek(store, sp)
	if err != nil {
		return err
	}
	r.WaitingInAll = len(waiting.Changes)
	// A row's other fields tell of the user's files and of other runs.
	for _, row := range waiting.Changes[:min(r.WaitingInAll, mostRows)] {
		r.Waiting = append(r.Waiting, change.Row{
			Path: row.Path, Action: row.Action, Type: row.Type, Entries: row.Entries, Bytes: row.Bytes,
			RunsAtStart: row.RunsAtStart, Conflict: row.Conflict, Cache: row.Cache,
		})
	}
	return nil
}

// Ask is for a program in a layer.
func Ask(env hostenv.Env) (run Run, err error) {
	const patience = 5 * time.Second
	answer, err := fifo.Ask(Pipe(env[hostenv.RuntimeVar], env[hostenv.RunVar]), patience)
	if err == nil {
		err = json.Unmarshal(answer, &run)
	}
	if err == nil && run.Problem != "" {
		err = errors.New(run.Problem)
	}
	if err == nil {
		run.Network, err = networkOf(env)
	}
	if err != nil {
		return run, fault.New(fault.System, "cannot ask about this run: %w", err).
			WithHint("the user can see it outside, with: quarters status %s", env[hostenv.SpaceVar])
	}
	return run, nil
}

func networkOf(env hostenv.Env) (*network.View, error) {
	view, limited, err := network.Inside(env)
	if !limited {
		return nil, err
	}
	return &view, err
}
