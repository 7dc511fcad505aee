package scan

import (
	"io/fs"
	"maps"
	"os"
	"strings"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/files/journal"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/text/linediff"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/overlayfs"
)

// Step describes bringing an entry home. The new version has the layer's mode
// without set-id bits, and the user's own group and attributes under the layer's.
func (e Entry) Step() (step journal.Step, err error) {
	step.Path = statefile.Name(e.Target())
	if step.From, err = journal.Describe(e.Target(), e.Real); err != nil {
		return step, err
	}
	if e.Real != nil && !e.Real.IsDir() {
		step.Seen = disk.StampOf(e.Real)
	}
	if step.To, err = journal.Describe(e.ledger.Path(e.Rel), e.Stored); err != nil || step.To == nil {
		return step, err
	}
	to := step.To
	to.Mode, to.Group = to.Mode.Type()|ledger.Permissions(to.Mode), nil
	to.Link = statefile.Name(e.ledger.Views().Homeward([]byte(to.Link)))
	maps.DeleteFunc(to.Attrs, func(name string, _ []byte) bool {
		return strings.HasPrefix(name, overlayfs.AttributePrefix) || strings.HasPrefix(name, "security.")
	})
	if from := step.From; from != nil && from.Mode.Type() == to.Mode.Type() {
		attrs := disk.Attributes{}
		maps.Copy(attrs, from.Attrs)
		maps.Copy(attrs, to.Attrs)
		to.Attrs, to.Group = attrs, from.Group
		if to.IsDir() {
			to.Mode |= from.Mode & fs.ModeSetgid
		}
	}
	return step, nil
}

// WriteOut creates a file at mode 0600 with the layer's version, as Ours gives it.
func (e Entry) WriteOut(path string) error {
	if !e.ledger.Views().Any() || e.Stored.Size() > linediff.MaxBytes {
		return disk.CopyFile(e.ledger.Path(e.Rel), path)
	}
	data, err := e.Ours()
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}
