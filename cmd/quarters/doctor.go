package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"example.com/quarters/core/client"
	"example.com/quarters/core/doctor"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/work"
)

// diagnosis is all that doctor found.
type diagnosis struct {
	platform     []doctor.Capability
	tools        []doctor.Tool
	probes       map[string]doctor.ProbeResult // by tool; nil without --probe
	space        string
	findings     []doctor.Finding
	repositories []client.Repository
}

func newDoctorCmd(a *app) *cobra.Command {
	var probe bool
	c := &cobra.Command{
		Use: "doctor [NAME]", Short: "Check this machine, its tools and a space", Args: takes(0, 1),
		Long: `Say what this machine can do, and how each tool finds its state in a space.
With a name, also check that space, and say as whom and with which key each
repository in its directories would commit and push. Nothing is connected to.

--probe runs each installed tool in a scratch space, offline, and asks where its
state is. It exits 1 if a tool leaks to the host or is broken.`,
		Example:           "  quarters doctor work\n  quarters doctor --probe",
		ValidArgsFunction: a.completeSpace,
		RunE:              a.onStore(func(store space.Store, args []string) error { return runDoctor(a, store, args, probe) }),
	}
	c.Flags().BoolVar(&probe, "probe", false, "run the installed tools, and report what they really do")
	return c
}

func runDoctor(a *app, store space.Store, names []string, probe bool) error {
	var d diagnosis
	for _, name := range names {
		listed, err := store.Find(name)
		if err != nil {
			return err
		}
		checkup := doctor.CheckUp(store, listed)
		d.space, d.repositories, d.findings = name, checkup.Repositories, checkup.Findings
	}
	d.findings = append(d.findings, doctor.Leftovers(store)...)
	d.platform, d.tools = doctor.Platform(store), doctor.Tools(a.host)
	if probe {
		if err := a.working("Probing", func(ctx context.Context, report work.Progress) error {
			return d.probe(ctx, a, report)
		}); err != nil {
			return err
		}
	}
	if d.failures() != nil {
		a.exitStatus = int(fault.System)
	}
	return a.emit(d.toJSON(), d.print)
}

func (d *diagnosis) probe(ctx context.Context, a *app, report work.Progress) error {
	d.probes = map[string]doctor.ProbeResult{}
	installed := slices.DeleteFunc(slices.Clone(d.tools), func(tool doctor.Tool) bool { return !tool.Installed })
	return doctor.Probe(ctx, a.host, func(result doctor.ProbeResult) {
		d.probes[result.Tool] = result
		report(int64(len(d.probes)), int64(len(installed)))
	})
}

// failures names the tools that leak or are broken.
func (d *diagnosis) failures() (names []string) {
	for _, tool := range d.tools {
		if d.probes[tool.Name].Verdict.Failed() {
			names = append(names, tool.Name)
		}
	}
	return names
}
