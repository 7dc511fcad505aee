package watch

import "errors"

// Dirs reports what happens in some directories. Only Linux has it.
type Dirs struct{}

// NewDirs fails.
func NewDirs() (*Dirs, error) { return nil, errors.ErrUnsupported }

// Add fails.
func (*Dirs) Add(string) error { return errors.ErrUnsupported }

// Next fails.
func (*Dirs) Next() (News, error) { return News{}, errors.ErrUnsupported }

// Close does nothing.
func (*Dirs) Close() error { return nil }
