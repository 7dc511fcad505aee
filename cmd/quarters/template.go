package main

import (
	"context"

	"github.com/spf13/cobra"

	"example.com/quarters/core/copies/filter"
	"example.com/quarters/core/copies/template"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/work"
)

type templateJSON struct {
	Name          string     `json:"name"`
	Source        string     `json:"source"`
	CreatedUnixMS int64      `json:"created_unix_ms"`
	Credentials   bool       `json:"credentials"`
	Entries       int        `json:"entries"`
	Bytes         int64      `json:"bytes"`
	Error         *errorJSON `json:"error,omitempty"`
}

func templateToJSON(t template.Template) templateJSON {
	return templateJSON{t.Name, t.Source, t.CreatedUnixMS, t.Credentials, t.Entries, t.Bytes, errorToJSON(t.Damage)}
}

func newTemplateCmd(a *app) *cobra.Command {
	var opts filter.Options
	var withProjects bool
	save := &cobra.Command{
		Use: "save NAME TEMPLATE", Short: "Keep a copy of a space as a template", Args: takes(2, 2), ValidArgsFunction: a.completeSpace,
		RunE: a.onStore(func(store space.Store, args []string) error {
			opts.NoProjects = !withProjects
			return runTemplateSave(a, store, args[0], args[1], opts)
		}),
		Long: "Keep a copy of a space as a template, without its git author, signing set-up and projects.",
	}
	addCopyFlags(save, &opts)
	save.Flags().BoolVar(&withProjects, "with-projects", false, "also keep the repositories that are outside the dot directories")
	return withVerbs(&cobra.Command{
		Use: "template", Short: "Set a space up once, and start others from it",
		Example: "  quarters template save work base\n  quarters create client-b --from base",
	}, save, &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List the templates", Args: takes(0, 0), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.onStore(func(store space.Store, _ []string) error { return runTemplateList(a, store) }),
	}, &cobra.Command{
		Use: "rm TEMPLATE", Short: "Delete a template", Args: takes(1, 1), ValidArgsFunction: a.completeTemplate,
		RunE: a.onStore(func(store space.Store, args []string) error {
			if err := template.Remove(store, args[0]); err != nil {
				return err
			}
			return a.emit(map[string]string{"removed": args[0]}, func(out *printer) { out.line("Removed template %s.", args[0]) })
		}),
	})
}

func (a *app) completeTemplate(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	var all []template.Template
	if store, err := a.store(); err == nil {
		all, _ = template.List(store)
	}
	return each(all, func(t template.Template) string { return t.Name }), cobra.ShellCompDirectiveNoFileComp
}

func runTemplateSave(a *app, store space.Store, source, name string, opts filter.Options) error {
	var saved template.Template
	var report filter.Report
	err := a.working("Saving "+source, func(ctx context.Context, told work.Progress) (err error) {
		saved, report, err = template.Save(ctx, store, source, name, opts, told)
		return err
	})
	if err != nil {
		return err
	}
	result := struct {
		templateJSON
		omissionsJSON
	}{templateToJSON(saved), omissionsToJSON(report, opts.DryRun)}
	return a.emit(result, func(out *printer) {
		printCopy(out, report, opts.DryRun, "Saved "+source+" as template "+out.paint(bold, name))
	})
}

func runTemplateList(a *app, store space.Store) error {
	all, err := template.List(store)
	if err != nil {
		return err
	}
	return a.emit(each(all, templateToJSON), func(out *printer) {
		if len(all) == 0 {
			out.hint("No templates yet. Make one with: quarters template save NAME TEMPLATE")
			return
		}
		out.table([]string{"NAME", "CREATED", "SIZE", "FROM"}, each(all, func(t template.Template) []string {
			if t.Damage != nil {
				return damagedRow(out, t.Name, t.Damage)
			}
			from := human.Visible(t.Source)
			if t.Credentials {
				from += out.paint(yellow, ", with credentials")
			}
			return []string{t.Name, out.when(t.Created()), human.Size(t.Bytes), from}
		}))
	})
}

func runCreateFrom(a *app, store space.Store, name string, opts createOptions) error {
	if opts.layer {
		return fault.New(fault.Unsupported, "a layered space starts from your own home, not from a template").
			WithHint("leave out --layer or --from")
	}
	var sp space.Space
	var report template.Report
	err := a.working("Creating "+name, func(ctx context.Context, told work.Progress) (err error) {
		sp, report, err = template.Create(ctx, store, opts.from, name, opts.shell, opts.Setup, told)
		return err
	})
	if err != nil {
		return err
	}
	setup, err := finishSetup(a, sp, opts, report.Dotfiles)
	if err != nil {
		return err
	}
	result := struct {
		copiedSpaceJSON
		setupJSON
	}{copiedSpaceJSON{spaceToJSON(sp), reportToJSON(report.Report, false)}, setup}
	return a.emit(result, func(out *printer) {
		printCopy(out, report.Report, false, "Created "+out.paint(bold, name)+" from template "+opts.from)
		result.print(out, sp)
	})
}
