package ledger

import (
	"cmp"
	"slices"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/passthrough"
	"example.com/quarters/core/home/secret"
	"example.com/quarters/platform/disk"
)

// SecretPaths lists the real paths that no run may read, sorted: what is hidden,
// the histories, and the files in which a secret is masked.
func (l *Ledger) SecretPaths() []string {
	paths := l.home.HiddenOutside()
	for _, rel := range l.home.Known {
		if l.home.Of(rel).IsWithheld() && !l.home.ShowsBelow(rel) {
			paths = append(paths, l.home.Real(rel))
		}
	}
	for rel, file := range l.home.Dotfiles {
		record := l.state.records[rel]
		holdsSecrets := record.Secrets
		if !record.Describes(file.Info, true) {
			holdsSecrets = secret.Holds(l.home.MaskName(rel), file.Data)
		}
		if holdsSecrets {
			paths = append(paths, l.home.Real(rel))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// ProtectedOutside lists what lies outside the home and must still not be written:
// the targets of dotfile links, each with the repository around it.
func (l *Ledger) ProtectedOutside() []string {
	var paths []string
	for path, traits := range l.home.Outside {
		if !traits.IsDotfile() && !traits.Has(assets.Cloned) || traits.IsUncaught() {
			continue
		}
		if top := passthrough.WorkTree(path); traits.Has(assets.Startup) && !disk.Within(l.home.RealHome, cmp.Or(top, "/")) {
			path = top
		}
		paths = append(paths, path)
	}
	slices.Sort(paths)
	return slices.CompactFunc(paths, func(later, earlier string) bool { return disk.Within(later, earlier) })
}

// Concealed names what a run does not see: the hidden paths that exist, and the files with masked secrets.
func (l *Ledger) Concealed() (hidden, masked []string) {
	for _, rel := range l.home.Known {
		if traits := l.home.Of(rel); traits.IsCredential() && l.home.Present(rel) && !l.state.records[rel].Pointer {
			hidden = append(hidden, "~/"+rel)
		} else if l.state.records[rel].Secrets {
			masked = append(masked, "~/"+l.home.Name(rel))
		}
	}
	return hidden, masked
}

// HoldsSecrets reports whether any run may have seen a placeholder.
func (l *Ledger) HoldsSecrets() bool { return l.state.Masked }

// ShownAs finds the file with secrets that the layer showed as text, and the name by which it was masked.
func (l *Ledger) ShownAs(text []byte) (rel, name string) {
	sum := Digest(text)
	for rel := range l.home.Dotfiles {
		if record := l.state.records[rel]; record.Secrets && record.Sum == sum {
			return rel, string(record.MaskedAs)
		}
	}
	return "", ""
}

// GnuPG is kept as an empty directory, since GNUPGHOME leads there and gpg makes no directory behind a link.
const GnuPG = ".gnupg"

// SecretsOf is SecretPaths for another survey of the same home.
func SecretsOf(home *inventory.Survey) []string { return (&Ledger{home: home}).SecretPaths() }
