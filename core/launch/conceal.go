package launch

import (
	"cmp"
	"context"
	"slices"
	"time"

	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/passthrough"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/work"
)

// search finds the secrets in the home as it is now, and has the layer survey the home meanwhile.
func (s *session) search(l *layer.Layer) error {
	const staleAfter = 50 * time.Millisecond
	began, surveyed := time.Now(), work.Start(func() error { _, err := l.Home(); return err })
	task := func(ctx context.Context, report work.Progress) (err error) {
		s.found, err = layer.Search(ctx, s.Store, report)
		return err
	}
	err := s.working("Searching your home for secrets", task)
	// What needs the survey takes it again, and says why it fails.
	if surveyed() != nil || time.Since(began) > staleAfter {
		l.Resurvey()
	}
	return err
}

// conceal says what this run must not see beyond the table and the settings: other agents' state, and the secrets outside its project.
func (s *session) conceal(home *inventory.Survey) (wanted inventory.Concealment, err error) {
	cwd, err := s.workingDir(home.RealHome)
	if err != nil {
		return wanted, err
	}
	through, _, err := s.passThrough(cwd, home)
	for _, share := range through {
		wanted.Passing = append(wanted.Passing, share.Path)
	}
	wanted.Writable = writablePaths(through)
	own := wanted.Passing
	// A trial's project is caught, and still needs its own files.
	if top := passthrough.WorkTree(cwd); s.Trial && top != "" && passthrough.Obstacle(top, home) == "" {
		own = append(slices.Clip(own), top)
	}
	wanted.HiddenAgents, wanted.Joinable, wanted.Found = s.hiddenAgents(), s.mayBeJoined(), s.found.Outside(home.RealHome, own)
	wanted.OthersDirs = s.bindings.OthersDirs(s.Space)
	return wanted, err
}

// announceFinds is for a layer's first launch.
func (s *session) announceFinds(home *inventory.Survey) {
	found := "Found secrets in " + human.Count(len(home.Finds), "file") + ", now masked or hidden."
	switch {
	case len(home.Finds) == 0:
	case s.Trial: // whose space may be gone before anyone asks
		s.notice("%s", found)
	default:
		s.notice("%s See which with: quarters doctor %s", found, s.Space.Name)
	}
}

// join works out how this run's view must differ from that of the runs under way.
func (s *session) join(l *layer.Layer) error {
	home, err := l.Home()
	if err := cmp.Or(l.CheckShareable(), err); err != nil {
		return err
	}
	wanted, err := s.conceal(home)
	if err := cmp.Or(err, s.checkAgents(l, &wanted)); err != nil {
		return err
	}
	if s.difference, err = l.Join(s.rules, wanted); err != nil {
		return err
	}
	var names []string
	for _, rel := range s.difference.Lacking {
		if !l.Survey().Of(rel).IsAgentState() {
			names = append(names, human.Tilde(home.Real(rel), home.RealHome))
		}
	}
	if len(names) > 0 {
		s.notice("Until all that runs here has ended, this is shown read-only: %s.", human.List(names, 5))
	}
	return nil
}
