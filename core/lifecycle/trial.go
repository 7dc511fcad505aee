package lifecycle

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/layer/project"
	"example.com/quarters/core/layer/review"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/core/space"
)

// CreateTrial makes a layered space for one command. It stands on what GroundFor gives.
func CreateTrial(store space.Store, on string) (space.Space, error) {
	shell, err := FindShell(store.Host, "")
	if err != nil {
		return space.Space{}, err
	}
	// What the defaults share would let a trial write for real, so it takes only what they hide.
	defaults, err := settings.ReadFile(store.DefaultsPath())
	if err != nil {
		return space.Space{}, err
	}
	defaults.Drop(slices.DeleteFunc(slices.Clone(settings.Keys), func(key string) bool { return key == "hide" })...)
	manifest := space.NewManifest("try-"+strings.ToLower(rand.Text()[:6]), space.Layered, shell)
	if manifest.On, err = GroundFor(store, on); err != nil {
		return space.Space{}, err
	}
	return store.Create(manifest, func(staged, _ space.Space) error {
		_, err := defaults.Save(staged.SettingsPath())
		return cmp.Or(err, scan.MarkTrial(staged))
	})
}

// EndTrial removes a trial's space if that loses nothing. Otherwise it returns what is in it.
func EndTrial(store space.Store, sp space.Space) (kept *review.Review, err error) {
	if _, err := store.Open(sp.Name); fault.Is(err, fault.NotFound) {
		return nil, nil // the user has removed or renamed it
	}
	r, err := review.Open(store, sp)
	if err != nil {
		return &review.Review{Space: sp}, err
	}
	// What it did to a share can be taken back only while its checkpoint is there.
	shared, err := project.Peek(context.Background(), store, sp, project.Choice{})
	if err != nil || len(r.Changes)+review.Applies(sp) > 0 || slices.ContainsFunc(shared.Rows, shared.Restorable) {
		return r, err
	}
	if err := Remove(store, sp.Name); err != nil {
		return r, err
	}
	return nil, nil
}
