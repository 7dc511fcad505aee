package fence

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/launch/services"
	"example.com/quarters/core/space/holders"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/sandbox"
)

// WithholdSockets takes the user's sockets away, but for the project's, those that the launch passes in, and the harmless ones.
func (f *Fence) WithholdSockets(sockets services.Sockets, env hostenv.Env, project settings.Shares) error {
	inherited, err := f.passSockets(env)
	if err != nil {
		return err
	}
	passed := withoutTemp(append(inherited, f.place.NamedShares()...))
	own := slices.Concat(passed, withoutTemp(project), settings.Shares{f.RuntimeDir(), {Path: f.spec.Space.Home()}})
	f.Policy.NoConnect = slices.Concat(outsideOf(sockets.Places, passed), outsideOf(sockets.Listening, own))
	f.Policy.Read = append(f.Policy.Read, sockets.Files...)
	f.Policy.Write = append(f.Policy.Write, sockets.Harmless...)
	inheritsAbstract := slices.ContainsFunc(f.spec.Inherit, func(name string) bool { return services.IsAbstract(env[name]) })
	f.Policy.NoAbstractSockets = !sockets.KeepAbstract && !inheritsAbstract
	f.admitGnuPGSockets(env)
	return nil
}

// withoutTemp leaves out /tmp. To work there, or to share its files, is not to ask for all the user's servers.
func withoutTemp(shares settings.Shares) settings.Shares {
	temp, _ := filepath.EvalSymlinks("/tmp")
	return slices.DeleteFunc(slices.Clone(shares), func(share settings.Share) bool { return disk.Within(temp, share.Path) })
}

func outsideOf(paths []string, shares settings.Shares) []string {
	return slices.DeleteFunc(slices.Clone(paths), shares.Include)
}

// admitGnuPGSockets leaves the space's gpg its directory in /run/user. A confined one finds none, and falls back on its home.
func (f *Fence) admitGnuPGSockets(env hostenv.Env) {
	dir := holders.GnuPGSocketDir(env["GNUPGHOME"])
	if !f.spec.Confined && disk.MakePrivate(filepath.Dir(dir)) == nil && disk.MakePrivate(dir) == nil {
		f.Admit(settings.Share{Path: dir})
	}
}

// SeparateAgentServers gives the launch its own version of all that leads to an agent's server. It then starts one
// of its own, which neither the host nor another launch can find. Where there are no mounts, the agents do without.
func (f *Fence) SeparateAgentServers(env hostenv.Env) {
	f.Policy.Own = outsideOf(services.AgentSocketDirs(f.spec.Store.Host), withoutTemp(f.place.NamedShares()))
	for _, server := range assets.AgentServers {
		dir := cmp.Or(env[server.HomeVar], filepath.Join(f.spec.Home, server.Home))
		for _, name := range server.State {
			f.Policy.Own = append(f.Policy.Own, filepath.Join(dir, name))
		}
		name, _, _ := strings.Cut(server.Off, "=")
		if _, set := env[name]; !set {
			f.EnvWithoutMounts = append(f.EnvWithoutMounts, server.Off)
		}
	}
}

// passSockets admits the sockets that inherited variables name.
func (f *Fence) passSockets(env hostenv.Env) (passed settings.Shares, err error) {
	for _, name := range f.spec.Inherit {
		for _, named := range services.NamedBy(env[name]) {
			socket, err := filepath.EvalSymlinks(named)
			if err != nil {
				return nil, err
			}
			seenAt := socket
			if view := f.View; view != nil && disk.Within(socket, view.At) {
				seenAt = f.spec.RuntimeDir + "/socket-" + statefile.Digest(socket)[:8]
				view.Binds = append(view.Binds, sandbox.Bind{From: socket, To: seenAt})
				if err := os.WriteFile(seenAt, nil, 0o600); err != nil {
					return nil, err
				}
			} else {
				f.Admit(settings.Share{Path: socket})
			}
			env[name] = strings.Replace(env[name], named, seenAt, 1)
			passed = append(passed, settings.Share{Path: socket})
		}
	}
	return passed, nil
}
