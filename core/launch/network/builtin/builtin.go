// Package builtin works out what the rules @agent and @packages stand for in one launch.
package builtin

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/platform/disk"
)

// User is whose settings are read.
type User struct {
	Env hostenv.Env // with their HOME
	// Distrusts reports whether a run may have written a file. Such a file is passed over, or a run could allow itself.
	// It is asked of missing files too.
	Distrusts func(path string) bool
	// PassedOver, if it is set, hears of each such file that names a server.
	PassedOver func(path string)
}

// Meanings reads the user's settings for those agents, and for the package managers.
func (u User) Meanings(agents []string) netrule.Meanings {
	var forAgents netrule.Grants
	for _, agent := range agents {
		// A model may be served on this machine, under any name.
		forAgents = append(forAgents, u.grants(assets.AgentNetworkNeeds(agent), netrule.Local)...)
	}
	return netrule.Meanings{netrule.Agent: forAgents, netrule.Packages: u.grants(assets.PackageNetworkNeeds(), netrule.Private)}
}

// AgentPorts lists the ports of those agents' base URLs and editors.
func (u User) AgentPorts(agents []string) (ports []uint16) {
	for _, agent := range agents {
		needs := assets.AgentNetworkNeeds(agent)
		for _, target := range slices.Concat(u.servers(needs), u.editors(needs)) {
			ports = append(ports, target.Port)
		}
	}
	return ports
}

// grants gives the names in the user's settings that reach. An address in them is taken as it is written.
func (u User) grants(needs assets.NetworkNeeds, ofNames netrule.Reach) (grants netrule.Grants) {
	for _, entry := range needs.Hosts {
		grants = append(grants, netrule.Builtin(entry))
	}
	for _, target := range slices.Concat(u.servers(needs), u.editors(needs)) {
		grant := netrule.Grant{Host: target.Host, Port: target.Port, Reach: ofNames}
		if !target.Host.IsName() {
			grant.Reach = netrule.Local
		}
		grants = append(grants, grant)
	}
	return grants
}

func (u User) servers(needs assets.NetworkNeeds) (targets []netrule.Target) {
	for name, value := range u.Env {
		if matchesAny(needs.AddressVars, name) {
			targets = append(targets, serversIn(value)...)
		}
	}
	for _, file := range needs.AddressFiles {
		for _, value := range u.valuesIn(file) {
			targets = append(targets, serversIn(value)...)
		}
	}
	return targets
}

// Proxies lists the addresses that programs' own settings give for one.
func (u User) Proxies() (addresses []string) {
	for _, file := range assets.ProxyFiles() {
		addresses = append(addresses, u.valuesIn(file)...)
	}
	return addresses
}

func (u User) valuesIn(file assets.AddressFile) (values []string) {
	path := u.locate(file.Path)
	for key, value := range u.settingsIn(path) {
		if matchesAny(file.Keys, key) {
			values = append(values, value)
		}
	}
	// It is judged after it is read, so that a write in between counts against it.
	if !u.Distrusts(path) {
		return values
	}
	if len(values) > 0 && u.PassedOver != nil {
		u.PassedOver(path)
	}
	return nil
}

// serversIn reads a list of web addresses. It passes over paths, and words such as GOPROXY's direct.
func serversIn(value string) (targets []netrule.Target) {
	for _, word := range strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == '|' || unicode.IsSpace(r) }) {
		word = strings.TrimPrefix(word, "sparse+") // cargo's
		if !strings.Contains(word, "://") && strings.ContainsAny(word, ".:") {
			word = "https://" + word
		}
		if address, err := url.Parse(word); err == nil {
			if target, ok := netrule.TargetOf(address); ok {
				targets = append(targets, target)
			}
		}
	}
	return targets
}

func (u User) editors(needs assets.NetworkNeeds) (targets []netrule.Target) {
	var ports []string
	for _, name := range needs.EditorVars {
		ports = append(ports, u.Env[name])
	}
	if dir := u.locate(needs.EditorDir); needs.EditorDir != "" && !u.Distrusts(dir) {
		entries, _ := disk.List(dir) // with no editor there is no directory
		for _, entry := range entries {
			ports = append(ports, strings.TrimSuffix(entry.Name(), filepath.Ext(entry.Name())))
		}
	}
	for _, text := range ports {
		if port, err := netrule.ParsePort(text); err == nil {
			targets = append(targets, netrule.Target{Host: netrule.Localhost, Port: port})
		}
	}
	return targets
}

// locate follows the variables that move a path of the home. The table has the more particular ones later.
func (u User) locate(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	top, _, _ := strings.Cut(path, "/")
	for _, move := range slices.Backward(assets.Relocations) {
		to := u.Env[move.Var]
		if !filepath.IsAbs(to) {
			continue
		}
		if rest, moves := disk.Below(path, move.Usual); moves && move.Usual != "" {
			return filepath.Join(to, rest)
		}
		if slices.Contains(move.Holds, top) {
			return filepath.Join(to, path)
		}
	}
	return filepath.Join(u.Env["HOME"], path)
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		start, end, hasStar := strings.Cut(pattern, "*")
		rest, starts := strings.CutPrefix(name, start)
		return name == pattern || (hasStar && starts && strings.HasSuffix(rest, end))
	})
}

// IsTelemetry reports whether a host is one that agents call, and can do without.
func IsTelemetry(host netrule.Host) bool {
	return slices.ContainsFunc(assets.TelemetryHosts, func(entry string) bool { return netrule.Builtin(entry).Covers(host) })
}
