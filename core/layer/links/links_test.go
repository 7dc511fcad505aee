package links_test

import (
	"strings"
	"testing"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/layer/layertest"
	"example.com/quarters/core/space/spacetest"
)

type files = spacetest.Files

func TestSmallThingsAreCopiedAndTheRestIsPointedTo(t *testing.T) {
	const token = "ghp_0123456789abcdefghijABCDEFGHIJ012345"
	f := layertest.New(t, settings.Links, files{
		".toolrc": "mine", "large": strings.Repeat("x", 1<<20+1), "Documents/letter": "", ".config/tool/a": "a",
		".ssh/id_ed25519": "key", ".bash_history": "ls", ".zshrc": "export GITHUB_TOKEN=" + token + "\n",
	})
	spacetest.WantFiles(t, f.Space.Home(), files{
		".toolrc": "mine", ".config/tool/a": "a", "large": "-> " + f.Home + "/./large", "Documents": "-> " + f.Home + "/./Documents",
		".ssh/id_ed25519": spacetest.Absent, ".bash_history": spacetest.Absent, ".quarters": spacetest.Absent,
	})
	if shown := spacetest.Read(t, f.Space.Home())[".zshrc"]; !strings.HasPrefix(shown, "export GITHUB_TOKEN=") || strings.Contains(shown, token) {
		t.Errorf("a run sees %q", shown)
	}
}

func TestWhatDoesNotWaitFollowsTheHome(t *testing.T) {
	f := layertest.New(t, settings.Links, files{"edited": "", "deleted": "", "waits": "", "waits-deleted": "", "Documents/letter": "letter"})
	f.Write(files{"waits": "run", "waits-deleted": spacetest.Absent, "Documents": spacetest.Absent})
	layertest.Change(t, f.Home, files{"edited": "new", "deleted": spacetest.Absent, "added": "new"})
	spacetest.Must(t, f.Refresh())
	spacetest.WantFiles(t, f.Space.Home(), files{
		"edited": "new", "deleted": spacetest.Absent, "added": "new", "waits": "run", "waits-deleted": spacetest.Absent, "Documents/letter": "letter",
	})
	f.WantWaiting("~waits -waits-deleted") // a pointer's removal is not that of what it leads to
}
