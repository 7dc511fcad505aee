package ledger_test

import (
	"os"
	"testing"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/layertest"
	"example.com/quarters/core/space/spacetest"
)

type files = spacetest.Files

func TestNothingIsRemovedOrFoundThroughALink(t *testing.T) {
	f := layertest.New(t, settings.Links, files{"Documents/letter": "letter", "alias": "-> Documents"})
	f.With(func(l *layer.Layer) {
		spacetest.Must(t, l.Ledger.Removal().RemoveAll([]string{"Documents/letter"}))
		if found, err := l.Ledger.RealAt("alias/letter"); found != nil || err != nil {
			t.Errorf("below a link there is %v, %v", found, err)
		}
	})
	spacetest.WantFiles(t, f.Home, files{"Documents/letter": "letter"})
}

func TestTheLayersOwnPathIsRewrittenInTextAlone(t *testing.T) {
	f := layertest.New(t, settings.Links, nil)
	view := f.Space.Home()
	f.With(func(l *layer.Layer) {
		for text, want := range map[string]string{
			view + "/bin:" + view: f.Home + "/bin:" + f.Home, view + "-kept": view + "-kept", "\x00" + view: "\x00" + view,
		} {
			if got := string(l.Ledger.Views().Homeward([]byte(text))); got != want {
				t.Errorf("%q comes home as %q, want %q", text, got, want)
			}
		}
	})
}

func TestADamagedOriginalIsNoBase(t *testing.T) {
	layertest.New(t, settings.Links, nil).With(func(l *layer.Layer) {
		sum, err := l.Ledger.Originals().Keep([]byte("text"))
		spacetest.Must(t, err)
		_, keptBefore := l.Ledger.Originals().Read(sum)
		spacetest.Write(t, l.Ledger.Dir(), files{"originals/" + sum: "next"})
		if _, kept := l.Ledger.Originals().Read(sum); kept || !keptBefore {
			t.Errorf("it is kept: %t before the damage, %t after", keptBefore, kept)
		}
	})
}

func TestALayerThatHasLostItsStateIsNotBegunAgain(t *testing.T) {
	f := layertest.New(t, settings.Links, files{".toolrc": "mine"})
	spacetest.Must(t, os.Remove(f.Space.Root+"/layer/state.json"))
	spacetest.WantFault(t, f.Refresh(), fault.CorruptState, "it is missing, though the layer holds files")
}
