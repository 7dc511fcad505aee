package network

import (
	"errors"
	"fmt"
	"slices"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/lock"
)

// Allowed says where new rules hold.
type Allowed struct {
	Saved   bool     // in the space's settings
	Running bool     // for the programs that run now
	Taken   []uint16 // the ports that they name, and that a server inside has
}

// Allow adds rules to a space's settings, if those limit its network, and to the network that its programs have now.
func Allow(sp space.Space, rules []netrule.Rule) (done Allowed, err error) {
	switch {
	case sp.Kind != space.Layered:
		return done, NotForClean(sp)
	case slices.Contains(rules, netrule.None):
		return done, fault.New(fault.InvalidInput, "none allows nothing").WithHint("to take rules away: quarters edit %s", sp.Name)
	case !HasNamespaces:
		return done, Check()
	}
	// This is the layer's lock. It keeps another edit, or the start of a network, from coming in between.
	held, err := lock.Wait(sp.Root)
	if err != nil {
		return done, err
	}
	defer held.Release()
	if done.Saved, err = settings.ExtendNetwork(sp.SettingsPath(), rules); err != nil {
		return done, err
	}
	answer, err := askOnce(sp, request{Allow: rules}, patience)
	done.Running, done.Taken = err == nil, answer.Taken
	switch {
	case !errors.Is(err, errGone):
		return done, err
	case !done.Saved:
		return done, fault.New(fault.InvalidInput, "%q has no network limit, and a first rule would cut off every other host", sp.Name).
			WithHint(`to limit it, set network = ["@agent", "@packages"] with: quarters edit %s`, sp.Name)
	}
	return done, nil
}

// InWords tells the user what was done.
func (a Allowed) InWords(space string, rules []netrule.Rule) string {
	words := fmt.Sprintf("Allowed %s in %s", netrule.Words(rules), space)
	switch {
	case a.Saved && a.Running:
		words += ", now and for later runs."
	case a.Saved:
		words += ", from its next run."
	default:
		words += ", until its programs end."
	}
	for _, port := range a.Taken {
		words += " " + InTheWay(port)
	}
	return words
}

// InTheWay words what it means that a port is Taken.
func InTheWay(port uint16) string {
	return fmt.Sprintf("A server inside listens on port %d, so the rule for that port does not hold. End the server, and allow the rule again.", port)
}

// NotForClean refuses a limit for a clean space.
func NotForClean(sp space.Space) error {
	return fault.New(fault.Unsupported, "%q is a clean space, and only a layered one can have a network limit", sp.Name).
		WithHint("leave out network and --net; or put a layer on it with: quarters create NAME --layer --on %s", sp.Name)
}
