package netrule

import (
	"errors"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Host is a name in lower case with no final dot, or an address in its shortest form.
type Host string

// Localhost stands for 127.0.0.1, for ::1, and for the names below localhost.
const Localhost Host = "localhost"

// The ports of a rule that names none.
const (
	HTTP  uint16 = 80
	HTTPS uint16 = 443
)

// ParseHost reads a name or an address. It refuses all that a resolver or a proxy might take for another.
func ParseHost(text string) (Host, error) {
	if inner, bracketed := strings.CutPrefix(text, "["); bracketed && strings.HasSuffix(inner, "]") && strings.Contains(inner, ":") {
		text = strings.TrimSuffix(inner, "]")
	}
	if address, err := netip.ParseAddr(text); err == nil && address.Zone() == "" {
		return HostAt(address), nil
	}
	name := lowerASCII(strings.TrimSuffix(text, "."))
	if err := checkName(name); err != nil {
		return "", err
	}
	if Host(name).IsBelow(Localhost) {
		return Localhost, nil
	}
	return Host(name), nil
}

// HostAt is the host that is dialled by an address.
func HostAt(address netip.Addr) Host {
	address = address.Unmap().WithZone("")
	if slices.Contains(Localhost.Addresses(), address) {
		return Localhost
	}
	return Host(address.String())
}

func checkName(name string) error {
	const longestName, longestLabel = 253, 63
	if len(name) > longestName {
		return errors.New("the name is too long")
	}
	for _, r := range name {
		switch {
		case r > '~':
			return errors.New("a name with other letters than ASCII's is written in its xn-- form")
		case !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789-_.", r):
			return errors.New("a name cannot hold " + strconv.QuoteRune(r))
		}
	}
	labels := strings.Split(name, ".")
	for _, label := range labels {
		if label == "" || len(label) > longestLabel {
			return errors.New("a part of the name is empty or too long")
		}
	}
	// The C library reads 2130706433 and 0x7f.1 as 127.0.0.1.
	if last := labels[len(labels)-1]; strings.Trim(last, "0123456789") == "" || strings.HasPrefix(last, "0x") {
		return errors.New("it is neither a name nor a whole address")
	}
	return nil
}

// lowerASCII leaves other letters alone: strings.ToLower would turn the Kelvin sign into a k.
func lowerASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'A' && r <= 'Z' {
			return r - 'A' + 'a'
		}
		return r
	}, text)
}

// Address returns the address that a host is, if it is no name.
func (h Host) Address() (netip.Addr, bool) {
	address, err := netip.ParseAddr(string(h))
	return address, err == nil
}

// Addresses lists those that a host stands for, unless it is a name.
func (h Host) Addresses() []netip.Addr {
	if h == Localhost {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}
	}
	if address, isAddress := h.Address(); isAddress {
		return []netip.Addr{address}
	}
	return nil
}

// IsName reports whether a host must be looked up.
func (h Host) IsName() bool { return h.Addresses() == nil }

// IsBelow reports whether a name ends with a dot and another name.
func (h Host) IsBelow(parent Host) bool { return strings.HasSuffix(string(h), "."+string(parent)) }

// Target is where a connection is to go.
type Target struct {
	Host Host   `json:"host"`
	Port uint16 `json:"port"`
}

// TargetOf returns the server of a web address.
func TargetOf(address *url.URL) (target Target, ok bool) {
	var err error
	if target.Host, err = ParseHost(address.Hostname()); err != nil {
		return target, false
	}
	if target.Host == "0.0.0.0" || target.Host == "::" {
		target.Host = Localhost // servers print these, people copy them, and the system takes them for its own
	}
	if address.Port() != "" {
		target.Port, err = ParsePort(address.Port())
		return target, err == nil
	}
	target.Port, ok = map[string]uint16{"http": HTTP, "ws": HTTP, "https": HTTPS, "wss": HTTPS, "ssh": 22}[address.Scheme]
	return target, ok
}

func (t Target) String() string { return net.JoinHostPort(string(t.Host), strconv.Itoa(int(t.Port))) }

// Rule is the plainest one that allows the target.
func (t Target) Rule() Rule {
	needsPort := t.Host == Localhost || Rule(t.Host) == None
	if !needsPort && (t.Port == HTTP || t.Port == HTTPS) {
		return Rule(t.Host)
	}
	return Rule(t.String())
}

// IsLoopback reports localhost, and the addresses that stand for it.
func (h Host) IsLoopback() bool { return slices.ContainsFunc(h.Addresses(), netip.Addr.IsLoopback) }
