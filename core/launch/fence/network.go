package fence

import (
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"slices"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/sandbox"
)

// LimitNetwork puts the program in a network namespace, and leaves it one way to look names up: by asking that resolver.
func (f *Fence) LimitNetwork(network sandbox.Network, resolver netip.Addr) {
	f.Network = &network
	var services []string
	for _, path := range assets.ResolverSockets {
		if dir, err := filepath.EvalSymlinks(path); err == nil && !slices.Contains(services, dir) {
			services = append(services, dir)
		}
	}
	isInService := func(path string) bool {
		return slices.ContainsFunc(services, func(dir string) bool { return disk.Within(path, dir) })
	}
	f.Policy.Write = slices.DeleteFunc(f.Policy.Write, isInService)
	f.Policy.NoConnect = append(f.Policy.NoConnect, services...)
	// With the host's search domains, a program would ask for other names than the rules have.
	// With the host's table, it would dial an address, and its name would not be known.
	for name, text := range map[string]string{"/etc/resolv.conf": fmt.Sprintf("nameserver %s\n", resolver), "/etc/hosts": ownHosts()} {
		// Without these files, programs ask 127.0.0.1, which is answered too.
		path, err := filepath.EvalSymlinks(name)
		if err != nil {
			continue
		}
		if isInService(path) {
			f.Policy.Read = append(f.Policy.Read, path) // so that there is something to stand in for
		}
		f.StandIns = append(f.StandIns, sandbox.Node{Path: path, Data: []byte(text)})
	}
}

// ownHosts has the machine's name, since Java and others look that up when they start.
func ownHosts() string {
	table := "127.0.0.1 localhost\n::1 localhost ip6-localhost ip6-loopback\n"
	name, _ := os.Hostname()
	if host, err := netrule.ParseHost(name); err == nil && host.IsName() {
		table += fmt.Sprintf("127.0.0.1 %s\n", host)
	}
	return table
}
