package launch

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/launch/environ"
	"example.com/quarters/core/launch/services"
	"example.com/quarters/core/space/holders"
	"example.com/quarters/core/space/hostenv"
	"example.com/quarters/core/space/settings"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/sandbox"
)

// withholdServices takes the user's sockets away, but for the project's, those that the launch passes in, and the harmless ones.
func (s *session) withholdServices(env hostenv.Env, project []settings.Share) error {
	sockets, err := s.services()
	if err != nil {
		return err
	}
	inherited, err := s.passSockets(env)
	if err != nil {
		return err
	}
	passed := withoutTemp(append(inherited, s.namedShares()...))
	own := slices.Concat(passed, withoutTemp(project), []settings.Share{s.runtimeShare(), {Path: s.Space.Home()}})
	policy := &s.plan.Policy
	policy.NoConnect = slices.Concat(outsideOf(sockets.Places, passed), outsideOf(sockets.Listening, own))
	policy.Read, policy.Write = append(policy.Read, sockets.Files...), append(policy.Write, sockets.Harmless...)
	inheritsAbstract := slices.ContainsFunc(s.spec.Inherit, func(name string) bool { return services.IsAbstract(env[name]) })
	policy.NoAbstractSockets = !sockets.KeepAbstract && !inheritsAbstract
	s.admitGnuPGSockets(env)
	return nil
}

// withoutTemp leaves out /tmp. To work there, or to share its files, is not to ask for all the user's servers.
func withoutTemp(shares []settings.Share) []settings.Share {
	temp, _ := filepath.EvalSymlinks("/tmp")
	return slices.DeleteFunc(slices.Clone(shares), func(share settings.Share) bool { return disk.Within(temp, share.Path) })
}

func outsideOf(paths []string, shares []settings.Share) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return inShare(path, shares) })
}

// admitGnuPGSockets leaves the space's gpg its directory in /run/user. A confined one finds none, and falls back on its home.
func (s *session) admitGnuPGSockets(env hostenv.Env) {
	dir := holders.GnuPGSocketDir(env["GNUPGHOME"])
	if !s.rules.Confine && disk.MakePrivate(filepath.Dir(dir)) == nil && disk.MakePrivate(dir) == nil {
		s.admit(settings.Share{Path: dir})
	}
}

// separateAgentServers gives the launch its own version of all that leads to an agent's server. It then starts one
// of its own, which neither the host nor another launch can find. Where there are no mounts, the agents do without.
func (s *session) separateAgentServers(env hostenv.Env) {
	policy := &s.plan.Policy
	policy.Own = outsideOf(services.AgentSocketDirs(s.Store.Host), withoutTemp(s.namedShares()))
	for _, server := range assets.AgentServers {
		dir := cmp.Or(env[server.HomeVar], filepath.Join(s.spec.Home, server.Home))
		for _, name := range server.State {
			policy.Own = append(policy.Own, filepath.Join(dir, name))
		}
		name, _, _ := strings.Cut(server.Off, "=")
		if _, set := env[name]; !set {
			s.plan.EnvWithoutMounts = append(s.plan.EnvWithoutMounts, server.Off)
		}
	}
}

// dismissAgentServers ends those of a clean space's launch, which no later launch could reach.
func (s *session) dismissAgentServers() {
	if s.supervisor.Outlived() {
		holders.DismissAgentServersBelow(os.Getpid())
	}
}

// passSockets admits the sockets that inherited variables name.
func (s *session) passSockets(env hostenv.Env) (passed []settings.Share, err error) {
	for _, name := range s.spec.Inherit {
		for _, named := range services.NamedBy(env[name]) {
			socket, err := filepath.EvalSymlinks(named)
			if err != nil {
				return nil, err
			}
			seenAt := socket
			if view := s.plan.View; view != nil && disk.Within(socket, view.At) {
				seenAt = s.spec.RuntimeDir + "/socket-" + environ.Digest(socket)[:8]
				view.Binds = append(view.Binds, sandbox.Bind{From: socket, To: seenAt})
				if err := os.WriteFile(seenAt, nil, 0o600); err != nil {
					return nil, err
				}
			} else {
				s.admit(settings.Share{Path: socket})
			}
			env[name], passed = strings.Replace(env[name], named, seenAt, 1), append(passed, settings.Share{Path: socket})
		}
	}
	return passed, nil
}
