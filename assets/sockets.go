package assets

// A layered or confined launch takes away every socket on which a program of the user's listens.
// These tables hold the exceptions, and what a look at the listeners would miss.

// HarmlessSockets stay in reach. Each is a glob for the whole path.
var HarmlessSockets = []string{
	// The display.
	"/**/.X11-unix/X*", "/**/wayland-[0-9]*",
	// Sound.
	"/**/pulse/native", "/**/pipewire-[0-9]", "/mnt/wslg/PulseServer",
	// The system's log, and its look-ups of names and accounts. These are the user's own only for root.
	"/dev/log", "/run/systemd/{journal,resolve,userdb}/*", "/run/nscd/socket", "/var/lib/sss/pipes/nss",
}

// DisplayVars may name the display's socket.
var DisplayVars = []string{"WAYLAND_DISPLAY", "DISPLAY"}

// RuntimeFileVars may name files in the host's runtime directory, which is otherwise taken away whole.
var RuntimeFileVars = []string{"XAUTHORITY", "PATH"}

// SocketVars name sockets that may belong to another user, or to another network namespace.
var SocketVars = []string{"SSH_AUTH_SOCK", "DBUS_SESSION_BUS_ADDRESS", "DOCKER_HOST", "CONTAINER_HOST"}

// SocketPlaces are sockets, and directories of them, that go whoever listens there, and whenever that starts.
var SocketPlaces = []string{
	// A container or a virtual machine can mount the real home.
	"/run/docker.sock", "/var/run/docker.sock", "/run/docker", "/run/containerd", "/run/podman", "/run/buildkit", "/run/crio", "/run/k3s",
	"/run/libvirt", "/run/incus", "/var/lib/incus/unix.socket", "/var/lib/incus/unix.socket.user", "/var/lib/lxd/unix.socket",
	"/var/snap/lxd/common/lxd/unix.socket", "/var/snap/lxd/common/lxd-user", "/var/snap/microk8s/common/run",
	"/var/snap/multipass/common/multipass_socket", "/var/run/multipass_socket", "/mnt/wsl/docker-desktop/shared-sockets",
	"~/.docker/desktop", "~/.docker/run", "~/.colima", "~/.lima",
	// Each new session of these listens anew.
	"/tmp/zellij-{uid}", "/run/screen/S-{user}", "/tmp/screens/S-{user}", "/tmp/emacs{uid}", "/tmp/cc-socks", "/tmp/cc-socks-{uid}",
}

// AgentServer is the background server of a coding agent, which runs commands for whoever reaches it. Each launch has its own.
type AgentServer struct {
	Sockets string // the directory of its sockets
	// State lists the other directories that lead to it. They are in the one that HomeVar names, or else in Home.
	State         []string
	Home, HomeVar string
	// Off is the variable that makes the agent do without it, for where a launch cannot have directories of its own.
	Off string
	// A server that does not end by itself is known by its Command and one of the Arguments.
	// On SIGHUP it finishes the work that it has, and then ends.
	Command   string
	Arguments []string
}

// AgentServers lists the known ones.
var AgentServers = []AgentServer{
	{
		// It takes jobs from files in its directory too. It ends five seconds after its last session.
		Sockets: "/tmp/cc-daemon-{uid}", State: []string{"daemon"}, Home: ".claude", HomeVar: "CLAUDE_CONFIG_DIR",
		Off: "CLAUDE_CODE_DISABLE_AGENT_VIEW=1",
	},
	{
		Sockets: "/tmp/codex-daemon-{uid}", State: []string{"app-server-control", "app-server-daemon"}, Home: ".codex", HomeVar: "CODEX_HOME",
		// Codex uses no shared server once this is set, and runs its commands locally while it is empty.
		Off:     "CODEX_EXEC_SERVER_URL=",
		Command: "codex", Arguments: []string{"--managed-daemon", "pid-update-loop"},
	},
}
