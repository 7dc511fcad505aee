package review

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/journal"
	"example.com/quarters/core/home/secret"
	"example.com/quarters/core/layer/history"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/text/linediff"
)

// write is one item on its way home.
type write struct {
	*item
	step journal.Step
	// text, if composed, is what is applied instead of the layer's file: some hunks, or a merge. It is masked.
	text     []byte
	composed bool
	partial  bool   // the rest of the file keeps waiting
	unmasked []byte // what is written, if the file is masked or composed

	// A directory that is moved whole has these.
	inside      iter.Seq[history.TreeEntry]
	fingerprint string
}

func writesOf(items []*item) []*write {
	writes := make([]*write, len(items))
	for i, it := range items {
		writes[i] = &write{item: it}
	}
	return writes
}

func (a applier) pickHunks(w *write, numbers []int) error {
	if w.Conflict {
		return fault.New(fault.Conflict, "~/%s is in conflict, so it cannot be applied by the hunk", w.name).WithHint("merge it whole with --merge")
	}
	if w.HoldsRealSecrets() {
		return fault.New(fault.Conflict, "~/%s was changed before it was masked, so it cannot be applied by the hunk", w.name).WithHint("apply it whole")
	}
	if w.backupOf != nil {
		return fault.New(fault.Conflict, "~/%s is a backup with secrets, so it cannot be applied by the hunk", w.name).WithHint("apply it whole")
	}
	ours, theirs, isText, err := a.sides(*w.item)
	if err != nil {
		return err
	}
	if !isText || (!w.StoredFile() && (w.Stored != nil || w.RealDir())) {
		return fault.New(fault.InvalidInput, "~/%s has no hunks: it is not a text file of up to 16 MiB", w.name).WithHint("apply it whole")
	}
	hunks := linediff.Compare(theirs, ours)
	text, err := linediff.Pick(theirs, hunks, numbers)
	if err != nil {
		return fault.New(fault.InvalidInput, "~/%s: %w", w.name, err).WithHint("see the numbers with: quarters home %s diff", a.Space.Name)
	}
	if len(slices.Compact(slices.Sorted(slices.Values(numbers)))) < len(hunks) {
		w.text, w.composed, w.partial = text, true, true
	}
	return nil
}

// prepare works out all that can fail for a reason other than the disk, before anything is written.
func (a applier) prepare(w *write) (err error) {
	if w.step, err = w.Step(); err != nil {
		return err
	}
	if w.Conflict {
		if err := a.merge(w); err != nil {
			return err
		}
	}
	// The mode is part of what keeps waiting; in a merge, the side that changed it wins.
	if w.partial || (w.Conflict && w.Base != nil && ledger.Permissions(w.Base.Mode) == ledger.Permissions(w.Stored.Mode())) {
		w.step.To.Mode = ledger.Permissions(w.Real.Mode())
	}
	if from := w.backupOf; from != nil {
		to := w.step.To
		w.unmasked, to.Mode, to.Group, to.Attrs = from.data, ledger.Permissions(from.node.Mode), from.node.Group, from.node.Attrs
		return nil
	}
	if w.composed {
		w.step.To.ModTime = time.Now().UnixNano()
	} else if !w.StoredFile() || w.MaskedAs() == "" {
		return nil
	} else if w.text, err = w.Ours(); err != nil {
		return err
	}
	w.unmasked, err = w.Unmask(w.text)
	if stray, ok := errors.AsType[*secret.StrayError](err); ok {
		return fault.New(fault.Conflict, "~/%s cannot be applied so: it %s", w.name, strayFlag(stray)).
			WithHint("mend it inside the space, or discard it; nothing was changed")
	}
	return err
}

func (a applier) merge(w *write) error {
	remedy := "copy what you want into your file by hand, and discard the layer's"
	refuse := func(why string, args ...any) error {
		return fault.New(fault.Conflict, "~/%s cannot be merged, so nothing was applied: %s", w.name, fmt.Sprintf(why, args...)).
			WithHint("%s; compare the sides with: quarters home %s diff", remedy, a.Space.Name)
	}
	ours, theirs, isText, err := a.sides(*w.item)
	base, kept := w.Original()
	switch {
	case err != nil:
		return err
	case !w.BothFiles() || !isText:
		return refuse("it is not a text file on both sides")
	case !kept && w.Base != nil:
		return refuse("you changed it before the layer could keep the text that both started from")
	}
	merged, overlaps := linediff.Merge(base, theirs, ours)
	if len(overlaps) > 0 {
		remedy = "edit one side until they no longer overlap, or discard the layer's"
		return refuse("both sides changed it at line %d", overlaps[0].Line)
	}
	w.text, w.composed = merged, true
	return nil
}

func (w *write) merged() bool { return w.composed && !w.partial }
