package finder

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/secret/detect"
	"example.com/quarters/core/space/spacetest"
	"example.com/quarters/platform/disk"
)

const (
	weak   = "password: tea-kettle\n"
	strong = "api_key: q7Zk2Lw9Xp4Rt8Vb3Nc6Hd1Jf5\n"
	dotenv = "API_KEY=abcd1234\n"
)

func newHome(t *testing.T, files spacetest.Files) Options {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	spacetest.Must(t, err)
	spacetest.Must(t, os.Mkdir(dir+"/home", 0o700)) // the first file may be one beside it
	spacetest.Write(t, dir+"/home", files)
	return Options{Home: dir + "/home", Store: dir + "/home/store", Index: dir + "/index/file"}
}

func search(t *testing.T, opts Options) (names []string, result Result) {
	t.Helper()
	result, err := Search(t.Context(), opts, nil)
	spacetest.Must(t, err)
	for _, hit := range result.Hits {
		names = append(names, string(hit.Name))
	}
	return names, result
}

func TestWhereTheSearchLooks(t *testing.T) {
	found := spacetest.Files{
		".toolrc": weak, ".tool/a/b/c/d.yml": weak, ".local/share/tool/state": weak, "Downloads/a.yaml": weak, ".cache/tool/token.yml": weak,
		"code/app/config/prod.yml": strong, "code/app/config/secrets.yml": weak, "code/app/tests/a/.env.local": dotenv,
		"code/app/.git/config": "[remote \"a\"]\n\turl = https://me:tea-kettle@host/a\n", "code/venv/.env": dotenv,
		".config/nvim/lua/ai.lua": "vim.g.api_key = \"q7Zk2Lw9Xp4Rt8Vb3Nc6Hd1Jf5\"\n", ".sdk/login.yml": weak,
		"code/old/.hg/hgrc": "[paths]\ndefault = https://me:tea-kettle@host/a\n", ".gnus.el": "(setq smtp-password \"tea-kettle\")\n",
		"Library/Application Support/tool/a.yml": weak,
	}
	left := spacetest.Files{
		"code/app/compose.yml": weak, "code/app/testdata/a.yml": strong, "code/app/.env.example": dotenv, "code/app/main.go": strong,
		"code/app/node_modules/a/.env": dotenv, "code/app/target/CACHEDIR.TAG": "", "code/app/target/a/.env": dotenv, "code/app/.git/objects/ab/config": weak,
		"code/venv/pyvenv.cfg": "", "code/venv/lib/a.yml": strong, "go/pkg/mod/a/a.yml": strong, "mods/a@v1.0.0/a.yml": strong,
		".sdk/bin/a": "", ".sdk/lib/a.yml": strong, ".sdk/share/a.yml": strong, ".cache/tool/a.yml": strong, ".config/nvim/.git/HEAD": "",
		".tool/plugin/LICENSE": "", ".tool/plugin/a.yml": weak, ".aws/config": weak, ".bash_history": weak, "store/a.yml": weak,
		"Library/Group Containers/a/a.yml": weak, "Library/Mobile Documents/a/a.yml": weak,
	}
	maps.Copy(left, found)
	if got, _ := search(t, newHome(t, left)); !slices.Equal(got, slices.Sorted(maps.Keys(found))) {
		t.Errorf("found %q", got)
	}
}

func TestOnlyMacOSKeepsTheSearchOutOfDesktopAndDocuments(t *testing.T) {
	for _, path := range []string{"Desktop", "Documents"} {
		if !wouldPrompt("darwin", path) || wouldPrompt("linux", path) || wouldPrompt("darwin", "code/"+path) {
			t.Errorf("%s is skipped in the wrong places", path)
		}
	}
}

func TestLinksAmongTheSettingsAreFollowed(t *testing.T) {
	opts := newHome(t, spacetest.Files{
		"dotfiles/.git/HEAD": "", "dotfiles/tool/a.yml": weak, ".config/tool": "-> ../dotfiles/tool", ".ssh/a/id": "-> ../../key",
		"../outside/a.yml": weak, "../outside/loop": "-> .", ".config/a/b": "-> ../../../outside", ".wine2/z": "-> /", "data": "-> ../outside",
	})
	names, result := search(t, opts)
	if !slices.Equal(names, []string{".config/a/b/a.yml", ".config/tool/a.yml"}) || result.Hits[1].Path != "dotfiles/tool/a.yml" {
		t.Errorf("found %+v", result.Hits)
	}
	if !slices.Equal(statefile.Paths(result.Links), []string{".config/a/b", ".ssh/a/id"}) || !slices.Contains(result.Listed, ".ssh") {
		t.Errorf("links %q, in %q", result.Links, result.Listed)
	}
	opts.Enclosed, opts.Index = true, ""
	names, _ = search(t, opts)
	if !slices.Equal(names, []string{".config/tool/a.yml"}) {
		t.Errorf("within the home alone, found %q", names)
	}
}

func TestALargeFileHidesNoSecret(t *testing.T) {
	padding := strings.Repeat("# padding, and nothing else\n", largestMasked/28+1)
	opts := newHome(t, spacetest.Files{".t/large.yml": padding + weak, ".t/harmless.yml": padding, ".t/huge.yml": padding[:8<<10], "huge.csv": padding[:8<<10]})
	for _, name := range []string{".t/huge.yml", "huge.csv"} {
		spacetest.Must(t, os.Truncate(opts.Home+"/"+name, largestSearched+1))
	}
	_, result := search(t, opts)
	want := []Hit{{".t/huge.yml", ".t/huge.yml", "", detect.Unsearched}, {".t/large.yml", ".t/large.yml", "", detect.NamedValue}}
	if !slices.Equal(result.Hits, want) {
		t.Errorf("found %+v", result.Hits)
	}
}

// Whatever is done to the home or the index, a search with the index finds what one without does.
func TestTheIndexChangesNoResult(t *testing.T) {
	opts := newHome(t, spacetest.Files{".t/a.yml": weak})
	random := rand.New(rand.NewPCG(14, 0))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	for step := range 120 {
		dir := opts.Home + "/" + pick(".t", ".t/a", "code", "code/a")
		path := dir + "/" + pick("a.yml", "b.yml", ".env", "LICENSE", "CACHEDIR.TAG", "a")
		// A step that does not fit the home as it is changes nothing.
		_ = os.MkdirAll(dir, 0o700)
		switch random.IntN(8) {
		case 0:
			_ = os.RemoveAll(path)
		case 1:
			_ = os.Rename(path, dir+"/"+pick("a.yml", "b.yml", "b"))
		case 2:
			_ = os.Symlink(opts.Home+"/"+pick("code", "code/a.yml"), path)
		case 3:
			index, err := os.ReadFile(opts.Index)
			if err == nil {
				index[random.IntN(len(index))]++
				spacetest.Must(t, os.WriteFile(opts.Index, index[:len(index)-random.IntN(2)], 0o600))
			}
		default:
			_ = os.WriteFile(path, []byte(pick(weak, "passward: tea-kettle\n", strong, dotenv)), 0o600)
		}
		if step%10 == 0 {
			time.Sleep(2 * disk.ClockTick) // so that the index trusts the stamps
		}
		_, indexed := search(t, opts)
		if _, fresh := search(t, Options{Home: opts.Home, Store: opts.Store}); !indexed.Equal(fresh) {
			t.Fatalf("step %d: with the index %+v, without %+v", step, indexed, fresh)
		}
	}
	index, err := os.ReadFile(opts.Index)
	if err != nil || bytes.Contains(index, []byte("kettle")) {
		t.Errorf("the index is missing, or holds a secret: %v", err)
	}
}

func TestASecretAddedInPlaceToAKnownFileIsFound(t *testing.T) {
	opts := newHome(t, spacetest.Files{".t/a.yml": "colour: red\n", ".t/b.yml": "colour: red\n", ".t/c.yml": weak})
	time.Sleep(2 * disk.ClockTick) // so that the index trusts the stamps
	_, before := search(t, opts)
	spacetest.Must(t, os.WriteFile(opts.Home+"/.t/b.yml", []byte(weak), 0o600))
	if _, after := search(t, opts); len(before.Hits) != 1 || len(after.Hits) != 2 {
		t.Errorf("found %+v, and then %+v", before, after)
	}
}
