package settings

import (
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"example.com/quarters/assets"
	"example.com/quarters/core/fault"
)

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "confine = true\nshare = [\"~/café:ro\"]\nbackend = \"links\"\n"
	want := Settings{Confine: true, Share: []string{"~/café:ro"}, Backend: Links}
	for _, text := range []string{
		clean, "\ufeff" + clean, strings.ReplaceAll(clean, "\n", " \r\n"), strings.TrimSpace(clean),
		strings.NewReplacer("confine", "Confine", "links", "LINKS").Replace(clean),
	} {
		if got, err := Parse("file", []byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %+v, %v", text, got, err)
		}
	}
}

func TestBadSettingsNameTheirCause(t *testing.T) {
	for text, want := range map[string]string{
		"\nhome-view = true":              `file:2: unknown key "home-view" did you mean "home_view"`,
		"unguarded = true":                "unknown key",
		"[launch]\nconfine = true":        `file:1: unknown key "launch"`,
		"\nconfine = \"yes\"":             "file:2: the value is of the wrong kind",
		"inherit = \"TOKEN\"":             "file:1: the value is of the wrong kind",
		"confine = true\nconfine = false": "already defined",
		"backend = \"fuse\"":              "overlay or links",
		"share = [\"code\"]":              "working directory",
		"hide = [\"~\"]":                  "inside the home",
		"hide = [\"../up\"]":              "inside the home",
		"show = [\"[\"]":                  "glob",
		"confine\u00a0= true":             "U+00A0",
		"backend = “links”":               "U+201C",
		"# note\rconfine = true\r":        "CR alone",
		"lend = [\" \"]":                  "cannot lend",
		"lend = [\"git:write\"]":          "git:read",
		"lend = [\"git push\"]":           "lend git or git:read",
		"lend = [\"./deploy\"]":           "name of a command",
		"[env]\nbackend = \"links\"":      "move it above",
		"[env]\n\"A=B\" = \"c\"":          "not the name of a variable",
		"[env]\nA = \"\\u0000\"":          "NUL",
		"[env]\nA = 1":                    "file:2: the value is of the wrong kind",
		"confine = ":                      "file:1",
		"# caf\xe9":                       "not UTF-8",
		"\xff\xfec\x00":                   "not UTF-8",
	} {
		_, err := Parse("file", []byte(text))
		if !fault.Is(err, fault.InvalidInput) || !strings.Contains(err.Error()+" "+fault.Of(err).Hint, want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
}

func TestTheTemplateShowsEveryKeyAndSetsNone(t *testing.T) {
	if got, err := Parse("file", []byte(assets.SettingsTemplate)); err != nil || !reflect.ValueOf(got).IsZero() {
		t.Errorf("the template gave %+v, %v", got, err)
	}
	examples := regexp.MustCompile(`(?m)^# (\w+ = )`)
	_, err := Parse("file", examples.ReplaceAll([]byte(assets.SettingsTemplate), []byte("$1")))
	if shown := examples.FindAllString(assets.SettingsTemplate, -1); err != nil || len(shown) != len(Keys) {
		t.Errorf("its examples are %q: %v", shown, err)
	}
}

func TestAnOldDraftNeverReplacesNewerSettings(t *testing.T) {
	path := t.TempDir() + "/settings.toml"
	old, err := NewDraft(path)
	if err != nil || os.Chtimes(old.Path, time.Time{}, time.Unix(1, 0)) != nil || os.WriteFile(path, []byte("confine = true"), 0o600) != nil {
		t.Fatal("cannot set up: ", err)
	}
	draft, err := NewDraft(path)
	if err != nil || draft.Save() != nil {
		t.Fatal("cannot save: ", err)
	}
	if got, err := Load(path); !got.Confine {
		t.Errorf("the settings are %+v, %v", got, err)
	}
}
