package launch

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/hostgit"
	"example.com/quarters/core/launch/network"
	"example.com/quarters/core/launch/network/outbound"
	"example.com/quarters/core/layer/agentstate"
	"example.com/quarters/core/layer/record"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/layer/trust"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/sandbox"
)

// startNetwork has the keeper make the network of an idle layer, while the launch goes on with its other steps.
// For a layer in use, it sees to it that this launch is limited if the others are.
func (r *layeredLaunch) startNetwork(running bool) error {
	limited := r.rules.LimitsNetwork()
	if running {
		switch others := runs.UnderWay(r.Space); {
		case len(others) == 0 || others[0].Limited == limited:
			return nil
		case limited:
			return network.Differs(r.Space, "your whole network")
		default:
			return network.Differs(r.Space, "the network rules "+netrule.Words(others[0].Rules))
		}
	}
	if !limited || !network.HasNamespaces {
		return nil
	}
	socket, err := network.Listen(r.Space)
	if err != nil {
		return err
	}
	defer socket.Close()
	return r.keeper.ServeNetwork(socket, netrule.Set(r.rules.Network))
}

// planNetwork begins to join the network. That goes on while the project is saved.
func (r *layeredLaunch) planNetwork(agents agentstate.Access) (err error) {
	if !r.rules.LimitsNetwork() {
		return nil
	}
	if err := r.checkSettingsAreSafe(); err != nil {
		return err
	}
	terms := &r.limit.terms
	terms.Rules, terms.Doings = netrule.Set(r.rules.Network), r.watch.ID.Doings(r.Space)
	terms.View = fmt.Sprintf("%s/network-%d.json", r.spec.RuntimeDir, r.watch.ID)
	if !network.HasNamespaces {
		return nil
	}
	env := maps.Clone(r.Store.Host.Env)
	maps.Copy(env, r.rules.Env)
	// A run with no network has no use for a proxy, and so is not stopped by a bad one.
	if terms.Proxies, err = outbound.ProxiesIn(env); err != nil && len(terms.Rules) > 0 {
		return err
	}
	a := applicant{store: r.Store, space: r.Space, run: r.watch.ID, env: env, agents: r.agents, rules: r.rules.Network, reach: trust.Reach{
		Shared: r.written,
		Whole:  agentstate.Access{Direct: agents.Direct}.Writable(),
		Doors:  agentstate.Access{Doors: agents.Doors}.Writable(),
	}}
	r.limit.await = sync.OnceValue(func() error { return r.limit.join(a, r.keeper) })
	go r.limit.await() //nolint:errcheck // whoever waits gets the error
	return nil
}

// checkSettingsAreSafe refuses a run that could edit its own rules, as it could if they are linked into a repository of dotfiles.
func (r *layeredLaunch) checkSettingsAreSafe() error {
	if target, _ := os.Readlink(r.Space.SettingsPath()); target == "" {
		return nil // they are in the store, which no run reaches
	}
	for _, dir := range r.written {
		if hostgit.LeadsInto(r.Space.SettingsPath(), []string{dir}) {
			return fault.New(fault.InvalidInput, "the settings of %q are a link into %s, so this run could lift its own network limit", r.Space.Name, dir).
				WithHint("launch in another directory, or put a copy in the place of the link: %s", r.Space.SettingsPath())
		}
	}
	return nil
}

// joinNetwork waits for the network, and puts it in the plan. It is the last step, so that the keeper has had time to start.
func (r *layeredLaunch) joinNetwork(env hostenv.Env) error {
	if !r.rules.LimitsNetwork() {
		return nil
	}
	env[network.ViewVar] = r.limit.terms.View
	if !network.HasNamespaces {
		r.fence.Policy.NoNetwork = true
		return network.WriteView(r.limit.terms.View, network.View{})
	}
	if err := r.limit.await(); err != nil {
		return err
	}
	for _, path := range r.limit.passedOver {
		r.notices.add("A run may have written %s, so the servers that it names are not allowed. Check it, and allow them by name.", path)
	}
	entrance := r.limit.entrance
	r.fence.LimitNetwork(sandbox.Network{User: entrance.User, Namespace: entrance.Network}, entrance.Resolver)
	for _, port := range entrance.Taken {
		r.notices.add("%s", network.InTheWay(port))
	}
	return nil
}

// closeNetwork completes the run's record, or brings it up to date if programs stay. It returns the closing lines.
func (r *layeredLaunch) closeNetwork(goesOn bool) (used record.Network, remarks []string) {
	if r.limit.member == nil {
		return used, nil
	}
	r.limit.entrance.Close()
	report := r.limit.member.Leave
	if goesOn {
		report = r.limit.member.Save
	}
	if report() != nil {
		remarks = append(remarks, "The network was cut off, since the process that served it has ended.")
	}
	run, _ := r.watch.ID.Record(r.Space)
	if refused := run.Refused(); len(refused) > 0 && !r.Trial {
		remarks = append(remarks, r.refusalsInWords(refused, goesOn))
	}
	neverReached := func(host record.Host) bool { return host.ProxyFailure != "" && host.Failed == host.Connections }
	if i := slices.IndexFunc(run.Hosts, neverReached); i >= 0 {
		remarks = append(remarks, fmt.Sprintf("%s is allowed, but was not reached through your proxy at %s.", run.Hosts[i].Name(), run.Hosts[i].ProxyFailure))
	}
	return run.Network, remarks
}

func (r *layeredLaunch) refusalsInWords(refused []record.Host, goesOn bool) string {
	const mostNamed = 5
	var names []string
	for _, host := range refused {
		names = append(names, host.Name())
	}
	stored, _ := settings.Load(r.Space.SettingsPath()) // the next launch says what is wrong with them
	next := "See why with: quarters log " + r.Space.Name
	switch rule, ok := record.FirstRemedy(refused); {
	case ok && refused[0].Refusal == record.OutOfReach && slices.Contains(r.rules.Network, rule):
		next = "That name leads to this machine or its link, which no rule for a name reaches. Use localhost, or the address."
	case ok && !goesOn && slices.Contains(r.rules.Network, netrule.None):
		next = "To allow one, replace --net none with: --net " + human.ShellWord(string(rule))
	case ok && (goesOn || stored.LimitsNetwork()):
		next = fmt.Sprintf("To allow one: quarters allow %s %s", r.Space.Name, human.ShellWord(string(rule)))
	case ok:
		next = "To allow one, launch with: --net " + human.ShellWord(string(rule))
	}
	return fmt.Sprintf("The network limit refused %s. %s", human.List(slices.Compact(names), mostNamed), next)
}
