package record

import (
	"fmt"
	"strings"

	"example.com/quarters/core/text/human"
)

// The command line and the manager word a record alike. What comes from a run is still to be made Visible.

// Outcome says how a run ended.
func (r Run) Outcome() string {
	if r.GoesOn() {
		return "running"
	}
	if r.ExitStatus == nil {
		return "end not seen"
	}
	return fmt.Sprint("exit status ", *r.ExitStatus)
}

func (c Changes) String() string {
	var parts []string
	if c.Project > 0 {
		parts = append(parts, human.Count(c.Project, "file")+" in the project")
	}
	if c.Home > 0 {
		parts = append(parts, human.Count(c.Home, "file")+" in the home")
	}
	if len(parts) == 0 {
		return "nothing"
	}
	return strings.Join(parts, ", ")
}

// Name is the host and its port.
func (h Host) Name() string {
	if h.Host == OtherHosts {
		return "other hosts"
	}
	return h.String()
}

// Times counts the connections: "once", "twice" or "3 times".
func (h Host) Times() string {
	switch h.Connections {
	case 1:
		return "once"
	case 2:
		return "twice"
	}
	return human.Count(h.Connections, "time")
}

// Why explains a refusal that is not for want of a rule, or a host that did not answer. It is empty for any other.
func (h Host) Why() string {
	switch {
	case h.Refusal == OutOfReach:
		return "it leads to a private or local address"
	case h.Refusal == WrongName:
		return "TLS and the connection named different hosts"
	case h.Telemetry:
		return "telemetry"
	case h.Failed > 0:
		return fmt.Sprintf("%d could not reach it", h.Failed)
	}
	return ""
}

// Name is the ref and its remote.
func (p Push) Name() string {
	return strings.TrimPrefix(strings.TrimPrefix(p.Ref, "refs/heads/"), "refs/") + " to " + p.Remote
}

// Commits gives the old one and the new one, each cut to so many digits.
func (p Push) Commits(digits int) string {
	cut := func(id, absent string) string {
		if strings.Trim(id, "0") == "" {
			return absent
		}
		return id[:min(len(id), digits)]
	}
	return cut(p.Old, "new") + " → " + cut(p.New, "deleted")
}

// Remark says what is not plain about a push: that it dropped commits, or was not made.
func (p Push) Remark() string {
	switch {
	case p.Outcome == NotSent:
		return "refused"
	case p.Outcome != Made:
		return string(p.Outcome)
	case p.Kind == Force:
		return "forced"
	}
	return ""
}

// Outcome says how a lent command ended.
func (c Command) Outcome() string {
	if c.ExitStatus == nil {
		return "not ended"
	}
	return fmt.Sprint("exit status ", *c.ExitStatus)
}
