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

// Secrets says what the layer keeps from its runs.
type Secrets struct{ ledger *Ledger }

// Secrets gives that part of the ledger.
func (l *Ledger) Secrets() Secrets { return Secrets{l} }

// Paths lists the real paths that no run may read, sorted: what is hidden,
// the histories, and the files in which a secret is masked.
func (s Secrets) Paths() []string {
	paths := s.ledger.home.HiddenOutside()
	for _, rel := range s.ledger.home.Known {
		if s.ledger.home.Of(rel).IsWithheld() && !s.ledger.home.ShowsBelow(rel) {
			paths = append(paths, s.ledger.home.Real(rel))
		}
	}
	for rel, file := range s.ledger.home.Dotfiles {
		record := s.ledger.state.records[rel]
		holdsSecrets := record.Secrets
		if !record.Describes(file.Info, true) {
			holdsSecrets = secret.Holds(s.ledger.home.MaskName(rel), file.Data)
		}
		if holdsSecrets {
			paths = append(paths, s.ledger.home.Real(rel))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// ProtectedOutside lists what lies outside the home and must still not be written:
// the targets of dotfile links, each with the repository around it.
func (s Secrets) ProtectedOutside() []string {
	var paths []string
	for path, traits := range s.ledger.home.Outside {
		if (!traits.IsDotfile() && !traits.Has(assets.Cloned)) || traits.IsUncaught() {
			continue
		}
		if top := passthrough.WorkTree(path); traits.Has(assets.Startup) && !disk.Within(s.ledger.home.RealHome, cmp.Or(top, "/")) {
			path = top
		}
		paths = append(paths, path)
	}
	slices.Sort(paths)
	return slices.CompactFunc(paths, func(later, earlier string) bool { return disk.Within(later, earlier) })
}

// Concealed names what a run does not see: the hidden paths that exist, and the files with masked secrets.
func (s Secrets) Concealed() (hidden, masked []string) {
	for _, rel := range s.ledger.home.Known {
		if traits := s.ledger.home.Of(rel); traits.IsCredential() && s.ledger.home.Present(rel) && !s.ledger.state.records[rel].Pointer {
			hidden = append(hidden, "~/"+rel)
		} else if s.ledger.state.records[rel].Secrets {
			masked = append(masked, "~/"+s.ledger.home.Name(rel))
		}
	}
	return hidden, masked
}

// WereMasked reports whether any run may have seen a placeholder.
func (s Secrets) WereMasked() bool { return s.ledger.state.Masked }

// ShownAs finds the file with secrets that the layer showed as text, and the name by which it was masked.
func (s Secrets) ShownAs(text []byte) (rel, name string) {
	sum := Digest(text)
	for rel := range s.ledger.home.Dotfiles {
		if record := s.ledger.state.records[rel]; record.Secrets && record.Sum == sum {
			return rel, string(record.MaskedAs)
		}
	}
	return "", ""
}

// GnuPG is kept as an empty directory, since GNUPGHOME leads there and gpg makes no directory behind a link.
const GnuPG = ".gnupg"

// SecretsOf is SecretPaths for another survey of the same home.
func SecretsOf(home *inventory.Survey) []string { return (&Ledger{home: home}).Secrets().Paths() }
