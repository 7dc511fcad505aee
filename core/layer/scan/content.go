package scan

import (
	"example.com/quarters/core/home/secret"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/text/linediff"
	"example.com/quarters/platform/disk"
)

// Ours returns the layer's version of a file or a link, with the layer's own path turned into the home's.
func (e Entry) Ours() ([]byte, error) {
	raw, err := ledger.ReadNode(e.ledger.Path(e.Rel), e.Stored)
	return e.ledger.Views().Homeward(raw), err
}

// Theirs returns the user's version of a file or a link, masked if the layer masks it.
func (e Entry) Theirs() ([]byte, error) {
	data, err := ledger.ReadNode(e.Target(), e.Real)
	if name := e.MaskedAs(); name != "" && ledger.IsFile(e.Real) {
		data, _ = e.ledger.Masker().Mask(name, data)
	}
	return data, err
}

// MaskedAs returns the name by which a file is masked, and nothing if it is not.
func (e Entry) MaskedAs() string {
	if e.Base != nil && e.Base.MaskedAs != "" {
		return string(e.Base.MaskedAs)
	}
	if _, masked := e.home.Dotfiles[e.Taken()]; masked {
		return e.home.MaskName(e.Taken())
	}
	return ""
}

// HoldsRealSecrets reports whether the layer's version was taken from a file with secrets before that was masked.
func (e Entry) HoldsRealSecrets() bool {
	file, masked := e.home.Dotfiles[e.Taken()]
	takenBare := e.Base != nil && e.Base.MaskedAs == "" && !e.Base.Stale
	return masked && takenBare && e.StoredFile() && secret.Holds(e.MaskedAs(), file.Data)
}

// Original returns the masked text that a change started from, if the layer kept it.
func (e Entry) Original() ([]byte, bool) {
	if e.Base == nil || e.Base.Sum == "" {
		return nil, false
	}
	return e.ledger.Originals().Read(e.Base.Sum)
}

// Unmask puts the real file's secrets back into masked text. The result is never nil.
func (e Entry) Unmask(text []byte) (restored []byte, err error) {
	var actual []byte
	name := e.MaskedAs()
	if name == "" {
		return append([]byte{}, text...), nil
	}
	if e.BothFiles() {
		if actual, err = disk.Read(e.Target(), linediff.MaxBytes); err != nil {
			return nil, err
		}
	}
	restored, err = e.ledger.Masker().Restore(name, text, actual)
	return append([]byte{}, restored...), err
}
