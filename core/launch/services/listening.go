package services

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc"
)

// ownSockets finds the user's sockets by the names that they were bound to.
func ownSockets(names []string) []string {
	workingDirs := sync.OnceValue(proc.WorkingDirs)
	var paths, renamedIn []string
	for _, name := range names {
		switch {
		case name[0] == '@':
		case !filepath.IsAbs(name):
			for _, dir := range workingDirs() {
				paths = append(paths, filepath.Join(dir, name))
			}
		case disk.Exists(name):
			paths = append(paths, name)
		default:
			// ssh, for one, binds a temporary name and then gives the socket another.
			renamedIn = append(renamedIn, filepath.Dir(name))
		}
	}
	for _, dir := range resolved(renamedIn) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if entry.Type() == fs.ModeSocket {
				paths = append(paths, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return resolved(slices.DeleteFunc(paths, func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || info.Mode().Type() != fs.ModeSocket || !disk.Mine(info)
	}))
}

func isHarmless(socket string) bool {
	return slices.ContainsFunc(assets.HarmlessSockets, func(glob string) bool { return doublestar.MatchUnvalidated(glob, socket) })
}

// displaySockets lists those that the host's variables name.
func displaySockets(env hostenv.Env) (sockets []string) {
	for _, name := range assets.DisplayVars {
		path := env[name]
		if !filepath.IsAbs(path) {
			path = filepath.Join(env["XDG_RUNTIME_DIR"], path)
		}
		if disk.IsSocket(path) {
			sockets = append(sockets, path)
		}
	}
	return resolved(sockets)
}

// usesAbstractDisplay reports whether DISPLAY, such as :0 or unix:0.1, names an X server among those listeners.
func usesAbstractDisplay(env hostenv.Env, names []string) bool {
	host, number, _ := strings.Cut(env["DISPLAY"], ":")
	number, _, _ = strings.Cut(number, ".")
	isLocal := host == "" || host == "unix"
	return isLocal && slices.Contains(names, "@/tmp/.X11-unix/X"+number)
}

// IsAbstract reports whether a variable's value names a socket that has no path, as D-Bus spells that.
func IsAbstract(value string) bool { return strings.Contains(value, "abstract=") }

// NamedBy lists the sockets whose paths stand in a variable's value.
func NamedBy(value string) []string {
	parts := strings.FieldsFunc(strings.ReplaceAll(value, "://", ":"), func(r rune) bool { return strings.ContainsRune(",;:=", r) })
	return slices.DeleteFunc(slices.Compact(append(parts, value)), func(path string) bool { return !filepath.IsAbs(path) || !disk.IsSocket(path) })
}
