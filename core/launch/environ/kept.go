package environ

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/home/secret"
	"example.com/quarters/core/text/human"
	"example.com/quarters/core/text/syntax"
	"example.com/quarters/platform/disk"
)

// LeftOut names the host's variables that an environment lacks, in order.
func LeftOut(host, env hostenv.Env) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(host)), func(name string) bool {
		_, kept := env[name]
		return kept || slices.Contains([]string{"_", "PWD", "OLDPWD", "SHLVL"}, name) // each shell sets these anew
	})
}

// kept returns the host's variables that every space has.
func kept(h hostenv.Host) hostenv.Env {
	env := make(hostenv.Env, 104)
	for name, value := range h.Env {
		plainNetwork := slices.Contains(assets.Network, name) && withoutPassword(value)
		if plainNetwork || listed(assets.Allowed, name) {
			env[name] = value
		}
	}
	// These two default to places that a space moves.
	if usual := h.Home() + "/.Xauthority"; env["DISPLAY"] != "" && env["XAUTHORITY"] == "" && disk.Exists(usual) {
		env["XAUTHORITY"] = usual
	}
	if socket := env["WAYLAND_DISPLAY"]; socket != "" && !filepath.IsAbs(socket) {
		env["WAYLAND_DISPLAY"] = filepath.Join(h.Env["XDG_RUNTIME_DIR"], socket)
	}
	return env
}

// keepToolSettings sets a layer's tools up as the host's are.
func (s Spec) keepToolSettings(env hostenv.Env) {
	var withheld []string
	for name, value := range s.Store.Host.Env {
		_, set := s.Values[name]
		if !listed(assets.ToolSettings, name) || set || slices.Contains(s.Inherit, name) || namesSecret(name) {
			continue
		}
		if holdsSecret(name, value) {
			withheld = append(withheld, name)
			continue
		}
		// A tool keeps its state among the dotfiles. Any other path may be the project's, which is not in the layer.
		if strings.HasPrefix(value, s.Store.Host.Home()+"/.") && !strings.Contains(value, ":") {
			value = s.inLayer(value)
		}
		env[name] = value
	}
	// Without its address a tool turns to its default server, and nothing else would show it.
	slices.Sort(withheld)
	for _, name := range withheld {
		s.Notice("%s is left out, as it may hold a secret. To pass it, add: --inherit %[1]s", name)
	}
}

// namesSecret asks of each word's end, since a name may go on after it, as POETRY_PYPI_TOKEN_HOME does.
func namesSecret(name string) bool {
	for end := range len(name) + 1 {
		if (end == len(name) || name[end] == '_') && secret.Holds(".env", []byte(name[:end]+"=value-123")) {
			return true
		}
	}
	return !syntax.IsName(name)
}

func holdsSecret(name, value string) bool {
	opaque := slices.ContainsFunc(assets.OpaqueEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
	return (opaque && value != "") || mayHoldLogin(value) || secret.Holds(".profile", []byte(name+"="+human.ShellWord(value)))
}

// mayHoldLogin finds a web address with a user, which is how many package indexes take a token, or with conda's /t/TOKEN.
func mayHoldLogin(value string) bool {
	for _, address := range strings.Split(strings.ReplaceAll(value, "https://", "http://"), "http://")[1:] {
		if server, path, _ := strings.Cut(address, "/"); strings.Contains(server, "@") || strings.HasPrefix(path, "t/") {
			return true
		}
	}
	return false
}

func listed(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		prefix, open := strings.CutSuffix(pattern, "*")
		return name == pattern || (open && strings.HasPrefix(name, prefix))
	})
}

// withoutPassword rejects a proxy address with user information, with or without a scheme.
func withoutPassword(value string) bool {
	return strings.HasPrefix(value, "/") || !strings.Contains(value, "@")
}
