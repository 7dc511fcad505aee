package review_test

import (
	"os"
	"slices"
	"testing"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/layer/layertest"
	"example.com/quarters/core/layer/review"
	"example.com/quarters/core/space/spacetest"
)

func TestALaterSearchFindsWhatAFreshOneWould(t *testing.T) {
	f := layertest.New(t, settings.Links, spacetest.Files{".zshrc": "export API_TOKEN=0123456789abcdef\n"})
	masked, err := os.ReadFile(f.Space.Home() + "/.zshrc")
	spacetest.Must(t, err)
	stray := string(masked)
	var earlier *review.Review
	for _, round := range []struct {
		written spacetest.Files
		flagged []string
	}{
		{spacetest.Files{"b": "plain", "c": stray, "d": "plain"}, []string{"~/c"}},
		{spacetest.Files{"a": stray}, []string{"~/a", "~/c"}},
		{spacetest.Files{"c": "plain", "d": stray}, []string{"~/a", "~/d"}},
	} {
		f.Write(round.written)
		r, err := review.Peek(f.Store, f.Space)
		spacetest.Must(t, err)
		r.Search(earlier)
		var flagged []string
		for _, c := range r.Changes {
			if c.Flag != "" {
				flagged = append(flagged, c.Path)
			}
		}
		earlier = r
		if !slices.Equal(flagged, round.flagged) {
			t.Errorf("%q are flagged, want %q", flagged, round.flagged)
		}
	}
}
