package settings

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func TestSuggestionsYieldToTheFileAndKeepItsComments(t *testing.T) {
	path := t.TempDir() + "/settings.toml"
	if err := os.WriteFile(path, []byte("# mine\r\nHide = []\r\n[env]\r\nA = 'b'"), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := ReadFile(path)
	if err == nil {
		err = file.Suggest([]Suggestion{{"hide", []string{"~/x"}, "Unused."}, {"ignore", []string{"~/y"}, "Why."}})
	}
	if err != nil {
		t.Fatal(err)
	}
	saved, err := file.Save(path + ".new")
	text, _ := os.ReadFile(path + ".new")
	if err != nil || len(saved.Hide) != 0 || !slices.Equal(saved.Ignore, []string{"~/y"}) || len(saved.Env) != 1 {
		t.Errorf("the settings are %+v: %v", saved, err)
	}
	if !strings.HasPrefix(string(text), "# Why.\nignore = [\"~/y\"]\n\n# mine") {
		t.Errorf("the file reads:\n%s", text)
	}
}
