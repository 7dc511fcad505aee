package inventory

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/quarters/assets"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/finder"
	"example.com/quarters/core/home/rcfile"
	"example.com/quarters/core/text/linediff"
	"example.com/quarters/platform/disk"
)

// A larger start-up file stops the survey: the files that it loads would keep their secrets.
const largestFollowed = 64 << 20

// read takes in a file that may hold secrets, and the files that it loads.
func (s surveyor) read(name, rel string, traits assets.Trait) {
	loads := traits.Has(assets.Startup)
	if _, known := s.Dotfiles[rel]; !loads && (known || s.ForCopy) {
		return
	}
	limit := int64(linediff.MaxBytes)
	if loads {
		limit = largestFollowed
	}
	// The stat comes first, so that a write in between reads as a change later.
	info, err := os.Stat(s.Real(rel))
	data, readErr := disk.Read(s.Real(rel), limit)
	err = cmp.Or(err, readErr)
	switch {
	case errors.Is(err, disk.ErrTooLarge) && loads:
		s.fail(fault.New(fault.ResourceLimit, "the start-up file %s is larger than 64 MiB, too large to find what it loads", s.Real(rel)).
			WithHint("move it away, or name it in the setting hide"))
	case err != nil && !errors.Is(err, disk.ErrTooLarge) && !errors.Is(err, fs.ErrPermission):
		s.fail(err)
	case s.ForCopy: // which reads the file for itself
	case err != nil || len(data) > linediff.MaxBytes:
		s.Mark(rel, assets.Hidden) // what cannot be masked is not shown
	default:
		s.Dotfiles[rel] = Dotfile{Info: info, Data: data}
	}
	if loads && err == nil {
		s.visitLoaded(name, data)
	}
}

// visitLoaded treats the files that a start-up file loads as start-up files.
func (s surveyor) visitLoaded(name string, data []byte) {
	uses, err := rcfile.Read(name, data)
	s.fail(err)
	s.values = append(s.values, uses.Values...)
	for _, glob := range uses.Loaded {
		for _, each := range s.expand(s.pattern(glob)) {
			// The system's own scripts, such as /etc/bashrc, hold none of the user's secrets.
			info, err := os.Stat(s.Real(each))
			mayAppear := err != nil && !filepath.IsAbs(each)
			isUsersFile := err == nil && !info.IsDir() && s.personal(each, info)
			if mayAppear || isUsersFile {
				s.visit(each, assets.Startup|assets.Masked)
			}
		}
	}
}

// personal reports whether a loaded file is the user's, rather than a package's.
func (s surveyor) personal(name string, info fs.FileInfo) bool {
	return !filepath.IsAbs(name) || finder.IsPersonal(name, info)
}
