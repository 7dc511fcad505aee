package main

import (
	"context"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/launch/network"
	"example.com/quarters/core/layer/project"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/work"
)

// createFork makes a fork of the project around the working directory, and shows how far it has come.
func createFork(a *app, store space.Store, name, shell string, setup lifecycle.Setup) (forked lifecycle.Forked, err error) {
	setup.Project = project.WorkingDir(store.Host)
	err = a.working("Copying the project", func(ctx context.Context, report work.Progress) (err error) {
		forked, err = lifecycle.CreateFork(ctx, store, name, shell, setup, report)
		return err
	})
	return forked, err
}

func runCreateFork(a *app, store space.Store, name string, opts createOptions) error {
	if opts.from != "" || opts.directory != nil {
		return fault.New(fault.InvalidInput, "a fork is a layered space, so it has no template and no identity of its own").
			WithHint("leave out --fork, or --from and --for")
	}
	opts.Suggested = network.Suggestion()
	forked, err := createFork(a, store, name, opts.shell, opts.Setup)
	if err != nil {
		return err
	}
	result := struct {
		spaceJSON
		NotCopied []noteJSON `json:"not_copied"`
	}{spaceToJSON(forked.Space), each(forked.NotCopied, noteToJSON)}
	return a.emit(result, func(out *printer) {
		out.line("Created %s, a fork of %s.", out.paint(bold, name), out.path(string(forked.Project)))
		if forked.On != "" {
			out.line("%s", standingOn(forked.Space))
		}
		printCopyNotes(out, "Its copy lacks:", forked.NotCopied)
		out.hint("Enter it with: quarters enter %s", name)
	})
}
