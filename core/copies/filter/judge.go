package filter

import (
	"cmp"
	"context"
	"path"
	"slices"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/home/finder"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/sqlite"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/account"
	"example.com/quarters/platform/disk"
)

// A larger file is not searched for secrets, and so is not copied.
const largestChecked = 4 << 20

// verdicts say which of a home's entries a copy must not hold as they are.
type verdicts struct {
	*Selection
	private map[*tree.Entry]string // to the reason
	suspect map[*tree.Entry]string // to the name that tells its format
}

// judge surveys the home as a launch sees it without the home view, and with it: a link may lead to a different path in each.
func (s *Selection) judge(ctx context.Context, hide []string) (*verdicts, error) {
	v := &verdicts{Selection: s, private: map[*tree.Entry]string{}, suspect: map[*tree.Entry]string{}}
	opts := inventory.Options{RealHome: s.Home.Path("."), Settings: settings.Settings{Hide: hide}, Links: links(s.Entries), ForCopy: true}
	var err error
	if opts.Found, err = finder.Search(ctx, finder.Options{Home: opts.RealHome, Enclosed: true}, nil); err != nil {
		return nil, err
	}
	viewedAt, _ := account.Home() // an account without one has no home view
	for _, opts.Home = range slices.Compact([]string{opts.RealHome, cmp.Or(viewedAt, opts.RealHome)}) {
		home, err := inventory.Take(opts)
		if err != nil {
			return nil, err
		}
		v.add(home, s.Entries, 0)
	}
	return v, nil
}

// links lists the links of a home, but for those by which a Python environment finds its interpreter.
func links(list tree.List) (paths []string) {
	for i := 1; i < len(list); i++ {
		switch e := list[i]; {
		case e.Is(disk.Symlink):
			paths = append(paths, e.Path)
		case e.Is(disk.Directory) && isVirtualEnv(list[i:]):
			i += len(list[i:].At(e.Path)) - 1
		}
	}
	return paths
}

// add judges the entries of a directory, which is the first of the list and has those traits.
func (v *verdicts) add(home *inventory.Survey, list tree.List, inherited assets.Trait) {
	for rest := list[1:]; len(rest) > 0; {
		e, below := rest[0], rest[:1]
		traits := home.Below(inherited, e.Path)
		switch {
		case traits.IsPrivate():
			v.leaveOut(e, reasonFor(traits))
		case e.Is(disk.Regular) && mayHoldSecrets(home.Name(e.Path), traits):
			v.suspect[e] = cmp.Or(v.suspect[e], home.MaskName(e.Path))
		}
		if e.Is(disk.Directory) {
			below = rest.At(e.Path)
			if isVirtualEnv(below) {
				traits = traits.Without(assets.Masked) // one is often named .env, and its files are code
			}
			v.add(home, below, traits)
		}
		rest = rest[len(below):]
	}
}

// leaveOut takes a database's log with the database, since it holds as much.
func (v *verdicts) leaveOut(e *tree.Entry, reason string) {
	for _, file := range sqlite.Files(e.Path) {
		if found := v.Entries.At(file); found != nil && v.private[found[0]] == "" {
			v.private[found[0]] = reason
		}
	}
}

func mayHoldSecrets(name string, traits assets.Trait) bool {
	agentSettings := traits.Has(assets.AgentCode) && (path.Ext(name) == ".json" || path.Ext(name) == ".toml")
	return agentSettings || traits.Has(assets.Masked)
}

func isVirtualEnv(dir tree.List) bool {
	return dir.At(dir[0].Path+"/pyvenv.cfg") != nil || dir.At(dir[0].Path+"/conda-meta") != nil
}

func reasonFor(traits assets.Trait) string {
	switch {
	case traits.Has(assets.Unwanted):
		return Hidden
	case traits.Has(assets.Hidden):
		return Credential
	case traits.Has(assets.Login):
		return Login
	case traits.Has(assets.Approval):
		return Approval
	}
	return History
}
