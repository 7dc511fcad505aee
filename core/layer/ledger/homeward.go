package ledger

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/platform/disk"
)

// Views are the paths, other than the home's own, at which runs have seen the layer. Programs write those into files and links.
type Views struct{ ledger *Ledger }

// Views gives that part of the ledger.
func (l *Ledger) Views() Views { return Views{l} }

// AreNamedIn reports whether data holds the layer's own path, which cannot be rewritten in a binary file.
func (v Views) AreNamedIn(data []byte) bool {
	return slices.ContainsFunc(v.ledger.state.Views, func(view statefile.Name) bool { return bytes.Contains(data, []byte(view)) })
}

// Homeward rewrites the layer's own path in text, and takes out what was added to it for the layer's sake.
func (v Views) Homeward(data []byte) []byte {
	data = gitconfig.DropTwins(data)
	if !v.AreNamedIn(data) || bytes.IndexByte(data, 0) >= 0 {
		return data
	}
	for _, view := range v.ledger.state.Views {
		parts := bytes.Split(data, []byte(view))
		data = slices.Clone(parts[0])
		for _, rest := range parts[1:] {
			path := v.ledger.state.Home
			if len(rest) > 0 && strings.IndexByte(nameBytes, rest[0]) >= 0 {
				path = view // the start of a longer name, such as home-kept
			}
			data = append(append(data, path...), rest...)
		}
	}
	return data
}

const nameBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

// Any reports whether a file may come home with other bytes than it has in the layer.
func (v Views) Any() bool { return len(v.ledger.state.Views) > 0 }

// Aim returns the target for a copy of a link, in a home that is seen at view.
// It must lead to the layer's version of whatever the real link leads to.
func (v Views) Aim(rel, target, view string) string {
	path := target
	if !filepath.IsAbs(target) {
		path = filepath.Join(filepath.Dir(v.ledger.home.Real(rel)), target)
		if inLayer := filepath.Join(filepath.Dir(rel), target); filepath.IsLocal(inLayer) && v.ledger.home.Real(inLayer) == path {
			return target
		}
	}
	// Nix leads some links out to its store and back.
	resolved, _ := filepath.EvalSymlinks(path)
	for _, spelling := range [][2]string{{path, v.ledger.home.Home}, {path, v.ledger.home.RealHome}, {resolved, v.ledger.home.RealHome}} {
		if rest, inHome := disk.Below(spelling[0], spelling[1]); inHome {
			return filepath.Join(view, rest)
		}
	}
	return path
}
