package outbound

import (
	"cmp"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/fault"
)

// Proxy is one that the host uses.
type Proxy struct {
	netrule.Target
	SOCKS          bool // else it speaks HTTP
	User, Password string
}

// Proxies are what the host's variables say of them.
type Proxies struct {
	HTTP, HTTPS *Proxy
	Bypass      string // no_proxy
	// Own are those that only some program's settings name. Each serves just the requests that are addressed to it.
	Own []*Proxy
}

// IsProxyVar reports whether a variable names a proxy. A limited run gets none of these.
func IsProxyVar(name string) bool {
	return slices.Contains([]string{"http_proxy", "https_proxy", "ftp_proxy", "all_proxy"}, strings.ToLower(name))
}

// ProxiesIn reads the variables as curl does. It fails for a proxy that cannot be used, rather than go around it.
func ProxiesIn(env hostenv.Env) (p Proxies, err error) {
	p.Bypass = cmp.Or(env["no_proxy"], env["NO_PROXY"])
	if p.HTTP, err = firstProxy(env, "http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"); err != nil {
		return p, err
	}
	p.HTTPS, err = firstProxy(env, "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY")
	return p, err
}

// AddOwn passes over an address that is no usable proxy. The program that has it will say so.
func (p *Proxies) AddOwn(addresses []string) {
	for _, address := range addresses {
		if proxy, err := parseProxy("", strings.TrimSpace(address)); err == nil && !proxy.SOCKS && !slices.Contains(p.Targets(), proxy.Target) {
			p.Own = append(p.Own, proxy)
		}
	}
}

func firstProxy(env hostenv.Env, names ...string) (*Proxy, error) {
	for _, name := range names {
		if value := strings.TrimSpace(env[name]); value != "" {
			return parseProxy(name, value)
		}
	}
	return nil, nil
}

// parseProxy never quotes the value, which may hold a password.
func parseProxy(name, value string) (*Proxy, error) {
	const hint = "set it to an address such as http://proxy.example.com:3128 or socks5://localhost:1080"
	if !strings.Contains(value, "://") {
		value = "http://" + value
	}
	// Windows domains give logins such as CORP\me, which curl takes as they are.
	address, err := url.Parse(strings.ReplaceAll(value, `\`, "%5C"))
	if err != nil {
		return nil, fault.New(fault.InvalidInput, "%s holds no address of a proxy", name).WithHint(hint)
	}
	proxy := &Proxy{SOCKS: slices.Contains([]string{"socks", "socks5", "socks5h"}, address.Scheme), User: address.User.Username()}
	proxy.Password, _ = address.User.Password()
	if !proxy.SOCKS && address.Scheme != "http" {
		return nil, fault.New(fault.Unsupported, "a network limit cannot use the proxy in %s, which speaks neither plain HTTP nor SOCKS 5", name).WithHint(hint)
	}
	if proxy.SOCKS && address.Port() == "" {
		address.Host += ":1080"
	}
	var ok bool
	if proxy.Target, ok = netrule.TargetOf(address); !ok {
		return nil, fault.New(fault.InvalidInput, "%s holds no address of a proxy", name).WithHint(hint)
	}
	return proxy, nil
}

// Targets lists where the proxies are.
func (p Proxies) Targets() (targets []netrule.Target) {
	for _, proxy := range append([]*Proxy{p.HTTP, p.HTTPS}, p.Own...) {
		if proxy != nil {
			targets = append(targets, proxy.Target)
		}
	}
	return targets
}

// For returns the proxy for a target, or nil if it is dialled directly.
func (p Proxies) For(target netrule.Target) *Proxy {
	switch {
	case target.Host.IsLoopback() || p.bypasses(target):
		return nil
	case target.Port == netrule.HTTP:
		return p.HTTP
	case target.Port == netrule.HTTPS:
		return p.HTTPS
	}
	return cmp.Or(p.HTTPS, p.HTTP)
}

// ownAt returns nil unless that is where one of the Own is.
func (p Proxies) ownAt(at netrule.Target) *Proxy {
	if i := slices.IndexFunc(p.Own, func(proxy *Proxy) bool { return proxy.Target == at }); i >= 0 {
		return p.Own[i]
	}
	return nil
}

// bypasses reads no_proxy: names with all below them, addresses and networks, each perhaps with a port.
func (p Proxies) bypasses(target netrule.Target) bool {
	address, _ := target.Host.Address()
	return slices.ContainsFunc(strings.Fields(strings.ReplaceAll(p.Bypass, ",", " ")), func(entry string) bool {
		if network, err := netip.ParsePrefix(entry); err == nil {
			return network.Contains(address)
		}
		if host, port, err := net.SplitHostPort(entry); err == nil && port == strconv.Itoa(int(target.Port)) {
			entry = host
		}
		host, err := netrule.ParseHost(strings.TrimLeft(entry, "*."))
		return entry == "*" || (err == nil && (target.Host == host || target.Host.IsBelow(host)))
	})
}
