package layer_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/layertest"
	"example.com/quarters/core/space/spacetest"
	"example.com/quarters/platform/sandbox"
)

var joinedHome = files{"Documents/tax": "tax", ".netrc": "machine a password b", ".codex/auth.json": "{}", ".claude/.credentials.json": "{}"}

// joined returns how a later launch's view differs, and the plan that it gets.
func joined(t *testing.T, f layertest.Fixture, rules settings.Settings, hiddenAgents ...string) (d layer.Difference, plan sandbox.Plan) {
	t.Helper()
	f.With(func(l *layer.Layer) {
		var err error
		d, err = l.Join(rules, inventory.Concealment{})
		spacetest.Must(t, err)
		plan, err = l.Enclose(layer.Run{Difference: d, HiddenAgents: hiddenAgents})
		spacetest.Must(t, err)
	})
	return d, plan
}

func wantPaths(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s is %q, want %q", what, got, want)
	}
}

func TestALaunchWithTheSameSettingsJoinsAsItIs(t *testing.T) {
	layertest.OnEachBackend(t, joinedHome, func(t *testing.T, f layertest.Fixture) {
		d, plan := joined(t, f, settings.Settings{})
		wantPaths(t, "the surplus", d.Surplus)
		wantPaths(t, "what is lacking", d.Lacking)
		if slices.Contains(plan.Policy.NoAccess, f.Home+"/Documents/tax") {
			t.Errorf("an ordinary file is refused: %q", plan.Policy.NoAccess)
		}
	})
}

func TestALaunchThatJoinsIsRefusedWhatItHides(t *testing.T) {
	layertest.OnEachBackend(t, joinedHome, func(t *testing.T, f layertest.Fixture) {
		d, plan := joined(t, f, settings.Settings{Hide: []string{"~/Documents/tax"}})
		wantPaths(t, "the surplus", d.Surplus, "Documents/tax")
		if !slices.Contains(plan.Policy.NoAccess, f.Home+"/Documents/tax") {
			t.Errorf("only these are refused: %q", plan.Policy.NoAccess)
		}
	})
}

func TestALaunchThatJoinsOnlyReadsWhatItShows(t *testing.T) {
	layertest.OnEachBackend(t, joinedHome, func(t *testing.T, f layertest.Fixture) {
		d, plan := joined(t, f, settings.Settings{Show: []string{"~/.netrc"}})
		wantPaths(t, "what is lacking", d.Lacking, ".netrc")
		netrc, policy := f.Home+"/.netrc", plan.Policy
		if !slices.Contains(policy.Read, netrc) || slices.Contains(policy.NoAccess, netrc) || slices.Contains(policy.Write, netrc) {
			t.Errorf("it is not just readable: %+v", policy)
		}
		f.WantWaiting("")
		if text := spacetest.Read(t, f.Space.Home())[".netrc"]; strings.Contains(text, "password") {
			t.Errorf("the runs that were there first can read %q", text)
		}
	})
}

func TestALaunchThatJoinsIsRefusedTheAgentsThatItLacks(t *testing.T) {
	if !layer.CanRefuseCopies() {
		t.Skip("it takes user namespaces")
	}
	layertest.OnEachBackend(t, joinedHome, func(t *testing.T, f layertest.Fixture) {
		_, plan := joined(t, f, settings.Settings{}, "codex")
		if refused := plan.Policy.NoAccess; !slices.Contains(refused, f.Home+"/.codex") || slices.Contains(refused, f.Home+"/.claude") {
			t.Errorf("these are refused: %q", refused)
		}
	})
}
