package inventory

import (
	"maps"
	"slices"
	"testing"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/home/finder"
	"example.com/quarters/core/space/spacetest"
)

func survey(t *testing.T, opts Options, files spacetest.Files) *Survey {
	t.Helper()
	opts.RealHome = spacetest.New(t, files).Home
	opts.Home, opts.Store = opts.RealHome, opts.RealHome+"/store"
	for name, value := range opts.Moves {
		opts.Moves[name] = opts.Home + "/" + value
	}
	s, err := Take(opts)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestWhatIsHidden(t *testing.T) {
	for name, tc := range map[string]struct {
		opts            Options
		files           spacetest.Files
		hidden, visible []string
	}{
		"the table's rows and the store": {
			files:  spacetest.Files{".aws/credentials": "", "notes": ""},
			hidden: []string{".aws/credentials", ".netrc", "store/spaces"}, visible: []string{"notes", ".awsome"},
		},
		"what a row links to": {
			files:  spacetest.Files{".aws": "-> dotfiles/aws", "dotfiles/aws/credentials": "", "dotfiles/vimrc": ""},
			hidden: []string{".aws", "dotfiles/aws/credentials"}, visible: []string{"dotfiles/vimrc"},
		},
		"a row below a link": {
			files:  spacetest.Files{".config": "-> dotfiles/config", "dotfiles/config/gh/hosts.yml": ""},
			hidden: []string{"dotfiles/config/gh/hosts.yml"}, visible: []string{"dotfiles/config"},
		},
		"what a link deep in a hidden directory leads to": {
			files:  spacetest.Files{".ssh/work/id": "-> ../../keys/id", ".ssh/home": "-> ..", ".ssh/c": "-> ../.cache", ".cache/x": "", "keys/id": "", "keys/README": ""},
			hidden: []string{"keys/id"}, visible: []string{"keys/README", ".cache/x"},
		},
		"a key that ssh's config names": {
			files:  spacetest.Files{".ssh/config": "IdentityFile ~/keys/work\n", "keys/work": ""},
			hidden: []string{"keys/work"}, visible: []string{"keys"},
		},
		"what a variable moved": {
			opts:   Options{Moves: hostenv.Env{"GNUPGHOME": "gpg"}},
			files:  spacetest.Files{"gpg/pubring.kbx": ""},
			hidden: []string{"gpg/pubring.kbx", ".gnupg"},
		},
		"by the settings": {
			opts:   Options{Settings: settings.Settings{Hide: []string{"~/tax/*.pdf"}, Show: []string{"~/.kube/config", "~/store"}}},
			files:  spacetest.Files{"tax/2025.pdf": "", "tax/list": "", ".kube/config": "", ".kube/other": "", "store/x": ""},
			hidden: []string{"tax/2025.pdf", ".kube/other", "store/x"}, visible: []string{"tax/list", ".kube/config"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := survey(t, tc.opts, tc.files)
			for _, rel := range slices.Concat(tc.hidden, tc.visible) {
				if got := s.Of(rel).Has(assets.Hidden); got != slices.Contains(tc.hidden, rel) {
					t.Errorf("%s: hidden is %v", rel, got)
				}
			}
		})
	}
}

func TestWhatAStartupFileLoadsIsMasked(t *testing.T) {
	s := survey(t, Options{}, spacetest.Files{
		".zshrc": "-> dotfiles/zshrc", "dotfiles/zshrc": "source ~/shell/*.sh\n", "shell/a.sh": ". ~/deeper\n", "deeper": "", "shell/README": "",
	})
	for rel, want := range map[string]bool{"dotfiles/zshrc": true, "shell/a.sh": true, "deeper": true, "shell/README": false} {
		if _, masked := s.Dotfiles[rel]; masked != want {
			t.Errorf("%s: masked is %v", rel, masked)
		}
	}
	if name := s.Name("dotfiles/zshrc"); name != ".zshrc" {
		t.Errorf("the link's target goes by %s", name)
	}
}

func TestWhatASearchFindsIsMaskedOrHidden(t *testing.T) {
	const login = "password: tea-kettle\n"
	s := survey(t, Options{
		Settings:    settings.Settings{Show: []string{"~/.shown"}},
		Concealment: Concealment{HiddenAgents: []string{"amp"}},
	}, spacetest.Files{
		".tool/config": login, ".tool/a.xml": "<password>tea-kettle</password>", ".cache/tool/token.yml": login,
		".shown": "-> dotfiles/shown.yml", "dotfiles/shown.yml": login, ".config/crush/a.yml": login, ".config/amp/a.yml": login, ".claude/a.yml": login,
		".profile": "DB_PASSWORD=$(cat ~/word)\nTHEME=$(cat ~/theme)\n", "word": "tea-kettle\n", "theme": "solarized\n",
	})
	opts := s.Options
	var err error
	opts.Found, err = finder.Search(t.Context(), finder.Options{Home: s.RealHome}, nil)
	spacetest.Must(t, err)
	s, err = Take(opts)
	spacetest.Must(t, err)
	got := map[string]string{}
	for _, find := range s.Finds {
		got[find.Rel] = s.MaskName(find.Rel)
		if s.Of(find.Rel).Has(assets.Hidden) {
			got[find.Rel] = "hidden"
		}
	}
	want := map[string]string{
		".tool/config": ".tool/config.yaml", ".config/amp/a.yml": ".config/amp/a.yml",
		".tool/a.xml": "hidden", ".cache/tool/token.yml": "hidden", "word": "hidden",
	}
	if !maps.Equal(got, want) {
		t.Errorf("found %v", got)
	}
}
