package layer

import (
	"path/filepath"
	"slices"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/platform/sandbox"
)

// Run is what one launch adds to the layer's view.
type Run struct {
	Through []settings.Share // real paths that it uses directly
	Mounted []int            // processes whose overlay it must share
	// HiddenAgents are the agents that it does not have, whether or not the layer shows them.
	HiddenAgents []string
	Difference
}

// View is where runs see their home on a backend.
func (l *Layer) View(choice Choice) string {
	if choice.CoversHome() {
		return l.Store.Host.Home()
	}
	return l.Space.Home()
}

// SeenAt is the path, with no links, at which runs see a path of the layer.
func (l *Layer) SeenAt(rel string) string {
	if l.Choice().CoversHome() {
		return filepath.Join(l.Ledger.Survey().RealHome, rel)
	}
	return l.Ledger.Path(rel)
}

// Enclose returns the plan that shows the layer to one run.
func (l *Layer) Enclose(run Run) (sandbox.Plan, error) {
	if _, err := l.Ledger.Home(); err != nil {
		return sandbox.Plan{}, err
	}
	plan, err := l.backend().Enclose(run.Through, run.Mounted)
	if err == nil {
		plan.Policy.NoAccess = slices.DeleteFunc(plan.Policy.NoAccess, func(path string) bool { return viewer{l}.isProjects(path, run.Through) })
		plan.HeldDir = l.SeenAt(inventory.HeldDir)
		viewer{l}.widen(&plan, run.Difference)
		err = viewer{l}.narrow(&plan, run)
	}
	return plan, err
}
