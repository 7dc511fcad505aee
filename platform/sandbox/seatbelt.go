package sandbox

import (
	"fmt"
	"slices"
	"strings"
)

// seatbeltStart refuses what a system service would do for the program, outside the sandbox: open an application,
// deliver an Apple event, start a job, or write a preference. A sandbox runs no setuid program, but brew shellenv needs ps.
const seatbeltStart = `(version 1)
(allow default)
(deny lsopen appleevent-send job-creation user-preference-write)
(allow process-exec (literal "/bin/ps") (with no-sandbox))
`

// seatbeltOffline comes last, so that nothing allows it again. The system looks names up for a program by a socket, or by a service.
const seatbeltOffline = `(deny network-outbound (remote ip "*:*") (remote unix-socket (path-literal "/private/var/run/mDNSResponder")))
(deny network-bind network-inbound (local ip "*:*"))
(deny mach-lookup (global-name "com.apple.dnssd.service") (global-name "com.apple.nsurlsessiond"))
`

// SeatbeltArgs gives the arguments with which macOS's sandbox-exec enforces the
// policy. Paths go in as parameters, so none can be read as part of the profile.
func (p *Policy) SeatbeltArgs() []string {
	type rule struct{ path, form string }
	const files, sockets = `(%s (subpath (param "%%s")))`, `(%s network-outbound (remote unix-socket (subpath (param "%%s"))))`
	var rules []rule
	// The last rule that matches decides, so the most specific come last, and of equals the refusals.
	// To link or clone a file is neither to read nor to write it, yet gives it a name that no rule covers.
	for _, group := range []struct {
		paths        []string
		form, action string
	}{
		{p.Read, files, "allow file-read-data file-clone"},
		{p.Write, files, "allow file-read-data file-clone file-write* file-link"},
		{p.NoWrite, files, "deny file-write* file-link"},
		{p.NoAccess, files, "deny file-read-data file-clone file-write* file-link"},
		{p.Write, sockets, "allow"},
		{slices.Concat(p.NoAccess, p.NoConnect), sockets, "deny"},
	} {
		for _, path := range group.paths {
			rules = append(rules, rule{path, fmt.Sprintf(group.form, group.action)})
		}
	}
	slices.SortStableFunc(rules, func(a, b rule) int { return len(a.path) - len(b.path) })
	var args []string
	var profile strings.Builder
	profile.WriteString(seatbeltStart)
	for i, r := range rules {
		args = append(args, "-D", fmt.Sprintf("P%d=%s", i, r.path))
		fmt.Fprintf(&profile, r.form+"\n", fmt.Sprint("P", i))
	}
	if p.NoNetwork {
		profile.WriteString(seatbeltOffline)
	}
	return append(args, "-p", profile.String())
}
