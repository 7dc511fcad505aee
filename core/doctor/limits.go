package doctor

import (
	"os"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/launch/environ"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/sandbox"
)

// limits names what will not work in a space, and the way out of each.
func limits(store space.Store, sp space.Space, rules settings.Settings) (found []Finding) {
	spec := environ.Spec{Store: store, Space: sp, Home: sp.Home()}
	if rules.Confine || rules.HomeView {
		spec.Seal = hostenv.Confined
	}
	for _, dropped := range spec.DroppedPath() {
		found = append(found, Finding{
			"path", Note, dropped.Dir + " is left out of PATH: it " + dropped.Reason, "activate or install what you need inside the space",
		})
	}
	for _, text := range rules.Share {
		info, err := os.Stat(settings.ParseShare(text, store.Host.Home()).Path)
		if err == nil && info.Mode().IsRegular() && (spec.Seal != "" || sp.Kind == space.Layered) {
			found = append(found, Finding{
				"share", Warning, text + " is a single file, which a launch refuses wherever it would have to guard it", "share the directory that holds it",
			})
		}
	}
	if rules.HomeView {
		found = append(found, failed("home_view", Problem, fault.ExplainSetup(sandbox.CheckNamespaces()))...)
	}
	if sp.Kind == space.Layered && usesLinks(store, sp, rules) {
		found = append(found, Finding{
			"links", Note, "on links, a write outside the project, dotfiles and install directories is refused, as are a SQLite database in WAL mode there " +
				"and npm install -g into a version manager's Node",
			"use the overlay backend if this machine can; else --share the directory, give npm a prefix, or as a last resort pass --unguarded",
		})
	}
	return found
}

func usesLinks(store space.Store, sp space.Space, rules settings.Settings) bool {
	l, err := layer.Open(store, sp)
	if err != nil {
		return false // the check of the backend reports it
	}
	defer l.Close()
	choice, err := l.Choose(rules.Backend, true)
	return err == nil && !choice.CoversHome()
}
