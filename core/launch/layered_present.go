package launch

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/passthrough"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/sandbox"
	"example.com/quarters/platform/work"
)

// searchForSecrets finds the secrets in the home as it is now, and has the layer survey the home meanwhile.
func (r *layeredLaunch) searchForSecrets() error {
	const staleAfter = 50 * time.Millisecond
	began := time.Now()
	surveyed := work.Start(func() error {
		_, err := r.layer.Ledger.Home()
		return err
	})
	task := func(ctx context.Context, report work.Progress) (err error) {
		r.secrets, err = layer.Search(ctx, r.Store, report)
		return err
	}
	err := r.working("Searching your home for secrets", task)
	// What needs the survey takes it again, and says why it fails.
	if surveyed() != nil || time.Since(began) > staleAfter {
		r.layer.Ledger.Resurvey()
	}
	return err
}

// conceal says what this run must not see beyond the table and the settings: other agents' state, and the secrets outside its project.
func (r *layeredLaunch) conceal(home *inventory.Survey) (wanted inventory.Concealment, err error) {
	cwd, err := r.place.Dir(home.RealHome)
	if err != nil {
		return wanted, err
	}
	through, err := r.place.Through(cwd, home)
	wanted.Passing, wanted.Writable = through.Paths(), through.Writable().Paths()
	own := wanted.Passing
	// A trial's project is caught, and still needs its own files.
	if top := passthrough.WorkTree(cwd); r.place.CatchesProject && top != "" && passthrough.Obstacle(top, home) == "" {
		own = append(slices.Clip(own), top)
	}
	wanted.HiddenAgents, wanted.Joinable = r.agents.hidden(), r.agents.joinable
	wanted.Found = r.secrets.Outside(home.RealHome, own)
	wanted.OthersDirs = r.bindings.OthersDirs(r.Space)
	return wanted, err
}

// concealAnew is conceal for an idle layer. Its survey may still hide a client's directory that this launch is let into.
func (r *layeredLaunch) concealAnew(home *inventory.Survey) (wanted inventory.Concealment, err error) {
	if options, others := home.Options, r.bindings.OthersDirs(r.Space); !slices.Equal(options.OthersDirs, others) {
		options.OthersDirs = others
		if home, err = inventory.Take(options); err != nil {
			return wanted, err
		}
	}
	return r.conceal(home)
}

// refresh makes an idle layer follow the home as it is now.
func (r *layeredLaunch) refresh(recheck bool) error {
	r.difference = layer.Difference{}
	isFirst := !r.layer.Ledger.Used()
	choice, err := r.layer.Choose(r.rules.Backend, recheck)
	if err != nil {
		return err
	}
	// Building the layer takes a while, so a launch that could not be guarded is refused first.
	if err := checkGuard(choice, r.rules); err != nil {
		return err
	}
	if choice.Fallback != "" && choice != r.layer.Choice() {
		r.notices.add("Using links, since %s. %s See: quarters doctor %s", choice.Fallback, limitsOfLinks(r.rules), r.Space.Name)
	}
	if err := r.layer.Refresh(choice, r.rules, r.concealAnew, r.place.Caught()); err != nil {
		return err
	}
	if isFirst && !r.Guided {
		r.announceFinds()
	}
	return nil
}

// checkGuard refuses the links backend where nothing would keep a run from writing through a link.
func checkGuard(choice layer.Choice, rules settings.Settings) error {
	if choice.CoversHome() || rules.Unguarded || runtime.GOOS != "linux" {
		return nil
	}
	missing := sandbox.CheckGuard()
	switch {
	case missing == nil || sandbox.CheckNamespaces() == nil:
		return nil
	case choice.Fallback != "":
		return fmt.Errorf("%s, and %w", choice.Fallback, fault.ExplainSetup(missing))
	}
	return fault.ExplainSetup(missing)
}

// join works out how this run's view must differ from that of the runs under way.
func (r *layeredLaunch) join() error {
	if running := r.layer.Choice().Backend; cmp.Or(r.rules.Backend, running) != running {
		return fault.New(fault.SpaceActive, "%q is running on the %s backend", r.Space.Name, running).
			WithHint("use that one, or end what runs with: quarters stop %s", r.Space.Name)
	}
	home, err := r.layer.Ledger.Home()
	if err := cmp.Or(r.layer.Ledger.Launches().CheckShareable(), err); err != nil {
		return err
	}
	wanted, err := r.conceal(home)
	if err := cmp.Or(err, r.checkAgents(&wanted)); err != nil {
		return err
	}
	if r.difference, err = r.layer.Join(r.rules, wanted); err != nil {
		return err
	}
	var names []string
	for _, rel := range r.difference.Lacking {
		if !r.layer.Ledger.Survey().Of(rel).IsAgentState() {
			names = append(names, human.Tilde(home.Real(rel), home.RealHome))
		}
	}
	if len(names) > 0 {
		r.notices.add("Until all that runs here has ended, this is shown read-only: %s.", human.List(names, 5))
	}
	return nil
}
