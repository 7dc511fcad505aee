package e2e

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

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
func (w *world) serve(line string) {
	w.t.Helper()
	cmd := w.command("sh", "-c", "exec "+line)
	must(w.t, cmd.Start())
	w.t.Cleanup(func() { _ = cmd.Process.Signal(unix.SIGTERM); _ = cmd.Wait() })
}

// reaches says which of the sockets a launch can connect to. An empty launch is the host.
func (w *world) reaches(launch, sockets string) string {
	w.t.Helper()
	return strings.TrimSpace(w.sh(launch + connectTo + sockets))
}

func (w *world) awaitServers(sockets string) {
	w.t.Helper()
	eventually(w.t, "the servers", func() bool { return len(strings.Fields(w.reaches("", sockets))) == len(strings.Fields(sockets)) })
}

func (w *world) needSocketGuard(t *testing.T, m launchMode) {
	t.Helper()
	if m.byLandlock() && strings.Contains(w.sh(restrictedDir()+"/quarters doctor || :"), "can reach your ssh-agent") {
		t.Skip("this kernel's Landlock does not guard sockets")
	}
}

func TestTheUsersServersAreOutOfReach(t *testing.T) {
	need(t, "tmux", "ssh-agent", "python3")
	inModes(t, func(t *testing.T, w *world, m launchMode) {
		w.needSocketGuard(t, m)
		root := filepath.Dir(w.dir)
		w.env = append(w.env, "ROOT="+root, "TMUX_TMPDIR="+root, "SSH_AUTH_SOCK="+w.home+"/.ssh/agent")
		w.sh(`mkdir -p ~/.ssh ../else; quarters create other`)
		for _, server := range []string{
			`ssh-agent -D -a $SSH_AUTH_SOCK`, `ssh-agent -D -a $ROOT/else/odd-agent`,
			`tmux -D`, `tmux -D -S $ROOT/else/odd-tmux`, `tmux -D -S $PWD/project-tmux`,
			`env -C $XDG_RUNTIME_DIR ` + listenOn + `bus systemd/private wayland-0 pulse/native docker.sock`,
			`env -C $ROOT/else ` + listenOn + `relative`,
			listenOn + `$ROOT/new/unknown ~/in-home ~/.claude/of-agent $ROOT/.X11-unix/X9`,
		} {
			w.serve(server)
		}
		other := strings.TrimSpace(w.in("other", `ssh-add -l >&2 || echo $SSH_AUTH_SOCK`))
		all := `$SSH_AUTH_SOCK ../else/odd-agent ../tmux-` + strings.TrimSpace(w.sh("id -u")) + `/default ../else/odd-tmux ../else/relative ` + other +
			` ../run/bus ../run/systemd/private ../run/docker.sock ../new/unknown ~/in-home ~/.claude/of-agent` +
			` project-tmux ../run/wayland-0 ../run/pulse/native ../.X11-unix/X9`
		const kept = "project-tmux wayland-0 native X9"
		w.awaitServers(all)
		wantText(t, w.reaches("$RUN", all), kept)
		wantText(t, w.reaches("${RUN%--} --share ../else --share ../run/bus", all), "odd-agent odd-tmux relative bus "+kept)
		w.sh(`$RUN sh -ec 'tmux new -d true; ssh-add -l || test $? = 1'`)
		if strings.HasPrefix(m.name, "confined") {
			return
		}
		wantText(t, w.reaches(strings.Replace(strings.Join(m.argv(), " "), " exec s ", " try ", 1), all), "wayland-0 native X9")
		for _, socket := range []string{"$SSH_AUTH_SOCK", "$ROOT/else/odd-agent"} {
			wantMentions(t, w.sh(`ln -sf `+socket+` ~/link; SSH_AUTH_SOCK=~/link ${RUN%--} --inherit SSH_AUTH_SOCK ssh-add -l || test $? = 1`), "no identities")
		}
	}, guardedModes...)
}

func TestAServerThatStartsDuringARunIsOutOfReach(t *testing.T) {
	need(t, "python3")
	inModes(t, func(t *testing.T, w *world, m launchMode) {
		w.needSocketGuard(t, m)
		root := filepath.Dir(w.dir)
		w.env = append(w.env, "TMUX_TMPDIR="+root)
		uid := strings.TrimSpace(w.sh("id -u"))
		late := fmt.Sprintf("%s/run/bus %[1]s/run/new/server %[1]s/tmux-%s/default", root, uid)
		if sandbox.CheckAbstractSockets() == nil {
			late += " @" + root + "/abstract"
		}
		w.sh("mkdir ../common")
		run := w.terminal(200, 24, "sh", "-c", `$RUN sh -c 'echo started; read go; cat ../common/file; "$@"; echo ended' -`+connectTo+late+" own")
		run.expect("started")
		w.serve(listenOn + late + " own")
		w.awaitServers(late + " own")
		w.sh("echo new file >../common/file")
		run.send("\n")
		run.expect("new file\nown ended")
		run.wait()
	}, guardedModes...)
}

func TestARunReachesItsOwnServers(t *testing.T) {
	need(t, "python3")
	inModes(t, func(_ *testing.T, w *world, _ launchMode) {
		names := `"$HOME/home" "$TMPDIR/temp" project "@$PWD/abstract"`
		w.env = append(w.env, "SCRIPT="+listenOn+names+` & trap "kill $!" EXIT
			until test "$(`+connectTo+names+`)" = "home temp project abstract "; do kill -0 $!; done`)
		w.sh(`$RUN sh -ec "$SCRIPT"`)
	}, guardedModes...)
}

func TestAbstractSocketsStayOnlyForWhatNeedsThem(t *testing.T) {
	need(t, "python3")
	if err := sandbox.CheckAbstractSockets(); err != nil {
		t.Skip(err)
	}
	inModes(t, func(t *testing.T, w *world, m launchMode) {
		// No real X server has a display with that name.
		display := filepath.Base(filepath.Dir(w.dir))
		sockets := "@" + w.dir + "/bus @/tmp/.X11-unix/X" + display
		w.serve(listenOn + sockets)
		w.awaitServers(sockets)
		wantText(t, w.reaches("$RUN", sockets), "")
		wantText(t, w.reaches("DISPLAY=localhost:"+display+" $RUN", sockets), "")
		wantMentions(t, w.reaches("DISPLAY=:"+display+".0 $RUN", sockets), "X"+display)
		if m.create != nil { // a clean space cannot inherit it
			wantMentions(t, w.reaches("DBUS_SESSION_BUS_ADDRESS=unix:abstract=$PWD/bus ${RUN%--} --inherit DBUS_SESSION_BUS_ADDRESS", sockets), "bus")
		}
	}, guardedModes...)
}

func TestWhatVariablesNameInTheRuntimeDirectoryStays(t *testing.T) {
	inModes(t, func(t *testing.T, w *world, _ launchMode) {
		wantText(t, w.sh(`run=$XDG_RUNTIME_DIR; mkdir -p $run/shells ../node/bin; ln -s ../../node $run/shells/1; echo cookie >$run/auth; echo token >$run/login
			printf '#!/bin/sh\necho tool\n' >../node/bin/tool; chmod +x ../node/bin/tool
			XAUTHORITY=$run/auth PATH=$run/shells/1/bin:$PATH $RUN sh -c 'tool; cat $XAUTHORITY ../run/login; true'`), "tool\ncookie")
	}, "confined", "overlay", "links")
}

func TestContainerDaemonsAreOutOfReachUntilShared(t *testing.T) {
	need(t, "python3")
	t.Parallel()
	for _, flags := range []string{"clean --confine", "layered --backend overlay", "layered --backend links"} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			w := newGuestWorld(t)
			// The mock daemons are root's, in a /run that only this test has.
			w.mount("tmpfs", "run", "/run", 0, "mode=755")
			const systems = "/run/docker.sock /run/podman/podman.sock /run/libvirt/libvirt-sock /run/odd/engine /run/postgresql/db"
			for socket := range strings.FieldsSeq(systems) {
				must(t, os.MkdirAll(filepath.Dir(socket), 0o755))
				listener, err := net.Listen("unix", socket)
				must(t, err)
				defer listener.Close()
				must(t, os.Chmod(socket, 0o666))
			}
			const users = " ~/.colima/default/colima ~/.local/share/containers/machine"
			w.serve(listenOn + users)
			w.awaitServers(systems + users)
			w.env = append(w.env, "DOCKER_HOST=unix:///run/odd/engine")
			w.sh("quarters create clean; quarters create layered --layer")
			reach := func(more string) string { return w.reaches("quarters exec "+flags+more+" --", systems+users) }

			wantText(t, reach(""), "db")
			wantText(t, reach(" --share /var/run/docker.sock --share /run/libvirt/libvirt-sock"), "docker.sock libvirt-sock db")
			wantText(t, reach(" --share /run/podman"), "podman.sock db")
			wantText(t, reach(" --share ~/.colima/default/colima --share ~/.local/share/containers/machine"), "db colima machine")
			wantText(t, reach(" --inherit DOCKER_HOST"), "engine db")
			wantText(t, w.sh("quarters exec "+flags+" --inherit DOCKER_HOST printenv DOCKER_HOST"), "unix:///run/odd/engine")
			wantText(t, w.ok("home", "layered"), "No changes wait in layered.")
		})
	}
}
