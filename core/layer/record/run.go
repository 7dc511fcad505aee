// Package record keeps what the runs of a layered space did. It holds no payload and no secret.
//
// A run that goes on has a note, which package runs keeps, and its Doings. When the run
// ends, these become one line of the space's log. Nothing here is synced, and what cannot be
// read is passed over: a record must never be what stops a launch or a review.
package record

import (
	"time"

	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/base/statefile"
)

// Run is one launch into a layer, and all that its programs did.
type Run struct {
	ID            int            `json:"id,omitempty"` // tells it from the others that go on at the same time
	Command       statefile.Name `json:"command"`
	Directory     statefile.Name `json:"directory"`
	StartedUnixNS int64          `json:"started_unix_ns"`
	EndedUnixNS   int64          `json:"ended_unix_ns,omitempty"` // zero while it goes on
	Limited       bool           `json:"limited,omitempty"`       // it had a network limit

	// ExitStatus is as a shell has it: 128 and the number of a signal. It is nil until the run ends, and if its launch was killed.
	ExitStatus *int     `json:"exit_status,omitempty"`
	Changes    *Changes `json:"changes,omitempty"` // nil if they were not counted
	// LeftNothing says that no change which waits can be this run's.
	LeftNothing bool `json:"left_nothing,omitempty"`

	Lent
	Network
}

// Started is when the run began.
func (r Run) Started() time.Time { return time.Unix(0, r.StartedUnixNS) }

// Ended is when it ended, if it has.
func (r Run) Ended() time.Time { return time.Unix(0, r.EndedUnixNS) }

// GoesOn reports whether the run has yet to end.
func (r Run) GoesOn() bool { return r.EndedUnixNS == 0 }

// WasUnderWay reports whether a time lies between the run's start and its end.
func (r Run) WasUnderWay(unixNS int64) bool {
	return unixNS >= r.StartedUnixNS && (r.GoesOn() || unixNS <= r.EndedUnixNS)
}

// Same reports whether two records are of one run.
func (r Run) Same(other Run) bool { return r.ID == other.ID && r.StartedUnixNS == other.StartedUnixNS }

// Changes counts the files that a run made, changed or deleted.
type Changes struct {
	Project int `json:"project"` // in the project and the shares
	Home    int `json:"home"`    // in the layer, where they wait for review
}

// Lent is what a run did with the user's credentials.
type Lent struct {
	Pushes   []Push    `json:"pushes,omitempty"`
	Commands []Command `json:"lent_commands,omitempty"`
	Unlisted int       `json:"unlisted_lends,omitempty"` // how many more there were than these lists hold
}

// Push is the update of one ref.
type Push struct {
	Remote  string      `json:"remote"`
	Ref     string      `json:"ref"`
	Old     string      `json:"old"` // all zeros for a new ref
	New     string      `json:"new"` // all zeros for a deletion
	Kind    PushKind    `json:"kind"`
	Outcome PushOutcome `json:"outcome"`
}

// PushKind is create, fast-forward, force or delete.
type PushKind string

// PushOutcome is made, declined, unanswered or not-sent.
type PushOutcome string

// Those that are worded apart.
const (
	Force   PushKind    = "force"
	Made    PushOutcome = "made"
	NotSent PushOutcome = "not-sent"
)

// Command is one that ran on the host, with its secrets blotted out.
type Command struct {
	Line       statefile.Name `json:"command"`
	ExitStatus *int           `json:"exit_status"` // nil until it ends
}

// Network is what a limited run was allowed, and where it connected.
type Network struct {
	Rules []netrule.Rule `json:"rules,omitempty"`
	Hosts []Host         `json:"network,omitempty"` // in the order of their first connections
}

// Host is all the connections to one port of one host that were allowed, or all that were refused.
type Host struct {
	netrule.Target
	Allowed     bool    `json:"allowed"`
	Connections int     `json:"connections"`
	Sent        int64   `json:"sent"` // in bytes
	Received    int64   `json:"received"`
	Failed      int     `json:"failed,omitempty"` // of the allowed connections, those that did not reach the host
	Refusal     Refusal `json:"refusal,omitempty"`
	Telemetry   bool    `json:"telemetry,omitempty"` // its refusal is no news
	LastUnixNS  int64   `json:"last_unix_ns"`        // when the latest connection began
	// ProxyFailure is the last reason for which one of the failed ones got no further than the user's proxy.
	ProxyFailure string `json:"proxy_failure,omitempty"`
}

// OtherHosts stands for all those past the number that a run's record lists.
const OtherHosts netrule.Host = "*"

// Refusal says why a connection was refused.
type Refusal string

// The refusals.
const (
	NoRule     Refusal = "no_rule"
	OutOfReach Refusal = "address"  // the name led to an address that its rule does not reach
	WrongName  Refusal = "tls_name" // TLS named this host on a connection to another
)

// Refused lists the hosts whose refusal the user should hear of. One that has been reached since is not among them.
func (n Network) Refused() (refused []Host) {
	reached := map[netrule.Target]int64{}
	for _, host := range n.Hosts {
		if host.Allowed {
			reached[host.Target] = host.LastUnixNS
		}
	}
	for _, host := range n.Hosts {
		if !host.Allowed && !host.Telemetry && reached[host.Target] < host.LastUnixNS {
			refused = append(refused, host)
		}
	}
	return refused
}

// Last is when the latest connection began.
func (h Host) Last() time.Time { return time.Unix(0, h.LastUnixNS) }

// IsLiftedBy reports whether a refused host has the rule that it lacked.
func (h Host) IsLiftedBy(grants netrule.Grants) bool {
	reach := grants.Reach(h.Target)
	return (h.Refusal == NoRule && reach > netrule.Nowhere) || (h.Refusal == OutOfReach && reach > netrule.Public)
}

// Remedy returns the rule that would lift the refusal, if one may.
func (h Host) Remedy() (rule netrule.Rule, ok bool) {
	rule, err := netrule.Parse(string(h.Rule()))
	return rule, err == nil && h.Host != OtherHosts && !h.Allowed && h.Refusal != WrongName
}

// FirstRemedy returns the Remedy of the first host that has one.
func FirstRemedy(hosts []Host) (rule netrule.Rule, ok bool) {
	for _, host := range hosts {
		if rule, ok := host.Remedy(); ok {
			return rule, true
		}
	}
	return "", false
}
