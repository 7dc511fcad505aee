package layers

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"example.com/quarters/cmd/e2e"
	"example.com/quarters/platform/sandbox"
)

// listenOn is a server that nothing has heard of. A name that starts with @ is abstract.
const listenOn = `python3 -c 'import os, signal, socket, sys
held = []
for name in sys.argv[1:]:
    if name[0] != "@": os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
    held.append(socket.socket(socket.AF_UNIX)); held[-1].bind(name.replace("@", "\0")); held[-1].listen(100)
signal.pause()' `

// connectTo prints the last part of each name that takes a connection.
const connectTo = ` python3 -c 'import os, socket, sys
for name in sys.argv[1:]:
    if socket.socket(socket.AF_UNIX).connect_ex(name.replace("@", "\0")) == 0: print(os.path.basename(name), end=" ")' `

// serve runs a server on the world's host until the test ends.
func serve(w *e2e.World, line string) {
	w.T.Helper()
	cmd := w.Command("sh", "-c", "exec "+line)
	e2e.Must(w.T, cmd.Start())
	w.T.Cleanup(func() { _ = cmd.Process.Signal(unix.SIGTERM); _ = cmd.Wait() })
}

// reaches says which of the sockets a launch can connect to. An empty launch is the host.
func reaches(w *e2e.World, launch, sockets string) string {
	w.T.Helper()
	return strings.TrimSpace(w.Sh(launch + connectTo + sockets))
}

func awaitServers(w *e2e.World, sockets string) {
	w.T.Helper()
	e2e.Eventually(w.T, "the servers", func() bool { return len(strings.Fields(reaches(w, "", sockets))) == len(strings.Fields(sockets)) })
}

func needSocketGuard(w *e2e.World, t *testing.T, m e2e.LaunchMode) {
	t.Helper()
	if m.ByLandlock() && strings.Contains(w.Sh(e2e.RestrictedDir()+"/quarters doctor || :"), "can reach your ssh-agent") {
		t.Skip("this kernel's Landlock does not guard sockets")
	}
}

func TestTheUsersServersAreOutOfReach(t *testing.T) {
	e2e.Need(t, "tmux", "ssh-agent", "python3")
	e2e.InModes(t, func(t *testing.T, w *e2e.World, m e2e.LaunchMode) {
		needSocketGuard(w, t, m)
		root := filepath.Dir(w.Dir)
		w.Env = append(w.Env, "ROOT="+root, "TMUX_TMPDIR="+root, "SSH_AUTH_SOCK="+w.Home+"/.ssh/agent")
		w.Sh(`mkdir -p ~/.ssh ../else; quarters create other`)
		for _, server := range []string{
			`ssh-agent -D -a $SSH_AUTH_SOCK`, `ssh-agent -D -a $ROOT/else/odd-agent`,
			`tmux -D`, `tmux -D -S $ROOT/else/odd-tmux`, `tmux -D -S $PWD/project-tmux`,
			`env -C $XDG_RUNTIME_DIR ` + listenOn + `bus systemd/private wayland-0 pulse/native docker.sock`,
			`env -C $ROOT/else ` + listenOn + `relative`,
			listenOn + `$ROOT/new/unknown ~/in-home ~/.claude/of-agent $ROOT/.X11-unix/X9`,
		} {
			serve(w, server)
		}
		other := strings.TrimSpace(w.In("other", `ssh-add -l >&2 || echo $SSH_AUTH_SOCK`))
		all := `$SSH_AUTH_SOCK ../else/odd-agent ../tmux-` + strings.TrimSpace(w.Sh("id -u")) + `/default ../else/odd-tmux ../else/relative ` + other +
			` ../run/bus ../run/systemd/private ../run/docker.sock ../new/unknown ~/in-home ~/.claude/of-agent` +
			` project-tmux ../run/wayland-0 ../run/pulse/native ../.X11-unix/X9`
		const kept = "project-tmux wayland-0 native X9"
		awaitServers(w, all)
		e2e.WantText(t, reaches(w, "$RUN", all), kept)
		e2e.WantText(t, reaches(w, "${RUN%--} --share ../else --share ../run/bus", all), "odd-agent odd-tmux relative bus "+kept)
		w.Sh(`$RUN sh -ec 'tmux new -d true; ssh-add -l || test $? = 1'`)
		if strings.HasPrefix(m.Name, "confined") {
			return
		}
		e2e.WantText(t, reaches(w, strings.Replace(strings.Join(m.Argv(), " "), " exec s ", " try ", 1), all), "wayland-0 native X9")
		for _, socket := range []string{"$SSH_AUTH_SOCK", "$ROOT/else/odd-agent"} {
			e2e.WantMentions(t, w.Sh(`ln -sf `+socket+` ~/link; SSH_AUTH_SOCK=~/link ${RUN%--} --inherit SSH_AUTH_SOCK ssh-add -l || test $? = 1`), "no identities")
		}
	}, guardedModes...)
}

func TestAServerThatStartsDuringARunIsOutOfReach(t *testing.T) {
	e2e.Need(t, "python3")
	e2e.InModes(t, func(t *testing.T, w *e2e.World, m e2e.LaunchMode) {
		needSocketGuard(w, t, m)
		root := filepath.Dir(w.Dir)
		w.Env = append(w.Env, "TMUX_TMPDIR="+root)
		uid := strings.TrimSpace(w.Sh("id -u"))
		late := fmt.Sprintf("%s/run/bus %[1]s/run/new/server %[1]s/tmux-%s/default", root, uid)
		if sandbox.CheckAbstractSockets() == nil {
			late += " @" + root + "/abstract"
		}
		w.Sh("mkdir ../common")
		run := w.Terminal(200, 24, "sh", "-c", `$RUN sh -c 'echo started; read go; cat ../common/file; "$@"; echo ended' -`+connectTo+late+" own")
		run.Expect("started")
		serve(w, listenOn+late+" own")
		awaitServers(w, late+" own")
		w.Sh("echo new file >../common/file")
		run.Send("\n")
		run.Expect("new file\nown ended")
		run.Wait()
	}, guardedModes...)
}

func TestARunReachesItsOwnServers(t *testing.T) {
	e2e.Need(t, "python3")
	e2e.InModes(t, func(_ *testing.T, w *e2e.World, _ e2e.LaunchMode) {
		names := `"$HOME/home" "$TMPDIR/temp" project "@$PWD/abstract"`
		w.Env = append(w.Env, "SCRIPT="+listenOn+names+` & trap "kill $!" EXIT
			until test "$(`+connectTo+names+`)" = "home temp project abstract "; do kill -0 $!; done`)
		w.Sh(`$RUN sh -ec "$SCRIPT"`)
	}, guardedModes...)
}

func TestAbstractSocketsStayOnlyForWhatNeedsThem(t *testing.T) {
	e2e.Need(t, "python3")
	if err := sandbox.CheckAbstractSockets(); err != nil {
		t.Skip(err)
	}
	e2e.InModes(t, func(t *testing.T, w *e2e.World, m e2e.LaunchMode) {
		// No real X server has a display with that name.
		display := filepath.Base(filepath.Dir(w.Dir))
		sockets := "@" + w.Dir + "/bus @/tmp/.X11-unix/X" + display
		serve(w, listenOn+sockets)
		awaitServers(w, sockets)
		e2e.WantText(t, reaches(w, "$RUN", sockets), "")
		e2e.WantText(t, reaches(w, "DISPLAY=localhost:"+display+" $RUN", sockets), "")
		e2e.WantMentions(t, reaches(w, "DISPLAY=:"+display+".0 $RUN", sockets), "X"+display)
		if m.Create != nil { // a clean space cannot inherit it
			e2e.WantMentions(t, reaches(w, "DBUS_SESSION_BUS_ADDRESS=unix:abstract=$PWD/bus ${RUN%--} --inherit DBUS_SESSION_BUS_ADDRESS", sockets), "bus")
		}
	}, guardedModes...)
}

func TestWhatVariablesNameInTheRuntimeDirectoryStays(t *testing.T) {
	e2e.InModes(t, func(t *testing.T, w *e2e.World, _ e2e.LaunchMode) {
		e2e.WantText(t, w.Sh(`run=$XDG_RUNTIME_DIR; mkdir -p $run/shells ../node/bin; ln -s ../../node $run/shells/1; echo cookie >$run/auth; echo token >$run/login
			printf '#!/bin/sh\necho tool\n' >../node/bin/tool; chmod +x ../node/bin/tool
			XAUTHORITY=$run/auth PATH=$run/shells/1/bin:$PATH $RUN sh -c 'tool; cat $XAUTHORITY ../run/login; true'`), "tool\ncookie")
	}, "confined", "overlay", "links")
}

func TestContainerDaemonsAreOutOfReachUntilShared(t *testing.T) {
	e2e.Need(t, "python3")
	t.Parallel()
	for _, flags := range []string{"clean --confine", "layered --backend overlay", "layered --backend links"} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			w := e2e.NewGuestWorld(t)
			// The mock daemons are root's, in a /run that only this test has.
			w.Mount("tmpfs", "run", "/run", 0, "mode=755")
			const systems = "/run/docker.sock /run/podman/podman.sock /run/libvirt/libvirt-sock /run/odd/engine /run/postgresql/db"
			for socket := range strings.FieldsSeq(systems) {
				e2e.Must(t, os.MkdirAll(filepath.Dir(socket), 0o755))
				listener, err := net.Listen("unix", socket)
				e2e.Must(t, err)
				defer listener.Close()
				e2e.Must(t, os.Chmod(socket, 0o666))
			}
			const users = " ~/.colima/default/colima ~/.local/share/containers/machine"
			serve(w, listenOn+users)
			awaitServers(w, systems+users)
			w.Env = append(w.Env, "DOCKER_HOST=unix:///run/odd/engine")
			w.Sh("quarters create clean; quarters create layered --layer")
			reach := func(more string) string { return reaches(w, "quarters exec "+flags+more+" --", systems+users) }

			e2e.WantText(t, reach(""), "db")
			e2e.WantText(t, reach(" --share /var/run/docker.sock --share /run/libvirt/libvirt-sock"), "docker.sock libvirt-sock db")
			e2e.WantText(t, reach(" --share /run/podman"), "podman.sock db")
			e2e.WantText(t, reach(" --share ~/.colima/default/colima --share ~/.local/share/containers/machine"), "db colima machine")
			e2e.WantText(t, reach(" --inherit DOCKER_HOST"), "engine db")
			e2e.WantText(t, w.Sh("quarters exec "+flags+" --inherit DOCKER_HOST printenv DOCKER_HOST"), "unix:///run/odd/engine")
			e2e.WantText(t, w.OK("home", "layered"), "No changes wait in layered.")
		})
	}
}
