package main

import (
	"strings"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/files/change"
	"example.com/quarters/core/launch/inside"
	"example.com/quarters/core/launch/network"
	"example.com/quarters/core/text/human"
)

// insideJSON is status as a program in a layer gets it.
type insideJSON struct {
	Space         string             `json:"space"`
	On            string             `json:"on,omitempty"`
	Fork          bool               `json:"fork"`
	PassesThrough []string           `json:"passes_through"`
	Waiting       int                `json:"waiting"`
	Changes       []changeJSON       `json:"changes"`
	Hidden        []string           `json:"hidden"`
	Masked        []string           `json:"masked"`
	Lent          []settings.Lend    `json:"lent"`
	Network       *insideNetworkJSON `json:"network"` // null without a limit
	ToGrant       []inside.Grant     `json:"to_grant"`
}

type insideNetworkJSON struct {
	Rules []netrule.Rule `json:"rules"`
	Hosts []hostJSON     `json:"hosts"`
	Ports []network.Port `json:"ports"`
}

// runStatusInside explains the layered run that this process is a part of.
func runStatusInside(a *app) error {
	run, err := inside.Ask(a.host.Caller)
	if err != nil {
		return err
	}
	explained := insideJSON{
		Space: run.Space.Name, On: run.Space.On, Fork: run.Space.Fork, PassesThrough: orEmpty(statefile.Paths(run.Direct)),
		Waiting: run.WaitingInAll, Changes: each(run.Waiting, changeToJSON),
		Hidden: orEmpty(run.Hidden), Masked: orEmpty(run.Masked), Lent: orEmpty(run.Lent), ToGrant: run.Grants(),
	}
	if view := run.Network; view != nil {
		explained.Network = &insideNetworkJSON{orEmpty(view.Rules), each(view.Hosts, hostToJSON), orEmpty(view.Ports)}
	}
	result := struct {
		CurrentSpace string     `json:"current_space"`
		Run          insideJSON `json:"run"`
	}{a.currentSpace(), explained}
	return a.emit(result, func(out *printer) {
		printWhereWritesGo(out, run)
		printConcealed(out, run)
		printLendsAndNetwork(out, run)
		out.line("\nOnly the user can grant more, from outside this space:")
		out.columns("  ", each(run.Grants(), func(g inside.Grant) []string { return []string{g.What, human.Visible(g.Command)} }))
	})
}

func printWhereWritesGo(out *printer, run inside.Run) {
	home := "the user's home"
	if run.Space.On != "" {
		home = "the home of " + run.Space.On
	}
	out.line("This is the layered space %s. It shows %s, without its credentials.", out.paint(bold, run.Space.Name), home)
	if run.Space.Fork {
		out.line("\nThe project here is a private copy. For the user's newer commits, run: git fetch host")
	}
	if len(run.Direct) > 0 {
		out.line("\nWrites take effect at once in: %s", strings.Join(each(statefile.Paths(run.Direct), out.path), ", "))
	} else {
		out.line("")
	}
	out.line("Other writes to the home stay in this space until the user has reviewed them.")
	if run.WaitingInAll == 0 {
		out.line("No changes wait.")
		return
	}
	out.line("%s:", human.Waiting(run.WaitingInAll))
	out.columns("  ", each(run.Waiting, func(row change.Row) []string { return changeRow(out, row) }))
	if rest := run.WaitingInAll - len(run.Waiting); rest > 0 {
		out.line("  and %d more", rest)
	}
}

func printConcealed(out *printer, run inside.Run) {
	const mostNamed = 40
	if len(run.Hidden) > 0 {
		out.line("\nHidden, so there is no use in logging in again:\n  %s", human.Visible(human.List(run.Hidden, mostNamed)))
	}
	if len(run.Masked) > 0 {
		out.line("\nShown with placeholders for their secrets, which no server accepts:\n  %s", human.Visible(human.List(run.Masked, mostNamed)))
	}
}

func printLendsAndNetwork(out *printer, run inside.Run) {
	if len(run.Lent) == 0 {
		out.line("\nNothing is lent, so no command here can use the user's credentials.")
	} else {
		out.line("\nThese can use the user's credentials:")
		out.columns("  ", each(run.Lent, func(l settings.Lend) []string { return []string{human.Visible(string(l)), l.Meaning()} }))
	}
	if run.Network == nil {
		out.line("\nThe network is not limited.")
		return
	}
	out.line("\nThe network is limited to: %s", netrule.Words(run.Network.Rules))
	printHosts(out, "  ", run.Network.Hosts)
	printPorts(out, run.Network.Ports)
}
