package netrule

import (
	"slices"
	"strings"
)

// Grant is what one rule allows, or one of the things that a built-in rule stands for.
type Grant struct {
	Host  Host
	Below bool   // it is for the names below Host instead, or for every host if Host is empty
	Port  uint16 // zero for both HTTP and HTTPS
	Reach Reach
}

// Grants are all that a network allows.
type Grants []Grant

// Meanings says what the built-in rules stand for in one launch.
type Meanings map[Rule]Grants

// Expand returns what a Set of rules allows.
func (m Meanings) Expand(rules []Rule) (grants Grants) {
	for _, rule := range rules {
		if rule == Agent || rule == Packages {
			grants = append(grants, m[rule]...)
		} else if grant, err := parseGrant(string(rule)); err == nil {
			grants = append(grants, grant)
		}
	}
	return grants
}

// Builtin is the grant for an entry of a table, which is spelled as a rule. Since the user did not write it, it reaches only public addresses.
func Builtin(entry string) Grant {
	host, below := strings.CutPrefix(entry, "*.")
	return Grant{Host: Host(host), Below: below, Reach: Public}
}

// Reach returns the addresses that a connection to the target may go to.
func (grants Grants) Reach(target Target) (reach Reach) {
	for _, grant := range grants {
		if grant.Covers(target.Host) && slices.Contains(grant.Ports(), target.Port) {
			reach = max(reach, grant.Reach)
		}
	}
	if address, isAddress := target.Host.Address(); isAddress && !reach.Admits(address) {
		return Nowhere
	}
	return reach
}

// Ports lists those on which a host is allowed.
func (grants Grants) Ports(host Host) (ports []uint16) {
	for _, grant := range grants {
		if grant.Covers(host) {
			ports = append(ports, grant.Ports()...)
		}
	}
	slices.Sort(ports)
	return slices.Compact(ports)
}

// Ports lists the grant's own.
func (g Grant) Ports() []uint16 {
	if g.Port == 0 {
		return []uint16{HTTP, HTTPS}
	}
	return []uint16{g.Port}
}

// IsForEveryHost reports whether the grant is that of a lone star.
func (g Grant) IsForEveryHost() bool { return g.Below && g.Host == "" }

// Covers reports whether the grant is for a host, on whichever port.
func (g Grant) Covers(host Host) bool {
	switch {
	case g.IsForEveryHost():
		// A name of one part, such as localhost or intranet, is no public host's.
		return strings.ContainsAny(string(host), ".:")
	case g.Below:
		return host.IsBelow(g.Host)
	}
	return host == g.Host
}

func (g Grant) rule() Rule {
	hosts := g.Host
	if g.Below {
		hosts = Host(strings.TrimSuffix("*."+string(g.Host), "."))
	}
	if g.Port == 0 {
		return Rule(hosts)
	}
	return Rule(Target{hosts, g.Port}.String())
}
