// Package services finds the sockets that a layered or confined launch takes away. Through one of the
// user's servers a run could use a key that it cannot read, or have a command run on the host.
//
// A mount can only cover what exists. So a server that starts later is out of reach
// only if it listens in a directory that is covered whole, as the runtime directory is.
package services

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc"
	"example.com/quarters/platform/sandbox"
)

// Sockets are what a launch takes away, and what it leaves of that. Their paths hold no links.
type Sockets struct {
	Listening []string // on which the user's programs listen now
	Places    []string // sockets and directories of them, where servers are known to be
	Harmless  []string // sockets in those directories that stay
	Files     []string // what else a run needs of those directories, to read
	// KeepAbstract says that the display listens on a socket with no path. Those can only be
	// taken away all together, and X11's clients do not try the path once they are refused.
	KeepAbstract bool
}

// Look begins the search, and returns what waits for its result.
func Look(store space.Store) func() (Sockets, error) {
	wait := sync.OnceValues(func() (Sockets, error) { return find(store) })
	go wait() //nolint:errcheck // whoever waits gets the error
	return wait
}

func find(store space.Store) (s Sockets, err error) {
	names, err := proc.Listeners()
	if err != nil {
		return s, fault.New(fault.Unsupported, "cannot list the sockets to take away: %w", err).WithHint("mount /proc")
	}
	env, runtimeDirs := store.Host.Env, runtimeDirs(store.Host)
	s.Places = resolved(slices.Concat(runtimeDirs, places(store, runtimeDirs)))
	s.KeepAbstract = usesAbstractDisplay(env, names)

	display := displaySockets(env)
	for _, socket := range ownSockets(names) {
		if isHarmless(socket) || slices.Contains(display, socket) {
			display = append(display, socket)
		} else {
			s.Listening = append(s.Listening, socket)
		}
	}
	s.Harmless, s.Files = inside(display, s.Places), runtimeFiles(env, runtimeDirs)
	return s, nil
}

// runtimeDirs lists the host's directories that are there to hold sockets: the session bus, the keyring and most agents.
func runtimeDirs(h hostenv.Host) []string {
	home, _ := h.RealHome()
	return slices.DeleteFunc(resolved([]string{"/run/user/" + strconv.Itoa(os.Getuid()), h.Env["XDG_RUNTIME_DIR"]}), func(dir string) bool {
		// The variable is sometimes set to a directory that has other uses.
		return disk.Within("/tmp", dir) || disk.Within(home, dir)
	})
}

// places lists where else servers are known to be, and makes the directories of those that are started on demand.
func places(store space.Store, runtimeDirs []string) (paths []string) {
	h := store.Host
	onDemand := append(store.RuntimeBases(), spell(cmp.Or(h.Env["TMUX_TMPDIR"], "/tmp")+"/tmux-{uid}", h))
	for _, dir := range onDemand {
		if !slices.Contains(runtimeDirs, filepath.Dir(dir)) {
			_ = os.Mkdir(dir, 0o700) // where it cannot be made, no server can make it either
		}
	}
	paths = slices.Concat(onDemand, AgentSocketDirs(h))
	for _, place := range assets.SocketPlaces {
		// What the user cannot use needs no cover.
		if path := spell(place, h); unix.Access(path, unix.X_OK) == nil || unix.Access(path, unix.W_OK) == nil {
			paths = append(paths, path)
		}
	}
	for _, name := range assets.SocketVars {
		paths = append(paths, NamedBy(h.Env[name])...)
	}
	if runtime.GOOS == "darwin" {
		// Seatbelt refuses connections by path and leaves the files alone, so it can take whole trees.
		paths = append(paths, "/tmp", h.Env["TMPDIR"], h.Home())
	}
	return paths
}

// AgentSocketDirs lists the directories in which the agents' servers listen, and makes them.
func AgentSocketDirs(h hostenv.Host) (dirs []string) {
	for _, server := range assets.AgentServers {
		dir := spell(server.Sockets, h)
		_ = os.Mkdir(dir, 0o700) // as in places
		dirs = append(dirs, dir)
	}
	return resolved(dirs)
}

// spell fills in a path of the tables.
func spell(path string, h hostenv.Host) string {
	path = strings.Replace(path, "{uid}", strconv.Itoa(os.Getuid()), 1)
	path = strings.Replace(path, "{user}", h.Env["USER"], 1)
	if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
		return filepath.Join(h.Home(), rest)
	}
	return path
}

// runtimeFiles lists what variables name in the runtime directories, and the links on the way to that.
func runtimeFiles(env hostenv.Env, runtimeDirs []string) (files []string) {
	for _, name := range assets.RuntimeFileVars {
		for _, path := range inside(filepath.SplitList(env[name]), runtimeDirs) {
			files = slices.Concat(files, disk.LinksTo(path), resolved([]string{path}))
		}
	}
	return inside(files, runtimeDirs)
}

// inside keeps the paths that are below one of the directories.
func inside(paths, dirs []string) []string {
	return slices.DeleteFunc(paths, func(path string) bool {
		return !slices.ContainsFunc(dirs, func(dir string) bool { return path != dir && disk.Within(path, dir) })
	})
}

// resolved takes the links out of the absolute paths that exist, and drops the others.
func resolved(paths []string) (all []string) {
	for _, path := range paths {
		if !filepath.IsAbs(path) {
			continue
		}
		if path, err := filepath.EvalSymlinks(path); err == nil && !slices.Contains(all, path) {
			all = append(all, path)
		}
	}
	return all
}

// Check says why a launch here cannot take all these sockets away, if it cannot.
func Check(h hostenv.Host) error {
	if err := sandbox.CheckSockets(); err != nil {
		return fault.New(fault.Unsupported, "a run can reach your ssh-agent, tmux and session bus by their sockets: there are no user namespaces, and %w", err).
			WithHint("allow user namespaces, or use Linux 7.1 or later")
	}
	names, err := proc.Listeners()
	abstractStay := usesAbstractDisplay(h.Env, names) || sandbox.CheckAbstractSockets() != nil
	if IsAbstract(h.Env["DBUS_SESSION_BUS_ADDRESS"]) && abstractStay {
		return fault.New(fault.Unsupported, "a run can reach your session bus, whose socket has no path").
			WithHint("use D-Bus 1.14.4 or later, or systemd's user bus")
	}
	return err
}
