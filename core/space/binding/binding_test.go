package binding

import (
	"errors"
	"os"
	"strings"
	"testing"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/spacetest"
)

func TestTheHostsConfigComesBackByteForByte(t *testing.T) {
	for _, text := range []string{spacetest.Absent, "", "[user]\n\tname = Zoë", "\ufeff[user]\r\n\tname = A\r\n", "[include]\n\tpath = own\n# last", "[a]\r\nb = c"} {
		a := spacetest.New(t, nil)
		if text != spacetest.Absent {
			spacetest.Write(t, a.Home, spacetest.Files{".gitconfig": text})
		}
		a.Create(t, "work", space.Clean, nil)
		_, after, err := Bind(a.Store, "work", a.Outside, true)
		spacetest.Must(t, err)
		if !after.HostRefuses() || !after.HostFollows() {
			t.Errorf("%q got no line", text)
		}
		_, _, err = Unbind(a.Store, a.Outside)
		spacetest.Must(t, err)
		spacetest.WantFiles(t, a.Home, spacetest.Files{".gitconfig": text})
	}
}

func TestABindThatCannotEditTheHostsConfigBindsNothing(t *testing.T) {
	a := spacetest.New(t, spacetest.Files{".gitconfig": "[user]\n", ".gitconfig.lock": ""})
	a.Create(t, "work", space.Clean, nil)
	_, _, err := Bind(a.Store, "work", a.Outside, true)
	spacetest.WantFault(t, err, fault.Conflict, "another program is changing")
	spacetest.WantFiles(t, a.Home, spacetest.Files{".gitconfig": "[user]\n", ".gitconfig.lock": "", ".quarters/bindings": spacetest.Absent})
}

func TestAnInterruptedRenameLosesNoBinding(t *testing.T) {
	for moved, want := range map[bool]string{false: "old", true: "new"} {
		a := spacetest.New(t, nil)
		sp := a.Create(t, "old", space.Clean, nil)
		_, _, err := Bind(a.Store, "old", a.Outside, false)
		spacetest.Must(t, err)
		var midway []byte
		spacetest.Must(t, Renaming(a.Store, "old", "new", func() (err error) {
			midway, err = os.ReadFile(tablePath(a.Store))
			if moved {
				_, err = a.Store.Rename(sp, "new")
			}
			return err
		}))
		spacetest.Must(t, errors.Join(os.WriteFile(tablePath(a.Store), midway, 0o600), Tidy(a.Store)))
		table, err := Load(a.Store)
		if b, _ := table.At(a.Outside + "/below"); err != nil || b.Space != want {
			t.Errorf("the directory is bound to %q, want %q: %v", b.Space, want, err)
		}
	}
}

func TestAnEarlierRefusalGoesOnAndItsLineIsStillRemoved(t *testing.T) {
	a := spacetest.New(t, nil)
	a.Create(t, "work", space.Clean, nil)
	const own = "[user]\n\tname = A\n"
	spacetest.Write(t, a.Home, spacetest.Files{
		".gitconfig": `[include] path = "` + Dir(a.Store) + `/guard.gitconfig"` + "\n" + own,
		".quarters/bindings/bindings.json": `{"version":1,"bindings":[{"dir":"` + a.Outside + `","space":"work","kind":"clean"}],` +
			`"host_guard":{"config":"` + a.Home + `/.gitconfig"}}`,
	})
	spacetest.Must(t, os.Chmod(Dir(a.Store), 0o700))
	_, err := Refresh(a.Store)
	spacetest.Must(t, err)
	spacetest.WantFiles(t, a.Home, spacetest.Files{".gitconfig": own + `[include] path = "~/.quarters/bindings/guard.gitconfig"` + "\n"})
	if config, _ := os.ReadFile(Dir(a.Store) + "/" + configName); !strings.Contains(string(config), "refuse-work") {
		t.Errorf("the host's git no longer refuses:\n%s", config)
	}
	_, _, err = Unbind(a.Store, a.Outside)
	spacetest.Must(t, err)
	spacetest.WantFiles(t, a.Home, spacetest.Files{".gitconfig": own})
}
