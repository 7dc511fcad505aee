package overlay

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/sandbox"
)

// Enclose plans the mount, or to join that of the processes in mounted.
func (o Backend) Enclose(through []settings.Share, mounted []int) (plan sandbox.Plan, err error) {
	for _, share := range through {
		if err := o.checkReachable(share.Path); err != nil {
			return plan, err
		}
	}
	plan.Policy = sandbox.Policy{NoWrite: o.Ledger.Secrets().ProtectedOutside(), NoAccess: o.Ledger.Secrets().Paths()}
	plan.View = &sandbox.View{At: o.Ledger.Survey().RealHome, Overlay: &sandbox.Overlay{Upper: o.Ledger.Space.Home(), Work: o.Ledger.Dir() + "/work", Join: mounted}}
	if len(mounted) == 0 {
		if plan.View.Overlay.Middle, err = o.middle(); err == nil {
			err = o.split(plan.View.Overlay)
		}
	}
	return plan, err
}

// checkReachable fails if a run has deleted or replaced a directory on the way to what passes through.
func (o Backend) checkReachable(path string) error {
	rel, inHome := disk.Below(path, o.Ledger.Survey().RealHome)
	for ; inHome && rel != "" && rel != "."; rel = pathtable.Parent(rel) {
		if version, _ := disk.Lookup(o.Ledger.Path(rel)); version != nil && !version.IsDir() {
			return fault.New(fault.Conflict, "%s cannot pass through while the removal of ~/%s waits", human.Tilde(path, o.Ledger.Survey().RealHome), rel).
				WithHint("apply or discard that first; see it with: quarters home %s", o.Ledger.Space.Name)
		}
	}
	return nil
}

// middle lists the whiteouts and the masked copies that lie between the home and the layer.
func (o Backend) middle() ([]sandbox.Node, error) {
	nodes := map[string]sandbox.Node{}
	for linkOut := range o.Ledger.Survey().LinksOut {
		if err := o.copyLinkOut(linkOut, nodes); err != nil {
			return nil, err
		}
	}
	for _, held := range o.Ledger.HeldBack().Entries(o.Ledger.Setup().ShownGitDirs) {
		data, err := ledger.ReadNode(o.Ledger.Survey().Real(held.Rel), held.Actual)
		if err == nil {
			nodes[held.Rel] = sandbox.Node{Mode: held.Actual.Mode(), Data: data, ModTime: held.Actual.ModTime()}
		}
	}
	for _, rel := range o.Ledger.Survey().Known {
		traits := o.Ledger.Survey().Of(rel)
		file, masked := o.Ledger.Survey().Dotfiles[rel]
		switch {
		case masked:
			data, _ := o.Ledger.Masker().Mask(o.Ledger.Survey().MaskName(rel), file.Data)
			nodes[rel] = sandbox.Node{Mode: file.Info.Mode(), Data: data, ModTime: file.Info.ModTime()}
		case o.Ledger.Survey().Real(rel) != filepath.Join(o.Ledger.Survey().RealHome, rel) && o.Ledger.Survey().LinksOut[rel] == "":
			// Behind a link out of the home there is nothing below to hide.
		case traits.IsAbsent() && !o.Ledger.Survey().ShowsBelow(rel),
			// The user may create it during the run, with a secret in it.
			traits.Has(assets.Masked) && !o.Ledger.Survey().Present(rel):
			nodes[rel] = sandbox.Node{Mode: sandbox.Whiteout}
		}
	}
	// The user may log in to something for the first time during the run.
	for _, rel := range o.Ledger.Survey().MissingDirs {
		if o.Ledger.Survey().Real(rel) == filepath.Join(o.Ledger.Survey().RealHome, rel) {
			nodes[rel] = sandbox.Node{Mode: sandbox.Whiteout}
		}
	}
	return o.withParents(nodes)
}

// copyLinkOut adds what a link out of the home leads to, in the link's place.
func (o Backend) copyLinkOut(rel string, nodes map[string]sandbox.Node) error {
	actual, err := os.Lstat(o.Ledger.Survey().Real(rel))
	home := o.Ledger.Survey()
	_, isMasked := home.Dotfiles[rel]
	isHidden := home.Of(rel).IsAbsent() && !home.ShowsBelow(rel)
	if err != nil || isMasked || isHidden || !ledger.Ordinary(actual) {
		return err
	}
	node := sandbox.Node{Mode: actual.Mode(), ModTime: actual.ModTime()}
	if node.Data, err = ledger.ReadNode(o.Ledger.Survey().Real(rel), actual); err != nil {
		return err
	}
	if ledger.IsLink(actual) {
		node.Data = []byte(o.Ledger.Views().Aim(rel, string(node.Data), o.Ledger.Survey().RealHome))
	}
	nodes[rel] = node
	if !actual.IsDir() {
		return nil
	}
	names, err := o.realEntries(rel)
	for _, name := range names {
		if err == nil {
			err = o.copyLinkOut(rel+"/"+name, nodes)
		}
	}
	return err
}

// withParents puts the nodes in order, below directories that look like the real ones.
func (o Backend) withParents(nodes map[string]sandbox.Node) ([]sandbox.Node, error) {
	parents := map[string]bool{}
	for rel := range nodes {
		for dir := pathtable.Parent(rel); dir != "."; dir = pathtable.Parent(dir) {
			if nodes[dir].Mode == sandbox.Whiteout {
				delete(nodes, rel)
			}
		}
	}
	for rel := range nodes {
		pathtable.AddParents(parents, rel)
	}
	for dir := range parents {
		actual, err := os.Lstat(o.Ledger.Survey().Real(dir))
		if err != nil {
			return nil, err
		}
		nodes[dir] = sandbox.Node{Mode: fs.ModeDir | actual.Mode().Perm()}
	}
	ordered := make([]sandbox.Node, 0, len(nodes))
	for _, rel := range slices.Sorted(maps.Keys(nodes)) {
		node := nodes[rel]
		node.Path = rel
		ordered = append(ordered, node)
	}
	return ordered, nil
}
