package environ

import (
	"maps"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
)

// AsHost returns the host that a layer on this clean space starts from, given the space's environment.
// It has the space's home and variables, and nothing that leads into the space's runtime directory.
func (s Spec) AsHost(own hostenv.Env) hostenv.Host {
	user := s.Store.Host
	host := user.WithHome(s.Home)
	host.Env = hostenv.Env{}
	if user.Space == s.Space.Name {
		maps.Copy(host.Env, user.Caller) // with what the space's own start-up files have exported
	}
	maps.Copy(host.Env, own)
	maps.DeleteFunc(host.Env, func(name, value string) bool {
		return strings.HasPrefix(name, "QUARTERS_") || strings.Contains(value, s.RuntimeDir) || strings.Contains(value, "$"+hostenv.RuntimeVar)
	})
	for _, name := range []string{"XDG_RUNTIME_DIR", "TMPDIR"} {
		if value, set := user.Env[name]; set {
			host.Env[name] = value
		}
	}
	host.Env["PATH"] = strings.Join(s.HostPath(), ":")
	return host
}

// followGround gives a layer the variables by which its clean space keeps each tool in its home.
func (s Spec) followGround(env hostenv.Env) {
	ground := s.Store.Host
	for tool := range assets.EachTool {
		for _, v := range tool.Vars {
			if value, set := ground.Env[v.Name]; set && v.Scope == assets.CleanOnly {
				env[v.Name] = strings.ReplaceAll(value, ground.Home(), s.Home)
			}
		}
	}
	s.clearGitHelpers(env, ground.Home())
}

// WithSettingsOf replaces the variables that set up a tool or log it in, in the environment of a clean space's shell, with the host's.
func WithSettingsOf(host, env hostenv.Env) hostenv.Env {
	isSetting := func(name, _ string) bool {
		return (listed(assets.ToolSettings, name) || namesSecret(name)) && !hostenv.IsPutAside(name)
	}
	env = maps.Clone(env)
	maps.DeleteFunc(env, isSetting)
	for name, value := range host {
		if isSetting(name, value) {
			env[name] = value
		}
	}
	return env
}
