package main

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/launch/lend"
	"example.com/quarters/core/launch/network"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/holders"
	"example.com/quarters/core/status"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/proc"
)

const mostRowsInStatus = 20

type holderJSON struct {
	PID           int           `json:"pid"`
	Command       string        `json:"command"`
	StartedUnixMS int64         `json:"started_unix_ms"`
	Detached      bool          `json:"detached"`
	Below         []processJSON `json:"below,omitempty"`
}

type processJSON struct {
	PID     int    `json:"pid"`
	Command string `json:"command"`
}

type statusJSON struct {
	listedJSON
	Current    bool           `json:"current"`
	LeaseState string         `json:"lease_state"`
	Holders    []holderJSON   `json:"holders"`
	Lent       []lend.Lent    `json:"lent"`
	Ports      []network.Port `json:"ports"`
	Waiting    int            `json:"waiting"`
	Layer      *layerJSON     `json:"layer,omitempty"`
	Bound      []string       `json:"bound,omitempty"`
	Details    *detailsJSON   `json:"details,omitempty"`
}

func holderToJSON(h holders.Holder) holderJSON {
	below := each(h.Below, func(p proc.Process) processJSON { return processJSON{p.PID, p.Command} })
	return holderJSON{h.PID, h.Command, h.Started.UnixMilli(), h.Detached, below}
}

func statusToJSON(s status.Space) statusJSON {
	status := statusJSON{listedToJSON(s.Listed), s.Current, leaseState(s), each(s.Holders, holderToJSON), orEmpty(s.Lent), orEmpty(s.Ports), len(s.Waiting()), nil, each(s.Bound, spelledPath), nil}
	if s.Review != nil {
		status.Layer = new(layerToJSON(s.Review))
	}
	return status
}

func leaseState(s status.Space) string {
	if s.Held {
		return "held"
	}
	return "free"
}

func newStatusCmd(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "status [NAME]", Short: "Show what runs in each space, and what waits for review", Args: takes(0, 1),
		Long: `Show what runs in each space, and what waits for review. With a name, also show
that space's size, and its author, keys and unpushed work, or its project and last run.

Programs that outlived their launch, such as a tmux server, show as detached.
Finding those is best effort: one that clears its environment can be missed.

Inside a layered space, it explains that run instead: what waits, what is hidden,
lent and allowed, and how the user can grant more.`,
		Example:           "  quarters status\n  quarters status work --json",
		ValidArgsFunction: a.completeSpace,
		RunE: func(c *cobra.Command, args []string) error {
			if a.host.Seal == hostenv.Layer && (len(args) == 0 || args[0] == a.host.Space) {
				return runStatusInside(a)
			}
			return a.onStore(func(store space.Store, args []string) error { return runStatus(a, store, args) })(c, args)
		},
	}
}

func runStatus(a *app, store space.Store, names []string) error {
	spaces, err := namedOrAll(store, names)
	if err != nil {
		return err
	}
	statuses, err := status.Inspect(store, spaces)
	if err != nil {
		return err
	}
	if len(statuses) < len(names) {
		return space.Gone(names[0])
	}
	// Inspect skips the search for misplaced secrets, and a row without its flag would look safe to apply.
	for _, s := range statuses {
		if len(s.Waiting()) > 0 {
			s.Review.Search(nil)
		}
	}
	result := struct {
		CurrentSpace string       `json:"current_space"`
		Spaces       []statusJSON `json:"spaces"`
	}{a.currentSpace(), asJSON(a, statuses, statusToJSON)}
	var named *details
	if len(names) > 0 && statuses[0].Damage == nil {
		if named, err = findDetails(store, statuses[0].Space); err != nil {
			return err
		}
	}
	if named != nil && a.json {
		result.Spaces[0].Details = named.toJSON(statuses[0].Kind)
	}
	return a.emit(result, func(out *printer) { printStatus(out, statuses, named) })
}

func namedOrAll(store space.Store, names []string) ([]space.Listed, error) {
	if len(names) == 0 {
		return store.List()
	}
	found, err := store.Find(names[0])
	return []space.Listed{found}, err
}

func printStatus(out *printer, statuses []status.Space, named *details) {
	if len(statuses) == 0 {
		out.hint("No spaces yet. Make one with: quarters create NAME")
		return
	}
	out.table([]string{"NAME", "KIND", "LEASE", "RUNNING", "WAITING", "BACKEND", ""}, each(statuses, func(s status.Space) []string {
		kind, waiting, backend, remark := string(s.Kind), "-", "-", ""
		if s.Review != nil {
			waiting, backend = strconv.Itoa(len(s.Review.Changes)), cmp.Or(string(s.Review.Backend), backend)
		}
		if s.Current {
			remark = out.paint(cyan, "current")
		}
		if s.Damage != nil {
			kind, remark = out.paint(red, "unhealthy"), human.Visible(s.Damage.Error())
		}
		return []string{s.Name, kind, leaseState(s), strconv.Itoa(len(s.Holders)), waiting, backend, remark}
	}))
	if named != nil {
		named.print(out, statuses[0].Space)
	}
	for _, s := range statuses {
		if len(s.Bound) > 0 {
			out.line("\n%s is bound to %s", out.paint(bold, s.Name), strings.Join(each(s.Bound, out.path), ", "))
		}
		if len(s.Holders) > 0 {
			out.line("\n%s is held by:", out.paint(bold, s.Name))
			printHolders(out, s.Holders)
			printLent(out, s.Lent)
			printPorts(out, s.Ports)
		}
		if s.Review != nil {
			printLayerStatus(out, s)
		}
	}
}

func printLayerStatus(out *printer, s status.Space) {
	if s.Review.CoversHome() && len(s.Holders) > 0 {
		out.line("  It sees the home as it was at its mount, %s.", out.when(s.Review.Since))
	}
	if s.Review.Fallback != "" {
		out.line("\n%s uses links, since %s.", out.paint(bold, s.Name), human.Visible(s.Review.Fallback))
	}
	if len(s.Review.Changes) > 0 {
		out.line("")
		printWaiting(out, s.Review, mostRowsInStatus)
	}
}

func printHolders(out *printer, running []holders.Holder) {
	out.columns("  ", each(running, func(h holders.Holder) []string {
		row := []string{fmt.Sprint(h.PID), human.Visible(h.Label()), human.Age(h.Age())}
		if h.Detached {
			row = append(row, "detached")
		}
		return row
	}))
}
