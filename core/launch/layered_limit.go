package launch

import (
	"cmp"
	"slices"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/launch/keeper"
	"example.com/quarters/core/launch/network"
	"example.com/quarters/core/launch/network/builtin"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/layer/trust"
	"example.com/quarters/core/space"
)

// limit is a launch's part in its space's limited network.
type limit struct {
	terms network.Terms
	// await returns when the launch has joined, which it does beside its other steps. Only then may the rest be read.
	await func() error

	member     *network.Member // nil unless the launch has joined
	entrance   network.Entrance
	passedOver []string // the user's files that name a server, and that a run may have written
}

// applicant is what it takes to work out the rest of a run's terms.
type applicant struct {
	store  space.Store
	space  space.Space
	run    runs.ID
	env    hostenv.Env
	agents agentChoice
	rules  []netrule.Rule // as they were given, with those that none overrules
	reach  trust.Reach
}

func (l *limit) join(a applicant, k *keeper.Keeper) (err error) {
	if err := cmp.Or(l.readUsersServers(a), l.terms.Doings.Make(), k.AwaitStart()); err != nil {
		return err
	}
	l.member, l.entrance, err = network.Join(a.space, l.terms)
	return err
}

// readUsersServers works out what @agent and @packages stand for, and which of the host's ports are spoken for.
func (l *limit) readUsersServers(a applicant) error {
	run, _ := a.run.Record(a.space)
	judge, err := trust.Open(a.store, run, a.reach)
	if err != nil {
		return err
	}
	user := builtin.User{Env: a.env, Distrusts: judge.Distrusts}
	l.terms.Proxies.AddOwn(user.Proxies())
	l.terms.Reserved = user.AgentPorts(a.agents.hidden())
	for _, grant := range (netrule.Meanings{}).Expand(a.rules) {
		l.terms.Reserved = append(l.terms.Reserved, grant.Ports()...)
	}
	if slices.Contains(l.terms.Rules, netrule.Agent) || slices.Contains(l.terms.Rules, netrule.Packages) {
		user.PassedOver = func(path string) { l.passedOver = append(l.passedOver, path) }
	}
	l.terms.Meanings = user.Meanings(a.agents.names)
	return judge.Close()
}

// cancel is for a launch that has started nothing.
func (l *limit) cancel() {
	if l.await != nil && l.await() == nil {
		_ = l.member.Leave() // there is nothing on its record
		l.entrance.Close()
	}
	*l = limit{}
}
