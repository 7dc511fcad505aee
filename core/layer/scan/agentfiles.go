package scan

import (
	"cmp"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/codekeys"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/platform/disk"
)

// AgentVersions are the three sides of a merge.
type AgentVersions struct {
	Base, Ours, Theirs []byte // Base is nil if the layer did not keep it
}

// AgentVersions reads an agent's file that the layer and the home both have, in at most MaxAgentBytes.
func (e Entry) AgentVersions() (v AgentVersions, err error) {
	if base, kept := e.Original(); kept {
		v.Base = base
	}
	ours, oursErr := disk.Read(e.ledger.Path(e.Rel), ledger.MaxAgentBytes)
	v.Ours = e.ledger.Views().Homeward(ours)
	v.Theirs, err = disk.Read(e.Target(), ledger.MaxAgentBytes)
	return v, cmp.Or(oursErr, err)
}

// SettingsVersions reads a settings file of the layer, masked if the layer masks it. A missing side is
// empty. It reports false if a side is too large, or the text that both started from was not kept.
// So it does for a file that the run has overwritten, whose keys are not to be taken one by one.
func (e Entry) SettingsVersions() (v AgentVersions, whole bool, err error) {
	if e.Real == nil {
		v.Ours, err = e.Ours()
		return v, e.Base == nil && err == nil, nil
	}
	if max(e.Stored.Size(), e.Real.Size()) > ledger.MaxAgentBytes {
		return v, false, nil
	}
	if v, err = e.AgentVersions(); err == nil && e.MaskedAs() != "" {
		v.Theirs, err = e.Theirs()
	}
	if v.Base == nil && !e.Conflict {
		v.Base = v.Theirs
	}
	if e.IsAgentState() && codekeys.IsOverwritten(e.Rel, v.Base, v.Ours) {
		return v, false, err
	}
	return v, v.Base != nil || e.Base == nil || e.Traits.Has(assets.Login), err
}
