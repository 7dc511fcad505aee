package main

import (
	"slices"

	"github.com/spf13/cobra"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/launch/network"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/space"
)

// usualRules are offered by completion.
var usualRules = []string{
	string(netrule.Agent) + "\twhat the run's agents need",
	string(netrule.Packages) + "\tthe package registries",
}

func addNetFlag(c *cobra.Command, into *settings.Settings) {
	c.Flags().Func("net", "limit a layered run's network, and allow `RULE`: a host, HOST:PORT, *.DOMAIN, *, @agent, @packages or none", func(text string) error {
		rule, err := netrule.Parse(text)
		if err != nil {
			return err
		}
		into.Network = append(into.Network, rule)
		return nil
	})
	offered := append(slices.Clone(usualRules), string(netrule.None)+"\tno network at all")
	_ = c.RegisterFlagCompletionFunc("net", cobra.FixedCompletions(offered, cobra.ShellCompDirectiveNoFileComp)) // fails only for a flag that is not there
}

func newAllowCmd(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "allow NAME RULE...", Short: "Let a space with a network limit reach more hosts", Args: takes(2, anyNumber),
		Long: `Add rules to a space's network limit. Programs that run have them at once.

They are saved in the space's settings. If only --net limits the space, they hold
until its programs end. A space with no limit is refused, since a first rule
would cut off every other host.

  example.com      that name, on ports 80 and 443
  *.example.com    the names below it
  example.com:22   that port
  localhost:5432   your machine's own service
  *                any public host, on ports 80 and 443
  @agent           what the run's agents need
  @packages        the package registries`,
		Example:           "  quarters allow agent docs.python.org localhost:5432",
		ValidArgsFunction: a.completeAllow,
		RunE:              a.onSpace(func(_ space.Store, sp space.Space, texts []string) error { return runAllow(a, sp, texts) }),
	}
}

func runAllow(a *app, sp space.Space, texts []string) error {
	rules, err := netrule.ParseAll(texts)
	if err != nil {
		return err
	}
	done, err := network.Allow(sp, rules)
	if err != nil {
		return err
	}
	result := map[string]any{"space": sp.Name, "rules": rules, "saved": done.Saved, "running": done.Running, "ports_in_use": orEmpty(done.Taken)}
	return a.emit(result, func(out *printer) { out.line("%s", done.InWords(sp.Name, rules)) })
}

// completeAllow offers a space, and then the hosts that its last run was refused.
func (a *app) completeAllow(c *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return a.completeSpace(c, args, typed)
	}
	var offered []string
	_ = a.onSpace(func(_ space.Store, sp space.Space, given []string) error {
		last, _ := runs.Last(sp)
		for _, host := range last.Refused() {
			if rule, ok := host.Remedy(); ok && !slices.Contains(given, string(rule)) {
				offered = append(offered, string(rule)+"\trefused "+host.Times())
			}
		}
		return nil
	})(c, args) // a failure means only that there is nothing to offer
	return append(offered, usualRules...), cobra.ShellCompDirectiveNoFileComp
}

func printPorts(out *printer, ports []network.Port) {
	for _, port := range ports {
		out.line("  It serves %s.", port)
	}
}
