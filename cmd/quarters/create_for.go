package main

import (
	"example.com/quarters/core/client"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
)

// clientJSON is what create --for did.
type clientJSON struct {
	bindingJSON
	Took  []client.Item `json:"took"`
	Left  []client.Item `json:"left"`
	Steps []client.Step `json:"steps"`
	Hook  *hookJSON     `json:"hook,omitempty"`

	report client.Report
}

// hookJSON is the line that the user's shell lacks.
type hookJSON struct {
	File string `json:"file"`
	Line string `json:"line"`
}

// studyDirectory adds to the options what the host uses in the directory of --for, if there is one.
func (opts *createOptions) studyDirectory(store space.Store, name string) (err error) {
	if opts.directory == nil {
		return nil
	}
	if opts.layer {
		return fault.New(fault.InvalidInput, "--for makes a clean space, with an identity of its own").WithHint("leave out --layer or --for")
	}
	if err := store.CheckFree(name); err != nil {
		return err
	}
	if opts.plan, err = client.Study(store, *opts.directory, opts.Setup); err != nil {
		return err
	}
	opts.Setup = opts.plan.Setup
	return nil
}

// bindDirectory finishes what studyDirectory began.
func (opts createOptions) bindDirectory(a *app, name string) (*clientJSON, error) {
	if opts.plan == nil {
		return nil, nil
	}
	r, err := opts.plan.Bind(name)
	if err != nil {
		return nil, err
	}
	a.warnOfPart(r.Binding, r.Bindings)
	result := &clientJSON{bindingToJSON(r.Binding, r.Bindings), orEmpty(r.Took), orEmpty(r.Left), orEmpty(r.Steps), nil, r}
	if r.HookLine != "" {
		result.Hook = &hookJSON{spelledPath(r.HookFile), r.HookLine}
	}
	return result, nil
}

func (c *clientJSON) print(out *printer) {
	printItems(out, "It took from the host:", c.Took)
	printItems(out, "It did not take:", c.Left)
	out.line("")
	printBinding(out, c.report.Binding, c.report.Bindings)
	for _, step := range c.Steps {
		out.line("\n%s Run:\n  %s", out.paint(yellow, human.Visible(step.Reason)), step.Command)
	}
	if c.Hook != nil {
		out.line("\nTo have cd pick the space, end %s with:\n  %s", out.path(c.Hook.File), c.Hook.Line)
	}
}

func printItems(out *printer, heading string, items []client.Item) {
	if len(items) > 0 {
		out.line("\n%s", heading)
		out.columns("  ", each(items, func(item client.Item) []string { return []string{string(item.Kind), human.Visible(item.Detail)} }))
	}
}
