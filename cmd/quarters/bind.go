package main

import (
	"example.com/quarters/core/launch"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/binding"
	"example.com/quarters/core/text/human"
	"github.com/spf13/cobra"
)

type bindingJSON struct {
	Space     string        `json:"space"`
	Directory string        `json:"directory"`
	GuardHost bool          `json:"guard_host"`
	HostGit   *hostLineJSON `json:"host_git,omitempty"`
}

// hostLineJSON is the line by which the host's git follows the bindings.
type hostLineJSON struct {
	Config  string `json:"config"`
	Line    string `json:"line"`
	Added   bool   `json:"added"`
	Missing bool   `json:"missing"`
}

func bindingToJSON(b binding.Binding, after binding.Table) bindingJSON {
	result := bindingJSON{Space: b.Space, Directory: spelledPath(b.Path()), GuardHost: after.HostRefuses()}
	if line := after.HostLine(); line.Config != "" {
		result.HostGit = &hostLineJSON{spelledPath(line.Config), line.Text, line.Added, line.Missing}
	}
	return result
}

func addAnywhereFlag(c *cobra.Command, req *launch.Request) {
	c.Flags().BoolVar(&req.Anywhere, "anywhere", false, "run, commit and push even in the directories of other clean spaces")
}

func newBindCmd(a *app) *cobra.Command {
	var guardHost bool
	c := &cobra.Command{
		Use: "bind NAME [DIR]", Short: "Tie a directory, and all below it, to a space", Args: takes(1, 2),
		Long: `Tie a directory, or the working one, to a space. There, . is that space's name.
Other clean spaces cannot be launched in a clean space's directory, and their git
refuses to commit or push there. Nothing is written to the directory.

One line at the end of your git config makes the host's git use a clean space's
author, signing, ssh keys and credential helper in its directories.`,
		Example:           "  quarters bind work ~/work\n  quarters exec . -- git push",
		ValidArgsFunction: a.completeSpaceThen(cobra.ShellCompDirectiveFilterDirs),
		RunE: a.onStore(func(store space.Store, args []string) error {
			b, after, err := binding.Bind(store, args[0], append(args, here)[1], guardHost)
			if err != nil {
				return err
			}
			a.warnOfPart(b, after)
			return a.emit(bindingToJSON(b, after), func(out *printer) {
				printBinding(out, b, after)
				out.hint("To have cd pick the space, see: quarters hook --help")
			})
		}),
	}
	c.Flags().BoolVar(&guardHost, "guard-host", false, "make the host's git refuse in all clean spaces' directories, until the last unbind")
	return c
}

func (a *app) warnOfPart(b binding.Binding, after binding.Table) {
	if top := after.PartOf(b.Path()); top != "" {
		a.notice("Git judges the repository " + top + " as a whole, so it keeps no other author out of this part. Bind all of it, or clone it again.")
	}
}

func printBinding(out *printer, b binding.Binding, after binding.Table) {
	out.line("Bound %s to %s. Copies and rm never touch that directory.", out.path(b.Path()), out.paint(bold, b.Space))
	line := after.HostLine()
	switch {
	case line.Added:
		out.line("Added this line to %s:\n  %s", out.path(line.Config), human.Visible(line.Text))
	case line.Missing && b.Kind == space.Clean:
		warning := out.path(line.Config) + " is read-only, so the host's git still works there as you. Add this line at its end:"
		out.line("%s\n  %s", out.paint(yellow, warning), human.Visible(line.Text))
	}
	switch {
	case b.Kind != space.Clean || line.Missing || after.PartOf(b.Path()) != "":
	case after.HostRefuses():
		out.line("The host's git refuses to commit or push there.")
	case after.AuthorOf(b.Space).Missing() != "":
		out.line("The host's git refuses to commit there until %s has an author.", b.Space)
	default:
		out.line("The host's git now commits and pushes there as %s.", b.Space)
	}
}

func newUnbindCmd(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "unbind [DIR]", Short: "Untie a directory from its space", Args: takes(0, 1),
		Example:           "  quarters unbind ~/work",
		ValidArgsFunction: a.completeBound,
		RunE: a.onStore(func(store space.Store, args []string) error {
			b, after, err := binding.Unbind(store, append(args, here)[0])
			if err != nil {
				return err
			}
			return a.emit(bindingJSON{Space: b.Space, Directory: spelledPath(b.Path()), GuardHost: after.HostRefuses()}, func(out *printer) {
				out.line("Unbound %s from %s.", out.path(b.Path()), out.paint(bold, b.Space))
			})
		}),
	}
}

func (a *app) completeBound(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	var bindings binding.Table
	if store, err := a.store(); err == nil && len(args) == 0 {
		bindings, _ = binding.Load(store)
	}
	return each(bindings.Bindings, binding.Binding.Path), cobra.ShellCompDirectiveNoFileComp
}
