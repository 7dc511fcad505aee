package launch_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/launch"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/spacetest"
)

var hostVariables = []string{
	"LANG=de_DE.UTF-8", "LC_TIME=C", "TOKEN=SECRET", "AWS_SECRET_ACCESS_KEY=SECRET", "SSH_AUTH_SOCK=/SECRET/agent", "LD_PRELOAD=/SECRET.so",
	"http_proxy=http://proxy.test", "https_proxy=http://ann:SECRET@proxy.test",
}

// request asks for a launch with those stored settings.
func request(t *testing.T, kind space.Kind, stored string, flags settings.Settings) launch.Request {
	t.Helper()
	a := spacetest.New(t, nil, hostVariables...)
	sp := a.Create(t, "work", kind, nil)
	spacetest.Write(t, sp.Root, spacetest.Files{"settings.toml": stored})
	return launch.Request{Store: a.Store, Space: sp, Flags: flags}
}

func TestWhatALaunchGetsOfTheHostsVariables(t *testing.T) {
	const unset = ""
	for why, c := range map[string]struct {
		kind   space.Kind
		stored string
		flags  settings.Settings
		want   hostenv.Env
	}{
		"a clean space": {kind: space.Clean, want: hostenv.Env{
			"LANG": "de_DE.UTF-8", "LC_TIME": "C", "http_proxy": "http://proxy.test", "https_proxy": unset, "TOKEN": unset,
			"QUARTERS_SPACE": "work", "QUARTERS_SPACE_VIEW": unset,
		}},
		"settings and flags add up": {
			space.Clean, `inherit = ["TOKEN"]`, settings.Settings{Inherit: []string{"https_proxy"}},
			hostenv.Env{"TOKEN": "<inherited>", "https_proxy": "<inherited>", "AWS_SECRET_ACCESS_KEY": unset},
		},
		"stored confinement": {kind: space.Clean, stored: "confine = true", want: hostenv.Env{"QUARTERS_SPACE_VIEW": "confined"}},
		"a layer may have the agent": {
			space.Layered, `backend = "links"`, settings.Settings{Inherit: []string{"SSH_AUTH_SOCK"}},
			hostenv.Env{"QUARTERS_SPACE_VIEW": "layer", "SSH_AUTH_SOCK": "<inherited>", "TOKEN": unset},
		},
	} {
		t.Run(why, func(t *testing.T) {
			req := request(t, c.kind, c.stored, c.flags)
			env, err := launch.Environment(req)
			spacetest.Must(t, err)
			c.want["HOME"] = req.Space.Home()
			for name, want := range c.want {
				if env[name] != want {
					t.Errorf("%s is %q, want %q", name, env[name], want)
				}
			}
			if strings.Contains(fmt.Sprint(env), "SECRET") {
				t.Errorf("a secret is among %q", env.List())
			}
		})
	}
}

func TestChoicesThatAreRefused(t *testing.T) {
	inherit := func(name string) settings.Settings { return settings.Settings{Inherit: []string{name}} }
	for reason, c := range map[string]struct {
		space  space.Kind
		stored string
		flags  settings.Settings
		kind   fault.Kind
	}{
		"a home view is for clean spaces":    {space.Layered, "home_view = true", settings.Settings{}, fault.Unsupported},
		"has no backend":                     {space.Clean, "", settings.Settings{Backend: settings.Links}, fault.Unsupported},
		"and no guard":                       {space.Clean, "", settings.Settings{Unguarded: true}, fault.Unsupported},
		"confinement needs the guard":        {space.Layered, "confine = true", settings.Settings{Unguarded: true}, fault.InvalidInput},
		`unknown key "confin"`:               {space.Clean, "confin = true", settings.Settings{}, fault.InvalidInput},
		"HOME belongs to the space":          {space.Clean, "", inherit("HOME"), fault.InvalidInput},
		"SSH_AUTH_SOCK belongs to the space": {space.Clean, "", inherit("SSH_AUTH_SOCK"), fault.InvalidInput},
		"but is not set":                     {space.Clean, "", inherit("UNSET"), fault.InvalidInput},
		"takes a name, not TOKEN=…":          {space.Clean, "", inherit("TOKEN=value"), fault.InvalidInput},
	} {
		_, err := launch.Environment(request(t, c.space, c.stored, c.flags))
		spacetest.WantFault(t, err, c.kind, reason)
	}
}

func TestTheHostIsOutOfReachFromALayer(t *testing.T) {
	env, err := launch.Environment(request(t, space.Layered, `backend = "links"`, settings.Settings{}))
	spacetest.Must(t, err)
	err = launch.OnHost(hostenv.From(env.List()), []string{"no-such-command"})
	spacetest.WantFault(t, err, fault.Unsupported, "out of reach inside a layered space")
}
