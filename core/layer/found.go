package layer

import (
	"context"
	"path/filepath"
	"strings"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/finder"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/work"
)

// Search finds the secrets in the caller's home. All the spaces of a store share one index.
func Search(ctx context.Context, store space.Store, report work.Progress) (finder.Result, error) {
	home, err := store.Host.RealHome()
	if err != nil {
		return finder.Result{}, err
	}
	opts := finder.Options{Home: home, Store: store.Root, Index: store.Root + "/index/" + ledger.Digest([]byte(home))}
	for _, variable := range []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "ZDOTDIR"} {
		// A dot directory of the home is searched for settings in any case.
		if dir := filepath.Clean(store.Host.Env[variable]); filepath.IsAbs(dir) && !strings.HasPrefix(dir, store.Host.Home()+"/.") {
			opts.Moved = append(opts.Moved, dir)
		}
	}
	return finder.Search(ctx, opts, report)
}

// Finds searches the home, and surveys it as a launch from outside any project would.
func Finds(ctx context.Context, store space.Store, sp space.Space) (*inventory.Survey, error) {
	l, err := Open(store, sp)
	if err != nil {
		return nil, err
	}
	home, err := l.Ledger.Home()
	l.Close()
	if err != nil {
		return nil, err
	}
	store = l.Store
	opts := home.Options
	opts.Concealment = inventory.Concealment{}
	if caller, _ := store.Host.RealHome(); caller != home.RealHome {
		return nil, fault.New(fault.InvalidInput, "%q is layered over %s, which is not searched from here", sp.Name, home.Home).WithHint("set HOME to it")
	}
	if opts.Found, err = Search(ctx, store, nil); err != nil {
		return nil, err
	}
	return inventory.Take(opts)
}

// Concealed lists, as ~/x, what the last launch of a layer has hidden and masked.
func Concealed(store space.Store, sp space.Space) (hidden, masked []string, err error) {
	l, err := OpenToRead(store, sp)
	if err != nil {
		return nil, nil, err
	}
	defer l.Close()
	if _, err := l.Ledger.Home(); err != nil {
		return nil, nil, err
	}
	hidden, masked = l.Ledger.Secrets().Concealed()
	return hidden, masked, nil
}
