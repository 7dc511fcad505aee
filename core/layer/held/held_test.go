package held_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/held"
	"example.com/quarters/core/layer/layertest"
	"example.com/quarters/core/space/spacetest"
	"example.com/quarters/platform/sandbox"
)

var repository = spacetest.Files{
	"app/.git/HEAD": "ref: refs/heads/main\n", "app/.git/objects/": "", "app/.git/refs/": "",
	"app/.git/config": "[core]\nbare = false\n", "app/.git/hooks/pre-push": "mine",
}

// planned holds back the project's git directory, given what the policy says of the project.
func planned(t *testing.T, f layertest.Fixture, policy sandbox.Policy) sandbox.Plan {
	t.Helper()
	plan := sandbox.Plan{Policy: policy}
	project := checkpoint.Tree{Root: checkpoint.Root{Path: statefile.Name(f.Home + "/app")}, GitDirs: []statefile.Name{".git"}}
	f.With(func(l *layer.Layer) {
		if !l.Choice().CanHoldBack() {
			t.Skip("it takes user namespaces")
		}
		_, err := l.Ledger.Home()
		spacetest.Must(t, err)
		spacetest.Must(t, held.Plan(l, []checkpoint.Tree{project}, &plan))
	})
	return plan
}

func heldPaths(f layertest.Fixture, plan sandbox.Plan) (paths []string) {
	for _, each := range plan.Held {
		paths = append(paths, strings.TrimPrefix(each.Path, f.Home+"/app/"))
	}
	slices.Sort(paths)
	return paths
}

func TestARunGetsItsOwnHooksAndConfig(t *testing.T) {
	layertest.OnEachBackend(t, repository, func(t *testing.T, f layertest.Fixture) {
		plan := planned(t, f, sandbox.Policy{NoWrite: []string{"/"}, Write: []string{f.Home + "/app"}})
		if got := heldPaths(f, plan); !slices.Equal(got, []string{".git/config", ".git/hooks"}) {
			t.Fatalf("these are held back: %q", got)
		}
		f.WantWaiting("")
		hook := inventory.HeldPlace(f.Home + "/app/.git/hooks/pre-push")
		if copied := spacetest.Read(t, f.Space.Home())[hook]; copied != "mine" {
			t.Errorf("the run's version of the hook is %q", copied)
		}
		f.Write(spacetest.Files{hook: "the run's"})
		f.WantWaiting("~" + hook)
	})
}

func TestNothingIsHeldBackInAProjectThatIsReadOnly(t *testing.T) {
	layertest.OnEachBackend(t, repository, func(t *testing.T, f layertest.Fixture) {
		plan := planned(t, f, sandbox.Policy{Write: []string{f.Home}, NoWrite: []string{f.Home + "/app"}})
		if got := heldPaths(f, plan); len(got) > 0 {
			t.Errorf("these became writable: %q", got)
		}
	})
}

func TestHooksThatCannotBeCopiedAreReadOnly(t *testing.T) {
	layertest.OnEachBackend(t, repository, func(t *testing.T, f layertest.Fixture) {
		spacetest.Write(t, f.Space.Root, spacetest.Files{"settings.toml": `hide = ["~/app/.git/hooks/pre-push"]`})
		plan := planned(t, f, sandbox.Policy{NoWrite: []string{"/"}, Write: []string{f.Home + "/app"}})
		if got := heldPaths(f, plan); !slices.Equal(got, []string{".git/config"}) || !slices.Contains(plan.Policy.NoWrite, f.Home+"/app/.git/hooks") {
			t.Errorf("%q are held back, and %q read-only", got, plan.Policy.NoWrite)
		}
	})
}
