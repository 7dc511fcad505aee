package layer

import (
	"cmp"
	"errors"
	"io/fs"
	"syscall"
	"time"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/layer/live"
	"example.com/quarters/platform/disk"
)

func (l *Layer) newEditor() (*live.Editor, error) {
	// A run may be on its way in or out.
	const patience = 2 * time.Second
	if _, err := l.Ledger.Home(); err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		activity, err := l.Activity()
		if err != nil {
			return nil, err
		}
		editor := &live.Editor{Ledger: l.Ledger, Own: l.Idle().own}
		if !activity.Running {
			editor.Top, err = disk.OpenDir(l.Space.Home())
			return editor, err
		}
		editor.Own, editor.Uses = l.backend().Own, l.Uses
		if editor.Top, err = l.backend().Reach(activity.Mounted); !errors.Is(err, syscall.EBUSY) {
			return editor, err
		}
		if time.Now().After(deadline) {
			return nil, fault.New(fault.SpaceActive, "the overlay of %q is mounted where this command cannot reach it", l.Space.Name).
				WithHint("end what runs in it with: quarters stop %s", l.Space.Name)
		}
	}
}

func (x IdleEditor) own(dir string) error {
	inLayer, err := x.makeDirs(dir)
	if err == nil && !inLayer {
		return fs.ErrNotExist
	}
	return err
}

// Editing runs a round of edits, whether or not programs run in the layer. It returns
// the paths that a program's write kept it from changing.
func (l *Layer) Editing(edit func(*live.Editor) error) (left map[string]bool, err error) {
	editor, err := l.newEditor()
	if err != nil {
		return nil, err
	}
	err = edit(editor)
	left, closeErr := editor.Close()
	return left, cmp.Or(err, closeErr)
}
