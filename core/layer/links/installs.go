package links

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/platform/disk"
)

// openInstalls lets installers add to the directories that earlier installs have made.
func (p *planner) openInstalls() {
	for _, rel := range p.existing(assets.InstallDirs) {
		p.installs[rel] = true
		pathtable.AddParents(p.installs, rel)
	}
	maps.Copy(p.opened, p.installs)
	p.found = append(p.found, p.existing(assets.RewrittenDirs)...)
}

// isInstallersNote reports a file such as a lock or a list of what is installed, which an installer writes in place.
func (p *planner) isInstallersNote(rel string, actual fs.FileInfo) bool {
	const largest = 256 << 10
	return p.installs[pathtable.Parent(rel)] && actual.Mode()&0o111 == 0 && actual.Size() <= largest && filepath.Base(pathtable.Parent(rel)) != "bin"
}

// existing lists the directories of the home that globs lead to, wherever variables have moved
// them, but for those in which no write is a change.
func (p *planner) existing(globs []string) (rels []string) {
	home := p.Ledger.Survey()
	for _, glob := range p.withMoves(globs) {
		names, _ := doublestar.Glob(os.DirFS(home.RealHome), glob) // the globs are well formed
		for _, name := range names {
			path, err := filepath.EvalSymlinks(home.Real(name))
			rel, inHome := disk.Below(path, home.RealHome)
			if err != nil || !inHome || rel == "" {
				continue
			}
			// A dot name may be a link to a project, which must stay the real one.
			isNoProject := rel == name || rel[0] == '.'
			if isNoProject && disk.IsDir(path) && !home.Of(rel).IsUncaught() {
				rels = append(rels, rel)
			}
		}
	}
	return rels
}

func (p *planner) withMoves(globs []string) []string {
	all := slices.Clone(globs)
	for _, move := range assets.Relocations {
		for _, to := range filepath.SplitList(p.Ledger.Setup().Moves[move.Var]) {
			for _, glob := range globs {
				if rest, moved := disk.Below(glob, move.Usual); moved && move.Usual != "" && filepath.IsLocal(p.Ledger.Survey().Relative(to)) {
					all = append(all, filepath.Join(pathtable.Escape(p.Ledger.Survey().Relative(to)), rest))
				}
			}
		}
	}
	return all
}

func (b Backend) namesPrefix(rel string) bool {
	return slices.Contains(assets.PrefixFiles, b.Ledger.Survey().Name(rel))
}

// aimPrefix makes an installer's settings name the layer where they name the home. Review turns that back.
func (b Backend) aimPrefix(text []byte) (aimed []byte) {
	for line := range bytes.Lines(text) {
		key, value, _ := strings.Cut(string(line), "=")
		isPrefix := slices.Contains([]string{"prefix", "gobin", "gopath"}, strings.ToLower(strings.TrimSpace(key)))
		if home := b.Ledger.Survey().Home + "/"; isPrefix && strings.HasPrefix(strings.TrimLeft(value, ` "'`), home) {
			line = []byte(key + "=" + strings.Replace(value, home, b.Ledger.Space.Home()+"/", 1))
		}
		aimed = append(aimed, line...)
	}
	return aimed
}

// aimedWell reports whether a copy names the layer's present path, which a rename changes.
func (b Backend) aimedWell(rel string) bool {
	if !b.namesPrefix(rel) {
		return true
	}
	text, _ := disk.Read(b.Ledger.Path(rel), inventory.MaxClone)
	return bytes.Equal(text, b.aimPrefix(b.Ledger.Views().Homeward(text)))
}
