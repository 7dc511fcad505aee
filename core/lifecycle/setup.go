package lifecycle

import (
	"slices"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/identity"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/dotfiles"
)

// Plan is a Setup that has been checked, with the store's defaults.
type Plan struct {
	Setup
	store    space.Store
	defaults settings.File
}

// Plan checks a setup, and changes nothing.
func (s Setup) Plan(store space.Store, kind space.Kind) (Plan, error) {
	if kind != space.Clean && (s.Identity != identity.Request{} || len(s.Dotfiles) > 0) {
		return Plan{}, fault.New(fault.InvalidInput, "a layered space shows your own author and dotfiles, and has no keys").
			WithHint("leave out --layer, or --git-name, --git-email, --ssh-key and --dotfiles")
	}
	if kind == space.Clean && s.On != "" {
		return Plan{}, fault.New(fault.InvalidInput, "only a layered space stands on another").WithHint("add --layer, or leave out --on")
	}
	p := Plan{Setup: Setup{Suggested: s.Suggested, Identity: s.Identity, Bring: s.Bring}, store: store}
	for _, typed := range s.Dotfiles {
		entry, err := dotfiles.Spell(store.Host, typed)
		if err != nil {
			return Plan{}, err
		}
		if !slices.Contains(p.Dotfiles, entry) {
			p.Dotfiles = append(p.Dotfiles, entry)
		}
	}
	var err error
	if p.defaults, err = settings.ReadFile(store.DefaultsPath()); err != nil {
		return Plan{}, err
	}
	// A launch refuses the keys of the other kind.
	p.defaults.Drop(map[space.Kind][]string{space.Clean: {"backend", "network"}, space.Layered: {"home_view", "keep_groups", "dotfiles"}}[kind]...)
	return p, s.Identity.Check(store.Host.Env["PATH"])
}

// Apply sets up a space that is being built. The settings that it has from a template win over the defaults.
func (p Plan) Apply(staged space.Space) (dotfiles.Report, error) {
	file, err := settings.ReadFile(staged.SettingsPath())
	if err != nil {
		return dotfiles.Report{}, err
	}
	file.Underlay(p.defaults)
	file.Append("dotfiles", p.Dotfiles)
	if err := file.Suggest(p.Suggested); err != nil {
		return dotfiles.Report{}, err
	}
	rules, err := file.Save(staged.SettingsPath())
	if err == nil {
		err = p.Identity.SetUp(staged.Home(), p.store.Host.Env["PATH"], staged.Name)
	}
	if err == nil && p.Bring != nil {
		err = p.Bring(staged.Home())
	}
	if err == nil && p.Identity.Author != (identity.Author{}) {
		err = statefile.Save(AuthorPath(staged), authorVersion, &authorRecord{Author: p.Identity.Author})
	}
	if err != nil {
		return dotfiles.Report{}, err
	}
	return dotfiles.Sync(p.store, staged, rules)
}

const authorVersion = 1

type authorRecord struct {
	statefile.Header
	identity.Author
}

// AuthorPath keeps the author that a space was made with, where no program in it would change it.
func AuthorPath(sp space.Space) string { return sp.Root + "/author.json" }

// AuthorAsSetUp returns the author that a space was made with, if it was given one.
func AuthorAsSetUp(sp space.Space) (identity.Author, error) {
	var record authorRecord
	_, err := statefile.Load(AuthorPath(sp), authorVersion, &record)
	return record.Author, err
}
