// Package template keeps copies of spaces from which new ones start.
package template

import (
	"errors"
	"time"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/copies/saved"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/relocate"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/lock"
)

const formatVersion = 1

// Template describes a stored template.
type Template struct {
	Name   string `json:"-"`
	Damage error  `json:"-"` // nil if healthy; a damaged one has only its name

	statefile.Header
	Source        string          `json:"source"`
	Origin        relocate.Origin `json:"origin"`
	DefaultShell  string          `json:"default_shell"`
	CreatedUnixMS int64           `json:"created_unix_ms"`
	Credentials   bool            `json:"credentials"`
	Entries       int             `json:"entries"`
	Bytes         int64           `json:"bytes"`
	// SourceCreatedUnixMS tells the source after a rename.
	SourceCreatedUnixMS int64 `json:"source_created_unix_ms,omitempty"`
}

// Created is when the template was saved.
func (t Template) Created() time.Time { return time.UnixMilli(t.CreatedUnixMS) }

// MadeFrom reports whether the template was saved from a space.
func (t Template) MadeFrom(sp space.Space) bool {
	if t.SourceCreatedUnixMS != 0 {
		return t.SourceCreatedUnixMS == sp.CreatedUnixMS
	}
	return t.Source == sp.Name
}

// List describes the templates, by name. A damaged one hides no other.
func List(store space.Store) ([]Template, error) {
	return saved.List(templatesOf(store), func(name string) Template { return read(store, name) })
}

// Remove deletes a template, damaged or not. One of a newer format is left alone.
func Remove(store space.Store, name string) error {
	found, held, err := hold(store, name, lock.Exclusive)
	if err != nil {
		return err
	}
	defer held.Release()
	return templatesOf(store).Remove(store, name, found.Damage, func() {})
}

func templatesOf(store space.Store) saved.Copies {
	const remedy = "remove it with: quarters template rm"
	return saved.Copies{
		Dir: store.TemplatesDir(), Kind: "template", Version: formatVersion, Remedy: remedy,
		Taken: func(other string) error {
			return fault.New(fault.AlreadyExists, "a template named %q already exists", other).
				WithHint("choose another name, or %s %s", remedy, other)
		},
	}
}

func read(store space.Store, name string) Template {
	t := Template{Name: name}
	if err := templatesOf(store).Load(name, &t, &t.Origin); err != nil {
		return Template{Name: name, Damage: err}
	}
	return t
}

func hold(store space.Store, name string, mode lock.Mode) (Template, *lock.Lock, error) {
	if err := space.CheckName(name); err != nil {
		return Template{}, nil, err
	}
	held, err := lock.Try(templatesOf(store).Path(name), mode)
	switch {
	case disk.Missing(err):
		err = fault.New(fault.NotFound, "there is no template named %q", name).WithHint("see them with: quarters template list")
	case errors.Is(err, lock.ErrBusy):
		err = fault.New(fault.SpaceActive, "template %q is in use by another command", name).WithHint("try again when it has finished")
	case err == nil:
		return read(store, name), held, nil
	}
	return Template{}, nil, err
}
