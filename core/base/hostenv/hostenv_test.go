package hostenv_test

import (
	"maps"
	"strings"
	"testing"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/space/spacetest"
)

func TestOutsideASpaceTheHostIsTheCaller(t *testing.T) {
	h := hostenv.From([]string{"A=first", "A=second", "B=x=y", "no value", "QUARTERS_SPACE_VIEW=layer", "QUARTERS_HOST_HOME=/old"})
	want := hostenv.Env{"A": "first", "B": "x=y", "QUARTERS_SPACE_VIEW": "layer", "QUARTERS_HOST_HOME": "/old"}
	if !maps.Equal(h.Env, want) || h.Space != "" || h.Reachable() != nil {
		t.Errorf("got %+v", h)
	}
}

func TestInsideASpaceTheHostIsRecovered(t *testing.T) {
	outside := hostenv.From([]string{
		"HOME=/home/ann", "PATH=/usr/bin", "XDG_CONFIG_HOME=/home/ann/conf", "https_proxy=http://ann:pw@proxy", "TOKEN=secret",
	})
	inside := hostenv.Env{
		"QUARTERS_SPACE": "work", "QUARTERS_ROOT": "/store", "QUARTERS_SPACE_ROOT": "/store/spaces/work", "QUARTERS_SPACE_RUNTIME": "/run/k",
		"HOME": "/store/spaces/work/home", "PATH": "/run/k/bin:/usr/bin", "TMPDIR": "/run/k/tmp", "XDG_CONFIG_HOME": "/elsewhere",
		"VIRTUAL_ENV": "/store/spaces/work/home/venv", "HOOK": ". $QUARTERS_SPACE_RUNTIME/hook", "SOCKET": "unix:/run/k/s",
		"NEIGHBOUR": "/store/spaces/work2/home", "TERM": "xterm",
	}
	maps.Copy(inside, outside.Saved(func(value string) bool { return !strings.Contains(value, "@") }))
	h := hostenv.From(inside.List())
	want := hostenv.Env{
		"HOME": "/home/ann", "PATH": "/usr/bin", "XDG_CONFIG_HOME": "/home/ann/conf",
		"QUARTERS_ROOT": "/store", "NEIGHBOUR": "/store/spaces/work2/home", "TERM": "xterm",
	}
	if !maps.Equal(h.Env, want) || !maps.Equal(h.Caller, inside) || h.Space != "work" || h.Reachable() != nil {
		t.Errorf("got %+v\nwant the variables %v", h, want)
	}
}

func TestASealKeepsTheHostOutOfReach(t *testing.T) {
	for seal, reason := range map[string]string{
		"layer": "inside a layered space", "home-view": "inside a home view", "confined": "inside a confined space", "unknown": "out of reach",
	} {
		h := hostenv.From([]string{"QUARTERS_SPACE=s", "QUARTERS_SPACE_VIEW=" + seal})
		spacetest.WantFault(t, h.Reachable(), fault.Unsupported, reason)
	}
}

func TestWhichVariablesBelongToASpace(t *testing.T) {
	for name, want := range map[string][2]bool{ // in a clean space, and in a layered one
		"HOME": {true, true}, "PATH": {true, true}, "TMPDIR": {true, true}, "GIT_SSH": {true, true}, "QUARTERS_ANY": {true, true},
		"XDG_CONFIG_HOME": {true, false}, "SSH_AUTH_SOCK": {true, false}, "GIT_CONFIG_SYSTEM": {true, false},
		"GITHUB_TOKEN": {false, false}, "home": {false, false},
	} {
		if got := [2]bool{hostenv.Owned(name, false), hostenv.Owned(name, true)}; got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestTheRealHome(t *testing.T) {
	a := spacetest.New(t, spacetest.Files{"self": "-> .", "root": "-> /"})
	if got, err := hostenv.From([]string{"HOME=" + a.Home + "/self/"}).RealHome(); got != a.Home {
		t.Errorf("got %q, %v", got, err)
	}
	for _, home := range []string{"", ".", "/", a.Home + "/root", a.Home + "/missing"} {
		_, err := hostenv.From([]string{"HOME=" + home}).RealHome()
		spacetest.WantFault(t, err, fault.InvalidInput, "not a home directory")
	}
}
