package client

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/home/hostgit"
	"example.com/quarters/core/home/sshconfig"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc"
)

// carriedKeywords are the settings of a server that a space gets. Any other may forward a port or an agent, or name a file of the host's.
var carriedKeywords = []string{
	"HostName", "User", "Port", "ProxyJump", "ProxyCommand", "AddressFamily", "HostKeyAlias", "StrictHostKeyChecking", "CheckHostIP",
	"IdentitiesOnly", "AddKeysToAgent", "PreferredAuthentications", "PubkeyAcceptedAlgorithms", "HostKeyAlgorithms", "KexAlgorithms",
	"Ciphers", "MACs", "Compression", "ConnectTimeout", "ServerAliveInterval", "ServerAliveCountMax", "LogLevel", "ControlMaster", "ControlPersist",
}

// route is one way by which git reaches a server by ssh.
type route struct {
	sshCommand string
	to         hostgit.Address // with no path
}

// routes lists those of a repository's remotes and submodules.
func (l listing) routes() (routes []route) {
	l = slices.Clone(l)
	for i, e := range l {
		if e.Section == "submodule" && e.Key == "url" {
			l[i].Setting = gitconfig.Set("remote.submodule "+e.Subsection+".url", e.Value)
		}
	}
	config := l.hostConfig()
	for _, remote := range config.Remotes() {
		if to := remote.Address; to.Scheme == hostgit.SSH {
			routes = append(routes, route{config.Get(hostgit.SSHCommand), hostgit.Address{Host: to.Host, Port: to.Port}})
		}
	}
	return routes
}

// routes lists those of the directory. An ssh command of the directory's own is for any server that a later clone may name.
func (s *study) routes() []route {
	if s.knownRoutes != nil {
		return s.knownRoutes
	}
	for _, place := range s.places {
		for _, r := range place.routes() {
			if !slices.Contains(s.knownRoutes, r) {
				s.knownRoutes = append(s.knownRoutes, r)
			}
		}
	}
	if own := s.places[0].identity(s.home).Get(hostgit.SSHCommand); own != s.personal.git.Get(hostgit.SSHCommand) {
		s.knownRoutes = append(s.knownRoutes, route{own, hostgit.Address{Host: anyServer}})
	}
	return s.knownRoutes
}

// hostBlock is a Host section of the space's ssh config.
type hostBlock struct {
	pattern string
	lines   []string
}

func (b *hostBlock) add(line string) {
	if !slices.Contains(b.lines, line) {
		b.lines = append(b.lines, line)
	}
}

// takeServers writes down what ssh resolves for each server, which is simpler and safer than to copy the Host, Match and Include lines behind it.
func (s *study) takeServers() error {
	emptyHome, err := os.MkdirTemp("", "quarters-home-")
	if err != nil {
		return err
	}
	defer os.Remove(emptyHome)
	defaults := &resolver{env: hostenv.Env{"HOME": emptyHome, "PATH": s.env["PATH"]}}
	for routes, i := slices.Clone(s.routes()), 0; i < len(routes); i++ {
		jumps, err := s.takeServer(routes[i], defaults)
		if err != nil {
			return fmt.Errorf("ask ssh about %s: %w", serverName(routes[i].to), err)
		}
		routes = append(routes, slices.DeleteFunc(jumps, func(r route) bool { return slices.Contains(routes, r) })...)
	}
	return nil
}

// takeServer returns the routes to the server's jump hosts.
func (s *study) takeServer(r route, defaults *resolver) (jumps []route, err error) {
	name := serverName(r.to)
	c, err := s.ssh.resolve(r.sshCommand, r.to)
	if err != nil {
		return nil, err
	}
	if name == anyServer {
		s.takeKeys(&s.anyServer, c, "any server")
		return nil, nil
	}
	// By its name alone, as an address's own user and port will go on outranking the config.
	own, ownErr := s.ssh.resolve(r.sshCommand, hostgit.Address{Host: name})
	usual, usualErr := defaults.resolve("", hostgit.Address{Host: name})
	if err := cmp.Or(ownErr, usualErr); err != nil {
		return nil, err
	}
	block := s.blockFor(name)
	for _, keyword := range carriedKeywords {
		if value := own.Get(strings.ToLower(keyword)); value != usual.Get(strings.ToLower(keyword)) {
			block.add(keyword + " " + value)
		}
	}
	if own.Get("controlpath") != "" {
		block.add("ControlPath ~/.ssh/%C")
	}
	if len(block.lines) > 0 {
		s.take(Server, "%s", name)
	}
	s.takeKeys(block, c, name)
	s.takeKnownHosts(c)
	for hop := range strings.SplitSeq(c.Get("proxyjump"), ",") {
		if to, _, ok := hostgit.ParseAddress("ssh://" + strings.TrimPrefix(hop, "ssh://") + "/"); ok {
			jumps = append(jumps, route{to: hostgit.Address{Host: to.Host, Port: to.Port}})
		}
	}
	return jumps, nil
}

func (s *study) blockFor(name string) *hostBlock {
	i := slices.IndexFunc(s.servers, func(b *hostBlock) bool { return b.pattern == name })
	if i < 0 {
		i, s.servers = len(s.servers), append(s.servers, &hostBlock{pattern: name})
	}
	return s.servers[i]
}

func (s *study) takeKeys(block *hostBlock, c connection, server string) {
	if s.Setup.Identity.SSHKey {
		return // ssh offers the new key unasked
	}
	agent, taken := c.Get("identityagent"), false
	for _, key := range c.keys {
		if s.personal.hasKey(key) {
			s.leavePersonalKey(key)
			continue
		}
		if !disk.Exists(key) && agent == "" {
			s.leave(Key, "%s, whose private half is not in a file", s.shown(key))
			continue
		}
		name := s.takeKey(key)
		if !disk.Exists(key) {
			name += ".pub"
		}
		block.add("IdentityFile " + sshconfig.Quote("~/"+strings.ReplaceAll(name, "%", "%%")))
		taken = true
	}
	if !taken {
		s.keyless = append(s.keyless, server)
		return
	}
	for _, certificate := range c.Settings["certificatefile"] {
		if path := s.ssh.expand(certificate, c.Settings); disk.Exists(path) {
			block.add("CertificateFile " + sshconfig.Quote("~/"+s.takeFile(path)))
		}
	}
	// An agent such as a password manager's holds the personal keys too, so it may offer only those that are named.
	if strings.HasPrefix(agent, "/") {
		block.lines = slices.Insert(block.lines, 0, "IdentitiesOnly yes")
		block.add("IdentityAgent " + sshconfig.Quote(agent))
	}
}

// takeKnownHosts leaves it to ssh-keygen, since the names in those files may be hashed.
func (s *study) takeKnownHosts(c connection) {
	name := c.Get("hostname")
	if port := c.Get("port"); port != "22" {
		name = "[" + name + "]:" + port
	}
	name = cmp.Or(c.Get("hostkeyalias"), name)
	keygen, _ := proc.Look("ssh-keygen", s.env["PATH"])
	for _, file := range c.Settings["userknownhostsfile"] {
		found, _ := exec.Command(keygen, "-F", name, "-f", file).Output() // it fails if there is none, and ssh will then ask
		for line := range strings.Lines(string(found)) {
			if !strings.HasPrefix(line, "#") && !slices.Contains(s.knownHosts, line) {
				s.knownHosts = append(s.knownHosts, line)
				s.take(KnownHost, "%s", name)
			}
		}
	}
}
