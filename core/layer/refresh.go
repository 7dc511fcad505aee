package layer

import (
	"cmp"
	"os"
	"time"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/secret"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/platform/disk"
)

// A Concealer says what a launch hides, given a survey that is as yet without it.
type Concealer func(*inventory.Survey) (inventory.Concealment, error)

// refresher has the steps of Refresh.
type refresher struct{ layer *Layer }

// Refresh brings a layer in which nothing runs up to date: changes stay while
// they wait, and all else follows the home as it is now. A backend
// that cannot catch every write does its best for the directories in catch.
func (l *Layer) Refresh(choice Choice, rules settings.Settings, conceal Concealer, catch []string) error {
	started, steps := time.Now(), refresher{l}
	if err := steps.adopt(choice, rules); err != nil {
		return err
	}
	before, err := l.Ledger.Home()
	if err != nil {
		return err
	}
	if err := l.Ledger.HeldBack().Migrate(); err != nil {
		return err
	}
	var hidden inventory.Concealment
	if conceal != nil {
		if hidden, err = conceal(before); err != nil {
			return err
		}
	}
	l.Ledger.Launches().Conceal(hidden)
	found, err := l.Skim()
	if err != nil {
		return err
	}
	if err := cmp.Or(steps.checkConcealed(found), steps.checkUncovered(found, before)); err != nil {
		return err
	}
	home := l.Ledger.Survey()
	home.Passing = hidden.Passing
	l.Ledger.HeldBack().Show(steps.gitDirsIn(hidden.Writable, choice))
	for _, dir := range catch {
		if rel, ok := disk.Below(dir, home.RealHome); ok && rel != "" && !home.Of(rel).IsUncaught() {
			home.Targets = append(home.Targets, rel)
		}
	}
	if err := steps.follow(found); err != nil {
		return err
	}
	if home.Of(ledger.GnuPG).Has(assets.Hidden) && !disk.Exists(l.Ledger.Path(ledger.GnuPG)) {
		if err := os.Mkdir(l.Ledger.Path(ledger.GnuPG), 0o700); err != nil {
			return err
		}
	}
	return l.Ledger.SetSince(started)
}

// checkConcealed fails if a change that waits would show a run what has since been hidden or masked.
func (r refresher) checkConcealed(found *scan.Result) error {
	for _, e := range found.Entries {
		_, taken := r.layer.Ledger.Records()[e.Rel]
		isHidden := taken && e.StoredFile() && e.Traits.Has(assets.Hidden)
		if isHidden || e.HoldsRealSecrets() || r.holdsHiddenAgentsSecrets(e) {
			return fault.New(fault.Conflict, "a change waits at ~/%s, and would show a run what is now hidden or masked there", e.Rel).
				WithHint("apply or discard it first; see it with: quarters home %s", r.layer.Space.Name)
		}
	}
	return nil
}

// holdsHiddenAgentsSecrets is for a change that stays in sight, since it waits, when its agent is hidden.
func (r refresher) holdsHiddenAgentsSecrets(e *scan.Entry) bool {
	if !e.StoredFile() || !e.IsAgentState() || !r.layer.Ledger.Survey().Of(e.Rel).IsHiddenAgents() {
		return false
	}
	text, err := e.Ours()
	return err != nil || e.Traits.Has(assets.Rotated) || secret.Holds(e.Rel, text)
}

func (r refresher) follow(found *scan.Result) error {
	saved := r.layer.Ledger.Saved()
	if err := found.RecordBases(); err != nil {
		return err
	}
	for _, rel := range found.Stranded {
		if err := r.layer.Ledger.Files().EditAt(rel, disk.RemoveTree); err != nil {
			return err
		}
	}
	if err := r.layer.backend().Refresh(found); err != nil {
		return err
	}
	if err := r.layer.Ledger.Save(); err != nil || r.layer.Ledger.Saved() == saved {
		return err
	}
	return r.layer.Ledger.Originals().Prune()
}

// checkUncovered fails if what a run wrote into an agent's hidden state would now go home as the agent's own.
func (r refresher) checkUncovered(found *scan.Result, before *inventory.Survey) error {
	for _, e := range found.Entries {
		wouldGoHome := e.StoredFile() && e.IsAgentData() && (!e.Traits.Has(assets.Keyed) || e.Traits.Has(assets.Login))
		if wouldGoHome && e.Base == nil && before.Of(e.Rel).Has(assets.Hidden) {
			return fault.New(fault.Conflict, "a change waits at ~/%s, made by a run that had no access to that agent", e.Rel).
				WithHint("apply or discard it first; see it with: quarters home %s", r.layer.Space.Name)
		}
	}
	return nil
}
