package review

import (
	"bytes"
	"path/filepath"
	"slices"

	"example.com/quarters/assets"
	"example.com/quarters/core/files/journal"
	"example.com/quarters/core/home/passthrough"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/secret"
	"example.com/quarters/core/layer/history"
	"example.com/quarters/core/text/linediff"
	"example.com/quarters/platform/disk"
)

// Installers move a start-up file to a backup, which in a layer holds placeholders. A backup
// that is just the masked original gets the secrets, if every layer will mask it in its turn.

// original is a masked file of the user's that a backup was made of.
type original struct {
	rel  string
	name string // which its placeholders are keyed to
	data []byte // with its secrets
	node *journal.Node
}

// originalOf returns the file that an item is a backup of, if the item may be given its secrets.
func (r *Review) originalOf(it item) *original {
	name := r.home.Name(it.Taken())
	if it.flag != "" || it.Conflict || !r.willBeMasked(it.Taken(), name) || r.inRepository(it) {
		return nil
	}
	text, err := it.Ours()
	if err != nil {
		return nil
	}
	from := r.shownOriginal(text)
	if from == nil {
		from = r.replacedOriginal(text)
	}
	if from == nil {
		return nil
	}
	// The values are those of now, and the name picks the format in which they will be looked for.
	from.data, err = r.layer.Ledger.Masker().Restore(from.name, text, from.data)
	if err != nil || !secret.HidesAlike(from.name, name, from.data) {
		return nil
	}
	return from
}

// shownOriginal finds the file that the layer showed as text.
func (r *Review) shownOriginal(text []byte) *original {
	rel, name := r.layer.Ledger.Secrets().ShownAs(text)
	if rel == "" {
		return nil
	}
	file := r.home.Dotfiles[rel]
	node, err := journal.Describe(r.home.Real(rel), file.Info)
	if err != nil {
		return nil
	}
	return &original{rel, name, file.Data, node}
}

// replacedOriginal finds that file in the history, where it is once its own change has been applied.
func (r *Review) replacedOriginal(text []byte) *original {
	numbers, _ := history.Numbers(r.Space) // a history that cannot be read has no original
	for _, number := range slices.Backward(numbers) {
		dir := history.Dir(r.Space, number)
		file, _ := history.LoadSteps(dir)
		for i, step := range file.Steps {
			rel := string(step.Taken)
			if !step.From.IsFile() || !r.home.Of(rel).Has(assets.Masked) {
				continue
			}
			name := r.home.MaskName(rel)
			data, _ := disk.Read(history.OldPath(dir, i), linediff.MaxBytes)
			intact := checkKept(dir, file, []history.Reversal{{KeptStep: step, Number: i}}) == nil
			if masked, _ := r.layer.Ledger.Masker().Mask(name, data); intact && bytes.Equal(masked, text) {
				return &original{"", name, data, step.From}
			}
		}
	}
	return nil
}

// willBeMasked goes by the table's rows alone: a file that is masked for being loaded is bare once the line that loads it goes.
func (r *Review) willBeMasked(rel, name string) bool {
	if traits := r.home.Of(rel); !traits.Has(assets.Masked) || traits.IsUncaught() {
		return false
	}
	// A row masks what is in a directory only if that runs at start-up.
	wanted := assets.Masked
	for ; name != "." && name != "/" && filepath.Base(name) != ".git"; name, wanted = pathtable.Parent(name), wanted|assets.Startup {
		if slices.ContainsFunc(r.home.Rules(), func(rule pathtable.Rule) bool {
			return rule.Traits&wanted == wanted && pathtable.Match(pathtable.Fold(rule.Pattern), pathtable.Fold(name))
		}) {
			return true
		}
	}
	return false
}

// inRepository reports whether an item would land in a git work tree, old or new, that does not hold the whole home.
func (r *Review) inRepository(it item) bool {
	if top := passthrough.WorkTree(it.Target()); top != "" && !disk.Within(r.home.RealHome, top) {
		return true
	}
	inLayer, _ := disk.Below(passthrough.WorkTree(r.layer.Ledger.Path(it.Rel)), r.Space.Home())
	return inLayer != ""
}
