package finder

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/platform/disk"
)

// A link may lead to a whole disk, or in a circle.
const (
	levelsBehindLink = 6
	mostHops         = 2
)

// visitLink searches what a link among the settings leads to, as if it were in the link's place.
func (w *walker) visitLink(n *node, at spot) error {
	if n.zone == hidden {
		note(w, &w.found.Links, statefile.Name(at.path))
		return nil
	}
	w.resolve(n, at)
	if len(n.children) == 0 {
		return w.each(nil, at) // which counts it as done
	}
	target := &n.children[0]
	if filepath.IsAbs(target.name) && !filepath.IsAbs(at.path) {
		note(w, &w.found.Links, statefile.Name(at.name))
	}
	return w.visit(target, spot{name: at.name, path: target.name, levels: levelsBehindLink, hops: at.hops + 1, share: at.share})
}

// resolve gives a link its target as its child. Finding that takes many calls, which one stat through the link mostly spares.
func (w *walker) resolve(n *node, at spot) {
	var stamp uint64
	if info, err := os.Stat(w.absolute(at.path)); err == nil {
		stamp = w.sum(disk.StampOf(info))
	}
	unchanged := stamp != 0 && stamp == n.stamp
	if unchanged && (len(n.children) == 0 || disk.Exists(w.absolute(n.children[0].name))) {
		return
	}
	if stamp != n.stamp {
		n.stamp = stamp
		w.changed.Store(true)
	}
	switch target, ok := w.target(n, at); {
	case !ok:
		n.children = nil
	case len(n.children) == 0 || n.children[0].name != target.name || n.children[0].kind != target.kind:
		n.children = []node{target}
	}
}

// target returns what a link leads to, if that is the user's own and may hold settings.
func (w *walker) target(n *node, at spot) (target node, ok bool) {
	start := w.absolute(at.path)
	actual, err := filepath.EvalSymlinks(start)
	if err != nil || at.hops == mostHops {
		return node{}, false
	}
	leadsUp := disk.Within(w.Home, actual) || (actual != start && disk.Within(start, actual))
	if leadsUp || (w.Store != "" && disk.Within(actual, w.Store)) {
		return node{}, false
	}
	info, err := os.Lstat(actual)
	switch {
	case err != nil:
		return node{}, false
	case info.IsDir():
		target = node{kind: directory, zone: n.zone}
	case info.Mode().IsRegular() && n.zone.reads(filepath.Base(at.name)):
		target = node{kind: file, zone: n.zone}
	default:
		return node{}, false
	}
	if rel, inHome := disk.Below(actual, w.Home); inHome {
		target.name = rel
		return target, !w.passedOver(rel)
	}
	target.name = actual
	return target, !w.Enclosed && IsPersonal(actual, info)
}

// passedOver reports a path of the home that no link makes worth a search.
func (w *walker) passedOver(rel string) bool {
	for at := rel; at != "."; at = pathtable.Parent(at) {
		if isSkipped(at) || slices.Contains(w.shut, at) {
			return true
		}
	}
	traits := w.table().Of(rel)
	return traits.IsPrivate() || traits.IsNoise()
}

// IsPersonal reports whether a path outside the home is the user's own, rather than the system's or everybody's.
func IsPersonal(path string, info fs.FileInfo) bool {
	for _, system := range []string{"/etc", "/usr", "/opt", "/nix", "/dev", "/proc", "/sys", "/home/linuxbrew"} {
		if disk.Within(path, system) {
			return false
		}
	}
	return disk.Mine(info) && info.Mode()&fs.ModeSticky == 0
}
