package layer

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/secret"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/platform/disk"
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

// A Concealer says what a launch hides, given a survey that is as yet without it.
type Concealer func(*inventory.Survey) (inventory.Concealment, error)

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
		return filepath.Join(l.Survey().RealHome, rel)
	}
	return l.Path(rel)
}

// Enclose returns the plan that shows the layer to one run.
func (l *Layer) Enclose(run Run) (sandbox.Plan, error) {
	if _, err := l.Home(); err != nil {
		return sandbox.Plan{}, err
	}
	plan, err := l.backend().Enclose(run.Through, run.Mounted)
	if err == nil {
		plan.Policy.NoAccess = slices.DeleteFunc(plan.Policy.NoAccess, func(path string) bool { return l.isProjects(path, run.Through) })
		plan.HeldDir = l.SeenAt(inventory.HeldDir)
		l.widen(&plan, run.Difference)
		err = l.narrow(&plan, run)
	}
	return plan, err
}

// Refresh brings a layer in which nothing runs up to date: changes stay while
// they wait, and all else follows the home as it is now. A backend
// that cannot catch every write does its best for the directories in catch.
func (l *Layer) Refresh(choice Choice, rules settings.Settings, conceal Concealer, catch []string) error {
	started := time.Now()
	if err := l.adopt(choice, rules); err != nil {
		return err
	}
	before, err := l.Home()
	if err != nil {
		return err
	}
	if err := l.MoveHeld(); err != nil {
		return err
	}
	var hidden inventory.Concealment
	if conceal != nil {
		if hidden, err = conceal(before); err != nil {
			return err
		}
	}
	l.Conceal(hidden)
	found, err := l.Skim()
	if err != nil {
		return err
	}
	if err := cmp.Or(l.checkConcealed(found), l.checkUncovered(found, before)); err != nil {
		return err
	}
	home := l.Survey()
	home.Passing = hidden.Passing
	l.ShowGitDirs(l.gitDirsIn(hidden.Writable, choice))
	for _, dir := range catch {
		if rel, ok := disk.Below(dir, home.RealHome); ok && rel != "" && !home.Of(rel).IsUncaught() {
			home.Targets = append(home.Targets, rel)
		}
	}
	if err := l.follow(found); err != nil {
		return err
	}
	if home.Of(ledger.GnuPG).Has(assets.Hidden) && !disk.Exists(l.Path(ledger.GnuPG)) {
		if err := os.Mkdir(l.Path(ledger.GnuPG), 0o700); err != nil {
			return err
		}
	}
	return l.SetSince(started)
}

// checkConcealed fails if a change that waits would show a run what has since been hidden or masked.
func (l *Layer) checkConcealed(found *scan.Result) error {
	for _, e := range found.Entries {
		_, taken := l.Records()[e.Rel]
		isHidden := taken && e.StoredFile() && e.Traits.Has(assets.Hidden)
		if isHidden || e.HoldsRealSecrets() || l.holdsHiddenAgentsSecrets(e) {
			return fault.New(fault.Conflict, "a change waits at ~/%s, and would show a run what is now hidden or masked there", e.Rel).
				WithHint("apply or discard it first; see it with: quarters home %s", l.Space.Name)
		}
	}
	return nil
}

// holdsHiddenAgentsSecrets is for a change that stays in sight, since it waits, when its agent is hidden.
func (l *Layer) holdsHiddenAgentsSecrets(e *scan.Entry) bool {
	if !e.StoredFile() || !e.IsAgentState() || !l.Survey().Of(e.Rel).IsHiddenAgents() {
		return false
	}
	text, err := e.Ours()
	return err != nil || e.Traits.Has(assets.Rotated) || secret.Holds(e.Rel, text)
}

func (l *Layer) follow(found *scan.Result) error {
	saved := l.Saved()
	if err := found.RecordBases(); err != nil {
		return err
	}
	for _, rel := range found.Stranded {
		if err := l.EditAt(rel, disk.RemoveTree); err != nil {
			return err
		}
	}
	if err := l.backend().Refresh(found); err != nil {
		return err
	}
	if err := l.Save(); err != nil || l.Saved() == saved {
		return err
	}
	return l.PruneOriginals()
}
