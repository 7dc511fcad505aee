// Package agentstate lets a coding agent's data through a layer, and nothing else of its state.
//
// An agent's directory is in the layer like any other. Of what assets.Agents lists as data, the
// directories pass through. Single files cannot, since agents replace them by rename, and nor can a
// directory that does not exist yet. Those are written back: a login at once, the rest when a run ends.
// Of a settings file, git's config among them, only the harmless keys are. The rest waits for
// review, and follows what the user does to the file.
package agentstate

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/files/journal"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/core/text/jsonmerge"
)

// conflictSuffix names the layer's version of a file that changed on both sides and cannot be merged.
const conflictSuffix = ".quarters-conflict"

type delivery struct {
	entry  scan.Entry
	step   journal.Step
	text   []byte // instead of the layer's file
	merged bool   // the text holds the user's changes too
	stays  bool   // the user's file needs no change
	rest   []byte // if not nil, the version that goes on waiting
	base   []byte // what that is a change to
	aside  bool   // it goes beside the user's version
}

// Due reports whether an entry is to go home now. One that is not still follows the user's changes to its file.
type Due func(scan.Entry) bool

func mayGoHome(e scan.Entry) bool {
	isGitConfig := e.GitDir != "" && e.StoredFile() && e.Format() != nil
	isPlainEdit := e.Problem == "" && (e.Real == nil || e.BothFiles())
	return (isGitConfig && isPlainEdit) || e.IsAgentData()
}

// WriteBack brings the agent state of a scan home. It reports whether it changed anything, and returns the
// files that it had to put beside the user's. A repeat after a crash finds the same bytes on both sides.
func WriteBack(l *layer.Layer, found *scan.Result, due Due) (changed bool, aside []string, err error) {
	all, err := plan(found, due)
	if err != nil || len(all) == 0 {
		return false, nil, err
	}
	moving := slices.DeleteFunc(slices.Clone(all), func(d delivery) bool { return d.stays })
	skipped, finish, err := send(l, moving)
	if err != nil {
		return false, nil, err
	}
	all = slices.DeleteFunc(all, func(d delivery) bool { return skipped[d.step.Path] })
	for _, d := range all {
		if d.rest == nil {
			err = cmp.Or(err, d.entry.AgentDelivered(d.aside || d.merged))
		}
		if d.aside {
			aside = append(aside, string(d.step.Path))
		}
	}
	l.Ledger.Resurvey()
	if err == nil {
		err = keepWaiting(l, all)
	}
	if err := cmp.Or(err, l.Ledger.Save()); err != nil {
		return false, nil, err
	}
	return true, aside, finish()
}

func send(l *layer.Layer, moving []delivery) (skipped map[statefile.Name]bool, finish func() error, err error) {
	plan := journal.Plan{Write: func(i int, path string) error {
		if text := moving[i].text; text != nil {
			return os.WriteFile(path, text, 0o600)
		}
		return moving[i].entry.WriteOut(path)
	}}
	for _, d := range moving {
		plan.Steps = append(plan.Steps, d.step)
	}
	if len(moving) == 0 {
		return nil, func() error { return nil }, nil
	}
	done, err := l.Transact(context.Background(), plan)
	if err != nil {
		return nil, nil, err
	}
	skipped = map[statefile.Name]bool{}
	for _, step := range done.Steps {
		skipped[step.Path] = step.Skipped
	}
	return skipped, done.Finish, nil
}

func plan(found *scan.Result, due Due) ([]delivery, error) {
	var deliveries []delivery
	newDirs := map[string]scan.Entry{} // such as ~/.local/share, which the user may lack too
	var add func(d delivery) error
	add = func(d delivery) (err error) {
		if parent, isNew := newDirs[pathtable.Parent(d.entry.Rel)]; isNew && !d.stays {
			delete(newDirs, parent.Rel)
			dir, err := deliver(parent)
			if err := cmp.Or(err, add(dir)); err != nil {
				return err
			}
		}
		deliveries = append(deliveries, d)
		return nil
	}
	blocked := map[string]bool{}
	for _, e := range found.Entries {
		switch {
		case blocked[pathtable.Parent(e.Rel)] || (e.StoredDir() && e.Real != nil && !e.Real.IsDir()):
			blocked[e.Rel] = true // it would be written through a link or a file
		case e.StoredDir() && e.Real == nil:
			newDirs[e.Rel] = *e
		case mayGoHome(*e):
			d, needed, err := divide(*e, due(*e))
			if err == nil && needed {
				err = add(d)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return deliveries, nil
}

func deliver(e scan.Entry) (d delivery, err error) {
	d.entry = e
	if d.step, err = e.Step(); err != nil || e.Real == nil {
		return d, err
	}
	// With no base, every key of a stale copy would seem to be the run's change.
	baseTooLarge := e.Base != nil && e.Base.Real.Size > ledger.MaxAgentBytes
	if max(e.Stored.Size(), e.Real.Size()) <= ledger.MaxAgentBytes && !baseTooLarge {
		v, err := e.AgentVersions()
		d.text = v.Ours
		// A log of prompts only grows, so even one that the user has not touched is never cut short.
		if err != nil || (bytes.Equal(v.Base, v.Theirs) && !isLog(e)) {
			return d, err
		}
		if merged, err := merge(e, v); err == nil {
			d.text, d.merged = merged, !bytes.Equal(merged, v.Ours)
			return d, nil
		}
	}
	d.aside = e.Conflict
	if d.aside {
		var beside scan.Entry
		if beside, err = e.AimedAt(e.Target() + conflictSuffix); err == nil {
			d.step, err = beside.Step()
		}
	}
	return d, err
}

func isLog(e scan.Entry) bool { return path.Ext(e.Rel) == ".jsonl" }

// merge joins both sides' changes to a file. Where both changed one key, the later is the one in use, as after two logins.
func merge(e scan.Entry, v scan.AgentVersions) ([]byte, error) {
	switch {
	case isLog(e):
		return withNewLines(v.Theirs, v.Ours), nil
	case usersIsLater(e):
		return jsonmerge.Merge(v.Base, v.Ours, v.Theirs)
	}
	return jsonmerge.Merge(v.Base, v.Theirs, v.Ours)
}

func usersIsLater(e scan.Entry) bool { return e.Conflict && e.Real.ModTime().After(e.Stored.ModTime()) }

// withNewLines adds to a log the lines of another that it lacks.
func withNewLines(log, other []byte) []byte {
	known, joined := map[string]bool{}, slices.Clone(log)
	for line := range strings.Lines(string(log)) {
		known[strings.TrimSuffix(line, "\n")] = true
	}
	for line := range strings.Lines(string(other)) {
		if known[strings.TrimSuffix(line, "\n")] {
			continue
		}
		if len(joined) > 0 && !bytes.HasSuffix(joined, []byte("\n")) {
			joined = append(joined, '\n')
		}
		joined = append(joined, line...)
	}
	return joined
}
