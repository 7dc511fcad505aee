package services_test

import (
	"maps"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/launch/services"
	"example.com/quarters/core/space/spacetest"
)

// listen makes a socket, to which nothing connects.
func listen(t *testing.T, path string) {
	t.Helper()
	spacetest.Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	listener, err := net.Listen("unix", path)
	spacetest.Must(t, err)
	t.Cleanup(func() { listener.Close() })
}

// inHome keeps the paths below the home, relative to it and in order.
func inHome(home string, paths []string) string {
	var names []string
	for _, path := range paths {
		if name, ok := strings.CutPrefix(path, home+"/"); ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " ")
}

func TestWhichSocketsAreTakenAway(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells who listens")
	}
	a := spacetest.New(t, spacetest.Files{"link": "-> agent", "run/Xauthority": "", "run/token": "", "run/node": "-> ../node", "node/bin/": "", "cwd/": ""})
	maps.Copy(a.Store.Host.Env, hostenv.Env{
		"XDG_RUNTIME_DIR": a.Home + "/run", "TMUX_TMPDIR": a.Home, "SSH_AUTH_SOCK": a.Home + "/link",
		"WAYLAND_DISPLAY": "remote", "XAUTHORITY": a.Home + "/run/Xauthority", "PATH": a.Home + "/run/node/bin:/bin",
	})
	t.Chdir(a.Home + "/cwd")
	listen(t, "relative")
	for _, name := range []string{"agent", "a b", "ssh/mux.temporary", "run/bus", "run/wayland-0", "run/remote", "run/pulse/native", "run/pulse/cli"} {
		listen(t, a.Home+"/"+name)
	}
	spacetest.Must(t, os.Rename(a.Home+"/ssh/mux.temporary", a.Home+"/ssh/mux"))
	datagrams, err := net.ListenPacket("unixgram", a.Home+"/log")
	spacetest.Must(t, err)
	defer datagrams.Close()

	found, err := services.Look(a.Store)()
	spacetest.Must(t, err)
	// tmux has no directory yet, but may make one during the run.
	places := slices.DeleteFunc(found.Places, func(path string) bool { return strings.HasSuffix(path, "/run/quarters") })
	for want, got := range map[string][]string{
		"a b agent cwd/relative log run/bus run/pulse/cli ssh/mux": found.Listening,
		"agent run tmux-" + strconv.Itoa(os.Getuid()):              places,
		"run/pulse/native run/remote run/wayland-0":                found.Harmless,
		"run/Xauthority run/node":                                  found.Files,
	} {
		if got := inHome(a.Home, got); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestARuntimeDirectoryWithOtherUsesIsNotTakenWhole(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("Seatbelt leaves the files there in reach")
	}
	a := spacetest.New(t, nil)
	for _, dir := range []string{"/", "/tmp", a.Home} {
		a.Store.Host.Env["XDG_RUNTIME_DIR"] = dir
		if found, err := services.Look(a.Store)(); err != nil || slices.Contains(found.Places, dir) {
			t.Errorf("%s: got %q, %v", dir, found.Places, err)
		}
	}
}

func TestSocketsThatAVariableNames(t *testing.T) {
	home := spacetest.New(t, spacetest.Files{"file": ""}).Home
	listen(t, home+"/s")
	listen(t, home+"/a=b")
	t.Chdir(home)
	for value, want := range map[string]string{
		"~/s": "~/s", "~/s,123,0": "~/s", "~/s:0:1": "~/s", "unix:path=~/s,guid=1;unix:path=~/gone": "~/s", "~/a=b": "~/a=b", "unix://~/s": "~/s",
		"": "", "s": "", "~/file": "", "~": "", "unix:abstract=~/gone": "",
	} {
		got := strings.Join(services.NamedBy(strings.ReplaceAll(value, "~", home)), " ")
		got = strings.ReplaceAll(got, home, "~")
		if got != want {
			t.Errorf("%q names %q, want %q", value, got, want)
		}
	}
}
