package layer

import (
	"slices"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/layer/overlay"
)

// Choice is a backend and, if the overlay was wanted but cannot be had, the reason.
type Choice struct {
	Backend  settings.Backend
	Fallback string
}

// CoversHome reports whether the backend is a mount, so that runs see the layer at the home's own path.
func (c Choice) CoversHome() bool { return c.Backend == settings.Overlay }

// Choice is what the last run used.
func (l *Layer) Choice() Choice { return Choice{l.Ledger.Setup().Backend, l.Ledger.Setup().Fallback} }

// Choose picks the backend for a launch into a layer in which nothing runs. With
// recheck, an overlay that has worked before is probed again.
func (l *Layer) Choose(forced settings.Backend, recheck bool) (Choice, error) {
	if forced == settings.Links {
		return Choice{Backend: forced}, nil
	}
	if forced == "" && l.Choice().Backend == settings.Links {
		if found, err := l.Skim(); err != nil || found.Waits() {
			return l.Choice(), err
		}
	}
	home, err := l.Ledger.Home()
	if err != nil {
		return Choice{}, err
	}
	if err = overlay.Fits(home); err == nil && (recheck || l.Choice().Backend != settings.Overlay) {
		err = overlay.Probe(l.Store, slices.Concat(home.Known, home.MissingDirs)...)
	}
	switch {
	case err == nil:
		return Choice{Backend: settings.Overlay}, nil
	case forced == settings.Overlay || !fault.Is(err, fault.Unsupported):
		return Choice{}, err
	}
	return Choice{Backend: settings.Links, Fallback: err.Error()}, nil
}
