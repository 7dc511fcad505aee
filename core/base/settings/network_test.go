package settings_test

import (
	"testing"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/space/spacetest"
)

func TestAnEmptyListIsALimitAndAMissingOneIsNone(t *testing.T) {
	for text, want := range map[string]bool{"": false, "# network = []": false, "network = []": true, "NETWORK = [ ]": true} {
		stored, err := settings.Parse("settings.toml", []byte(text))
		if got := stored.With(settings.Settings{}).LimitsNetwork(); got != want || err != nil {
			t.Errorf("%q limits the network: %t, %v", text, got, err)
		}
		if !stored.With(settings.Settings{Network: []netrule.Rule{netrule.None}}).LimitsNetwork() {
			t.Errorf("with %q, --net none is no limit", text)
		}
	}
	for text, reason := range map[string]string{`network = ["none"]`: "no rule of a list", `network = ["a b"]`: "no network rule", `network = "a"`: "wrong kind"} {
		_, err := settings.Parse("settings.toml", []byte(text))
		spacetest.WantFault(t, err, fault.InvalidInput, reason)
	}
}

func TestNewRulesLeaveTheRestOfTheFileAsItIs(t *testing.T) {
	for before, want := range map[string]string{
		`network = []`:                                `network = ["new.test", "*.x.test:22"]`,
		"# mine [\nnetwork = [ # none yet\n]\n":       "# mine [\nnetwork = [\"new.test\", \"*.x.test:22\" # none yet\n]\n",
		`network = ["NEW.test",] # why ]`:             `network = ["NEW.test", "*.x.test:22",] # why ]`,
		"\ufeffhide = ['é']\r\n\"Network\"=['a']":     "\ufeffhide = ['é']\r\n\"Network\"=['a', \"new.test\", \"*.x.test:22\"]",
		"network = [\n  'a', # one, ]\n  # 'b',\n]\n": "network = [\n  'a', # one, ]\n  \"new.test\",\n  \"*.x.test:22\",\n  # 'b',\n]\n",
		"network = [\r\n\t'a' # one\r\n]":             "network = [\r\n\t'a', # one\r\n\t\"new.test\",\r\n\t\"*.x.test:22\"\r\n]",
		"network = [\n'a'\n,]":                        "network = [\n'a',\n\"new.test\",\n\"*.x.test:22\"\n,]",
		"network = ['a']\n[env]\nLIST = '[x]'\n":      "network = ['a', \"new.test\", \"*.x.test:22\"]\n[env]\nLIST = '[x]'\n",
		"# network = ['a']\n[env]\nLIST = '[\"x\"]'":  "",
	} {
		dir := t.TempDir()
		spacetest.Write(t, dir, spacetest.Files{"settings.toml": "-> kept.toml", "kept.toml": before})
		found, err := settings.ExtendNetwork(dir+"/settings.toml", []netrule.Rule{"new.test", "*.x.test:22", "new.test"})
		if found != (want != "") || err != nil {
			t.Errorf("%q has a list: %t, %v", before, found, err)
		}
		if !found {
			want = before
		}
		spacetest.WantTree(t, dir, spacetest.Files{"settings.toml": "-> kept.toml", "kept.toml": want})
		_, err = settings.Load(dir + "/settings.toml")
		spacetest.Must(t, err)
	}
}
