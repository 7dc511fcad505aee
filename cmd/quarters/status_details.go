package main

import (
	"context"
	"fmt"

	"example.com/quarters/core/home/identity"
	"example.com/quarters/core/layer/fork"
	"example.com/quarters/core/space"
	"example.com/quarters/core/status"
	"example.com/quarters/core/status/losses"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// details are too slow to find for every space, so status has them only for one that is named.
type details struct {
	status.Profile
	size     int64
	unpushed status.Unpushed
	fork     *fork.Summary // nil if it is no fork, or cannot be compared
}

type detailsJSON struct {
	Author     identity.Author `json:"author,omitzero"`
	PublicKeys []string        `json:"public_keys,omitempty"`
	Unpushed   *unpushedJSON   `json:"unpushed,omitempty"`
	Project    string          `json:"project,omitempty"`
	ForkWork   *forkWorkJSON   `json:"fork_work,omitempty"`
	LastRun    *loggedJSON     `json:"last_run,omitempty"`
	SizeBytes  int64           `json:"size_bytes"`
}

type unpushedJSON struct {
	Repositories []unsavedJSON `json:"repositories"`
	Checked      int           `json:"checked"`
	Complete     bool          `json:"complete"`
}

type forkWorkJSON struct {
	Branch  string `json:"branch"`
	Commits int    `json:"commits"`
	Files   int    `json:"files"`
	Added   int    `json:"lines_added"`
	Removed int    `json:"lines_removed"`
}

type unsavedJSON struct {
	Path string `json:"path"`
	Work string `json:"work"`
}

func findDetails(store space.Store, sp space.Space) (*details, error) {
	ctx, d := context.Background(), &details{Profile: status.ProfileOf(store, sp)}
	measured := work.Start(func() (err error) {
		d.size, err = disk.Usage(ctx, sp.Root)
		return err
	})
	if sp.Kind == space.Clean {
		d.unpushed = status.UnpushedIn(ctx, store, sp)
	}
	if sp.Fork {
		// The fork command says what stands in the way.
		if summary, err := fork.Summarize(ctx, store, sp); err == nil {
			d.fork = &summary
		}
	}
	err := measured()
	if disk.Missing(err) {
		return nil, space.Gone(sp.Name)
	}
	return d, err
}

func (d *details) toJSON(kind space.Kind) *detailsJSON {
	result := &detailsJSON{Author: d.Author, Project: spelledPath(d.Project), SizeBytes: d.size}
	result.PublicKeys = each(d.Keys, func(key identity.PublicKey) string { return key.Text })
	if kind == space.Clean {
		repositories := each(d.unpushed.Repositories, func(r losses.Repository) unsavedJSON { return unsavedJSON{spelledPath(r.Path), r.Work} })
		result.Unpushed = &unpushedJSON{repositories, d.unpushed.Checked, d.unpushed.Complete}
	}
	if f := d.fork; f != nil {
		result.ForkWork = &forkWorkJSON{spelledPath(f.Branch), f.Commits, f.Files, f.Added, f.Removed}
	}
	if d.LastRun != nil {
		result.LastRun = new(loggedToJSON(*d.LastRun))
	}
	return result
}

func (d *details) print(out *printer, sp space.Space) {
	var rows [][]string
	add := func(label, value string) {
		if value != "" {
			rows = append(rows, []string{label, value})
		}
	}
	add("Stands on", sp.On)
	add("Author", human.Visible(d.Author.String()))
	for _, key := range d.Keys {
		add("Public key", human.Visible(key.Text))
	}
	for _, r := range d.unpushed.Repositories {
		add("Unpushed", out.path(r.Path)+" has "+r.Work)
	}
	if len(d.unpushed.Repositories) == 0 && d.unpushed.Checked > 0 {
		add("Unpushed", "nothing in "+human.Count(d.unpushed.Checked, "repository"))
	}
	if sp.Kind == space.Clean && !d.unpushed.Complete {
		add("Unpushed", status.IncompleteSearch)
	}
	add("Project", out.path(d.Project))
	if f := d.fork; f != nil {
		add("Branch", human.Visible(f.Branch))
		add("Its copy", fmt.Sprintf("%s, %s changed, +%d -%d", human.Count(f.Commits, "new commit"), human.Count(f.Files, "file"), f.Added, f.Removed))
	}
	if run := d.LastRun; run != nil {
		add("Last run", human.Brief(string(run.Command))+", begun "+out.when(run.Started())+", "+run.Outcome())
	}
	add("Size", human.Size(d.size))
	out.line("")
	out.columns("", rows)
}
