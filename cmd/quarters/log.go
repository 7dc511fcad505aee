package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/layer/record"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
)

type loggedJSON struct {
	runJSON
	EndedUnixMS   int64            `json:"ended_unix_ms,omitempty"`
	Running       bool             `json:"running"`
	ExitStatus    *int             `json:"exit_status"`
	Changes       *record.Changes  `json:"changes"`
	Pushes        []record.Push    `json:"pushes"`
	LentCommands  []record.Command `json:"lent_commands"`
	UnlistedLends int              `json:"unlisted_lends,omitempty"`
	Limited       bool             `json:"limited"`
	Rules         []netrule.Rule   `json:"rules"`
	Network       []hostJSON       `json:"network"`
}

type hostJSON struct {
	netrule.Target
	Allowed      bool           `json:"allowed"`
	Connections  int            `json:"connections"`
	Sent         int64          `json:"sent"`
	Received     int64          `json:"received"`
	Failed       int            `json:"failed,omitempty"`
	ProxyFailure string         `json:"proxy_failure,omitempty"`
	Refusal      record.Refusal `json:"refusal,omitempty"`
	Telemetry    bool           `json:"telemetry,omitempty"`
}

func loggedToJSON(run record.Run) loggedJSON {
	return loggedJSON{
		runJSON: runToJSON(runs.Author(run)), EndedUnixMS: run.Ended().UnixMilli(), Running: run.GoesOn(),
		ExitStatus: run.ExitStatus, Changes: run.Changes,
		Pushes: orEmpty(run.Pushes), LentCommands: orEmpty(run.Commands), UnlistedLends: run.Unlisted,
		Limited: run.Limited, Rules: orEmpty(run.Rules), Network: each(run.Hosts, hostToJSON),
	}
}

func hostToJSON(h record.Host) hostJSON {
	return hostJSON{h.Target, h.Allowed, h.Connections, h.Sent, h.Received, h.Failed, h.ProxyFailure, h.Refusal, h.Telemetry}
}

func newLogCmd(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "log NAME", Short: "List a layered space's runs, and what each did", Args: takes(1, 1),
		Long: `List a layered space's runs, newest first, also while they go on. Each has its
command, its exit status, how many files it changed, its pushes and its lent
commands. A run with a network limit also has each host that it reached or was
refused.`,
		Example:           "  quarters log agent\n  quarters log agent --json",
		ValidArgsFunction: a.completeSpace,
		RunE:              a.onSpace(func(store space.Store, sp space.Space, _ []string) error { return runLog(a, store, sp) }),
	}
}

func runLog(a *app, store space.Store, sp space.Space) error {
	log, err := runs.Log(context.Background(), store, sp)
	if err != nil {
		return err
	}
	if a.json {
		return a.emit(map[string]any{"space": sp.Name, "runs": each(log, loggedToJSON)}, nil)
	}
	return a.paged(func(out *printer) error {
		if len(log) == 0 {
			out.hint("Nothing has run in %s yet.", sp.Name)
		}
		for i, run := range log {
			if i > 0 {
				out.line("")
			}
			printRun(out, run)
		}
		return nil
	})
}

func printRun(out *printer, run record.Run) {
	field := func(label, format string, args ...any) {
		out.line("  %s %s", out.paint(faint, fmt.Sprintf("%-8s", label)), fmt.Sprintf(format, args...))
	}
	out.line("%s", out.paint(bold, human.Visible(string(run.Command))))
	field("In", "%s", out.path(string(run.Directory)))
	if run.GoesOn() {
		field("Started", "%s, and still running", out.when(run.Started()))
	} else {
		field("Started", "%s", out.when(run.Started()))
		field("Ended", "after %s, %s", human.Age(run.Ended().Sub(run.Started())), run.Outcome())
	}
	if run.Changes != nil {
		field("Changed", "%s", run.Changes)
	}
	const wholeID = 64
	for _, push := range run.Pushes {
		field("Push", "%s: %s%s", human.Visible(push.Name()), human.Visible(push.Commits(wholeID)), inBrackets(push.Remark()))
	}
	for _, command := range run.Commands {
		field("Lent", "%s%s", human.Visible(string(command.Line)), inBrackets(command.Outcome()))
	}
	if run.Unlisted > 0 {
		field("Lent", "%d more, earlier", run.Unlisted)
	}
	if run.Limited {
		field("Network", "%s", netrule.Words(run.Rules))
		printHosts(out, "    ", run.Hosts)
	}
}

// printHosts puts the refused ones first.
func printHosts(out *printer, indent string, hosts []record.Host) {
	var refused, allowed [][]string
	for _, host := range hosts {
		name := human.Visible(host.Name())
		if host.Allowed {
			traffic := fmt.Sprintf("%s, sent %s, received %s", host.Times(), human.Size(host.Sent), human.Size(host.Received))
			allowed = append(allowed, []string{"allowed", name, traffic + inBrackets(host.Why())})
		} else {
			refused = append(refused, []string{out.paint(red, "refused"), name, host.Times() + inBrackets(host.Why())})
		}
	}
	out.columns(indent, slices.Concat(refused, allowed))
}

// printTrialHosts is for a space that may be gone by now, with its record.
func printTrialHosts(out *printer, used record.Network) {
	if len(used.Hosts) == 0 {
		return
	}
	out.line("Its connections:")
	printHosts(out, "  ", used.Hosts)
	if rule, ok := record.FirstRemedy(used.Refused()); ok {
		out.line("To allow one, try again with: --net %s", human.ShellWord(string(rule)))
	}
}

func inBrackets(remark string) string {
	if remark == "" {
		return ""
	}
	return " (" + remark + ")"
}
