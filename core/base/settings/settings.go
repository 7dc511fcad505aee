// Package settings reads a space's settings.toml, which holds the same choices as the launch flags.
package settings

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/fault"
	"example.com/quarters/platform/disk"
)

// MaxBytes is the largest settings file that is read.
const MaxBytes = 1 << 20

// Backend is a way to present a layered home. The zero value picks the best that works.
type Backend string

// The backends.
const (
	Overlay Backend = "overlay"
	Links   Backend = "links"
)

// Settings are the choices for a launch.
type Settings struct {
	Inherit         []string          `toml:"inherit"`
	HomeView        bool              `toml:"home_view"`
	KeepGroups      bool              `toml:"keep_groups"`
	Confine         bool              `toml:"confine"`
	Share           []string          `toml:"share"`
	Backend         Backend           `toml:"backend"`
	Hide            []string          `toml:"hide"`
	Show            []string          `toml:"show"`
	Ignore          []string          `toml:"ignore"`
	Agents          []string          `toml:"agents"` // nil leaves it to the command; empty means none
	Dotfiles        []string          `toml:"dotfiles"`
	Lend            []Lend            `toml:"lend"`
	Network         []netrule.Rule    `toml:"network"` // nil leaves the host's; empty means none
	Env             map[string]string `toml:"env"`
	Checkpoint      Checkpoint        `toml:"checkpoint"`
	CheckpointSkip  []string          `toml:"checkpoint_skip"`
	CheckpointLimit Size              `toml:"checkpoint_limit"`
	// Unguarded has no key: giving up the guard is decided anew at each launch.
	Unguarded bool `toml:"-"`
}

// Load reads a settings file. A missing one gives the defaults.
func Load(path string) (Settings, error) {
	data, err := disk.Read(path, MaxBytes)
	switch {
	// Settings can ask for protection, so a link that leads nowhere must not mean the defaults.
	case disk.Missing(err) && disk.Exists(path), errors.Is(err, disk.ErrNotRegular):
		return Settings{}, fault.New(fault.InvalidInput, "%s is not a file, or is a link that leads nowhere", path).WithHint("mend or delete it")
	case disk.Missing(err):
		return Settings{}, nil
	case errors.Is(err, disk.ErrTooLarge):
		return Settings{}, fault.New(fault.ResourceLimit, "%s is larger than 1 MiB", path).WithHint("shorten or delete it")
	case err != nil:
		return Settings{}, err
	}
	return Parse(path, data)
}

// With adds the flags of one launch to the stored settings.
func (s Settings) With(flags Settings) Settings {
	s.Inherit = slices.Concat(s.Inherit, flags.Inherit)
	s.Share = slices.Concat(s.Share, flags.Share)
	s.Lend = slices.Concat(s.Lend, flags.Lend)
	s.Agents = append(slices.Clip(s.Agents), flags.Agents...)
	s.Network = append(slices.Clip(s.Network), flags.Network...)
	s.HomeView = s.HomeView || flags.HomeView
	s.KeepGroups = s.KeepGroups || flags.KeepGroups
	s.Confine = s.Confine || flags.Confine
	s.Backend = cmp.Or(flags.Backend, s.Backend)
	s.Unguarded = flags.Unguarded
	return s
}

// ParseBackend reads a backend's name, in any case.
func ParseBackend(name string) (Backend, error) {
	backend := Backend(strings.ToLower(name))
	if backend != "" && backend != Overlay && backend != Links {
		return "", fault.New(fault.InvalidInput, "there is no backend named %q", name).WithHint("choose overlay or links")
	}
	return backend, nil
}

// Share is a host path that a launch may use directly.
type Share struct {
	Path     string
	ReadOnly bool
}

// Shares are the paths that one launch uses directly.
type Shares []Share

// Include reports whether a path is one of them, or lies below one.
func (shares Shares) Include(path string) bool {
	return slices.ContainsFunc(shares, func(share Share) bool { return disk.Within(path, share.Path) })
}

// Writable leaves out the read-only ones.
func (shares Shares) Writable() Shares {
	return slices.DeleteFunc(slices.Clone(shares), func(share Share) bool { return share.ReadOnly })
}

// Paths lists where they are.
func (shares Shares) Paths() (paths []string) {
	for _, share := range shares {
		paths = append(paths, share.Path)
	}
	return paths
}

// ParseShare reads PATH or PATH:ro. The path may start with ~.
func ParseShare(text, home string) Share {
	path, readOnly := strings.CutSuffix(text, ":ro")
	return Share{Path: ExpandHome(path, home), ReadOnly: readOnly}
}

// ExpandHome replaces a leading ~ or $HOME.
func ExpandHome(path, home string) string {
	for _, spelling := range []string{"~", "$HOME", "${HOME}"} {
		if rest, ok := disk.Below(path, spelling); ok {
			return filepath.Join(home, rest)
		}
	}
	return filepath.Clean(path)
}
