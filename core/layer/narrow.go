package layer

import (
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/sandbox"
)

// narrow takes away from one run what the layer shows to others: the surplus, and the state of the agents that it does not have.
func (l *Layer) narrow(plan *sandbox.Plan, run Run) error {
	othersState := l.Survey().StateOf(run.HiddenAgents)
	for _, rel := range slices.Concat(run.Surplus, othersState) {
		plan.Policy.NoAccess = append(plan.Policy.NoAccess, l.Survey().Real(rel))
		// A pointer leads to the real path. A copy from before a secret was saved does not hold it.
		resolved, _ := filepath.EvalSymlinks(l.Path(rel))
		copied := resolved == l.Path(rel) && !l.isNewFind(rel)
		mayArrive := resolved == "" && slices.Contains(othersState, rel)
		switch {
		case filepath.IsAbs(rel):
		case plan.View != nil:
			plan.View.Refused = append(plan.View.Refused, filepath.Join(plan.View.At, rel))
		case !copied && !mayArrive:
		case !CanRefuseCopies():
			return fault.New(fault.SpaceActive, "what runs in %q can read ~/%s, which this launch may not", l.Space.Name, rel).
				WithHint("use another space, or end what runs with: quarters stop %s", l.Space.Name)
		default:
			plan.Policy.NoAccess = append(plan.Policy.NoAccess, l.Path(rel))
		}
	}
	return nil
}

// isNewFind reports whether the real file has changed since the layer copied it, and no setting hides it.
func (l *Layer) isNewFind(rel string) bool {
	actual, _ := l.RealAt(rel)
	traits := l.Survey().Of(rel)
	return ledger.IsFile(actual) && l.Records()[rel].Real != disk.StampOf(actual) && !traits.IsAbsent() && !traits.Has(assets.Masked) && !traits.Has(assets.Agent)
}

// HasMounts reports whether a run can have mounts of its own.
var HasMounts = sync.OnceValue(func() bool { return sandbox.CheckNamespaces() == nil })

// CanRefuseCopies reports whether one run can be kept from a file of the layer. Landlock would have to refuse every new file beside it.
func CanRefuseCopies() bool { return runtime.GOOS != "linux" || HasMounts() }

// widen lets one run read what the layer does not show to others.
func (l *Layer) widen(plan *sandbox.Plan, d Difference) {
	for _, rel := range d.Lacking {
		path := l.Survey().Real(rel)
		inside := func(other string) bool { return disk.Within(other, path) }
		secretsInside := slices.DeleteFunc(slices.Clone(d.secrets), func(other string) bool { return !inside(other) })
		plan.Policy.NoAccess = append(slices.DeleteFunc(plan.Policy.NoAccess, inside), secretsInside...)
		plan.Policy.Read = append(plan.Policy.Read, path)
	}
}

// isProjects reports a found secret in what passes through to this run. The first run may have had another project.
func (l *Layer) isProjects(path string, through []settings.Share) bool {
	if !settings.Shares(through).Include(path) {
		return false
	}
	traits := l.Survey().Of(l.Survey().Relative(path))
	return traits.Has(assets.Found) && !traits.Has(assets.Unwanted)
}

// checkUncovered fails if what a run wrote into an agent's hidden state would now go home as the agent's own.
func (l *Layer) checkUncovered(found *scan.Result, before *inventory.Survey) error {
	for _, e := range found.Entries {
		wouldGoHome := e.StoredFile() && e.IsAgentData() && (!e.Traits.Has(assets.Keyed) || e.Traits.Has(assets.Login))
		if wouldGoHome && e.Base == nil && before.Of(e.Rel).Has(assets.Hidden) {
			return fault.New(fault.Conflict, "a change waits at ~/%s, made by a run that had no access to that agent", e.Rel).
				WithHint("apply or discard it first; see it with: quarters home %s", l.Space.Name)
		}
	}
	return nil
}
