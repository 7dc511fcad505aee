package launch

import (
	"runtime"
	"slices"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/sandbox"
)

// introduce tells a person who enters what is real, and the first time what is missing.
func (r *layeredLaunch) introduce(through settings.Shares, home *inventory.Survey) {
	var direct []string
	for _, share := range through {
		if !share.ReadOnly && disk.Within(share.Path, home.RealHome) {
			direct = append(direct, human.Tilde(share.Path, home.RealHome))
		}
	}
	if r.Space.Fork {
		r.notices.add("This is a fork, with a private copy of %s.", human.Tilde(string(r.Space.Project), home.RealHome))
	}
	if len(direct) == 0 {
		r.notices.add("Writes to your home wait for review. Nothing in it passes through.")
	} else {
		r.notices.add("Writes to your home wait for review. These pass through: %s.", human.List(slices.Compact(direct), 6))
	}
	if !r.isFirstEntry {
		return
	}
	hidden, masked := r.layer.Ledger.Secrets().Concealed()
	if len(hidden) > 0 {
		r.notices.add("Hidden, so the logins in them will fail: %s.", human.List(hidden, 8))
	}
	if len(masked) > 0 {
		r.notices.add("Secrets are masked in: %s.", human.List(masked, 8))
	}
	if len(hidden)+len(masked) > 0 {
		r.notices.add("To allow one: --lend git, --lend COMMAND, --inherit VARIABLE, or set show with: quarters edit %s", r.Space.Name)
	}
}

// announceFinds is for a layer's first launch.
func (r *layeredLaunch) announceFinds() {
	home := r.layer.Ledger.Survey()
	found := "Found secrets in " + human.Count(len(home.Finds), "file") + ", now masked or hidden."
	switch {
	case len(home.Finds) == 0:
	case r.Trial: // whose space may be gone before anyone asks
		r.notices.add("%s", found)
	default:
		r.notices.add("%s See which with: quarters doctor %s", found, r.Space.Name)
	}
}

// limitsOfLinks says what the guard of a launch refuses, and what it cannot.
func limitsOfLinks(rules settings.Settings) string {
	const refused = "Writes outside the project, dotfiles and install directories are refused"
	const noSandbox = refused + ", and so is an agent's own sandbox."
	const landlock = noSandbox + " A run can still change the modes and times of real files"
	switch {
	case rules.Unguarded:
		return "Nothing guards your real home."
	case runtime.GOOS != "linux":
		return noSandbox
	case sandbox.CheckNamespaces() == nil:
		return refused + "."
	case sandbox.CheckSockets() == nil:
		return landlock + "."
	}
	return landlock + ", and reach your sockets, such as ssh-agent's."
}
