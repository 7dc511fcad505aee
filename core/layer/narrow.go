package layer

import (
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/sandbox"
)

// viewer fits the view of a layer to one run, where that differs from the view of the runs that were there first.
type viewer struct{ layer *Layer }

// narrow takes away from one run what the layer shows to others: the surplus, and the state of the agents that it does not have.
func (v viewer) narrow(plan *sandbox.Plan, run Run) error {
	othersState := v.layer.Ledger.Survey().StateOf(run.HiddenAgents)
	for _, rel := range slices.Concat(run.Surplus, othersState) {
		plan.Policy.NoAccess = append(plan.Policy.NoAccess, v.layer.Ledger.Survey().Real(rel))
		// A pointer leads to the real path. A copy from before a secret was saved does not hold it.
		resolved, _ := filepath.EvalSymlinks(v.layer.Ledger.Path(rel))
		copied := resolved == v.layer.Ledger.Path(rel) && !v.isNewFind(rel)
		mayArrive := resolved == "" && slices.Contains(othersState, rel)
		switch {
		case filepath.IsAbs(rel):
		case plan.View != nil:
			plan.View.Refused = append(plan.View.Refused, filepath.Join(plan.View.At, rel))
		case !copied && !mayArrive:
		case !CanRefuseCopies():
			return fault.New(fault.SpaceActive, "what runs in %q can read ~/%s, which this launch may not", v.layer.Space.Name, rel).
				WithHint("use another space, or end what runs with: quarters stop %s", v.layer.Space.Name)
		default:
			plan.Policy.NoAccess = append(plan.Policy.NoAccess, v.layer.Ledger.Path(rel))
		}
	}
	return nil
}

// isNewFind reports whether the real file has changed since the layer copied it, and no setting hides it.
func (v viewer) isNewFind(rel string) bool {
	actual, _ := v.layer.Ledger.RealAt(rel)
	traits := v.layer.Ledger.Survey().Of(rel)
	hasChanged := ledger.IsFile(actual) && v.layer.Ledger.Records()[rel].Real != disk.StampOf(actual)
	isKnown := traits.IsAbsent() || traits.Has(assets.Masked) || traits.Has(assets.Agent)
	return hasChanged && !isKnown
}

// HasMounts reports whether a run can have mounts of its own.
var HasMounts = sync.OnceValue(func() bool { return sandbox.CheckNamespaces() == nil })

// CanRefuseCopies reports whether one run can be kept from a file of the layer. Landlock would have to refuse every new file beside it.
func CanRefuseCopies() bool { return runtime.GOOS != "linux" || HasMounts() }

// widen lets one run read what the layer does not show to others.
func (v viewer) widen(plan *sandbox.Plan, d Difference) {
	for _, rel := range d.Lacking {
		path := v.layer.Ledger.Survey().Real(rel)
		inside := func(other string) bool { return disk.Within(other, path) }
		secretsInside := slices.DeleteFunc(slices.Clone(d.secrets), func(other string) bool { return !inside(other) })
		plan.Policy.NoAccess = append(slices.DeleteFunc(plan.Policy.NoAccess, inside), secretsInside...)
		plan.Policy.Read = append(plan.Policy.Read, path)
	}
}

// isProjects reports a found secret in what passes through to this run. The first run may have had another project.
func (v viewer) isProjects(path string, through []settings.Share) bool {
	if !settings.Shares(through).Include(path) {
		return false
	}
	traits := v.layer.Ledger.Survey().Of(v.layer.Ledger.Survey().Relative(path))
	return traits.Has(assets.Found) && !traits.Has(assets.Unwanted)
}
