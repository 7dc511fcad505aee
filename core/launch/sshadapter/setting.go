package sshadapter

import (
	"os"
	"slices"
	"strings"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/sshconfig"
)

// rewriteOption makes ~ and %d in one setting mean the space's home.
func (a adapter) rewriteOption(setting sshconfig.Setting) string {
	head := setting.Keyword + " "
	switch setting.Keyword {
	case "identityfile", "identityfile2", "certificatefile", "userknownhostsfile", "globalknownhostsfile",
		"identityagent", "forwardagent", "revokedhostkeys", "controlpath":
		if paths := setting.Words(); slices.ContainsFunc(paths, func(path string) bool { return a.expandPath(path) != path }) {
			for i, path := range paths {
				paths[i] = sshconfig.Quote(a.expandPath(path))
			}
			return head + strings.Join(paths, " ")
		}
	case "match", "knownhostscommand", "localcommand", "remotecommand", "localforward", "remoteforward":
		// A ~ in these is for a shell, which goes by HOME.
		return head + a.expandHomeToken(setting.Value)
	}
	return setting.Line
}

// rewriteSetting is rewriteOption for a line of a file. It also moves control sockets to
// the runtime directory: below a space's home their paths are too long, and at a path
// that the host's config names too, ssh would join the host's logged-in connection.
func (a adapter) rewriteSetting(setting sshconfig.Setting) string {
	if setting.Keyword != "controlpath" {
		return a.rewriteOption(setting)
	}
	path := setting.Words()
	if len(path) != 1 || strings.EqualFold(path[0], "none") {
		return setting.Line
	}
	// The tokens that tell one connection from another stay; the rest becomes a short digest.
	withValues := os.Expand(path[0], func(name string) string { return name + "=" + a.env[name] })
	socket := a.runtime + "/" + statefile.Digest(withValues)[:4]
	for rest := path[0]; ; {
		_, rest, _ = strings.Cut(rest, "%")
		if rest == "" {
			return "ControlPath " + sshconfig.Quote(socket)
		}
		if rest[0] != 'd' && rest[0] != '%' {
			socket += "-%" + rest[:1]
		}
		rest = rest[1:]
	}
}

func (a adapter) expandPath(path string) string { return a.expandHomeToken(a.untilde(path)) }

func (a adapter) expandHomeToken(value string) string {
	if !strings.Contains(value, "%d") {
		return value
	}
	return strings.NewReplacer("%%", "%%", "%d", a.home).Replace(value)
}
