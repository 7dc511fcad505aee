package archive

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/relocate"
)

// HeldSettingsName is the file, beside settings.toml, that keeps an archive's settings if any were held back.
const HeldSettingsName = "settings.imported.toml"

// Setting is one key of an archive's settings.
type Setting struct {
	Key, Value string
	Applied    bool
}

// Only keys that grant nothing apply unasked, so a key that is added later is held back too.
func harmless(key string) bool {
	return slices.Contains([]string{"confine", "home_view", "backend", "hide", "ignore", "network"}, key)
}

// settings stores the current member as the space's settings, and moves on to the next.
func (u *unpacker) settings(staged space.Space, move relocate.Move) error {
	text, err := u.small()
	if err != nil {
		return err
	}
	text, _ = move.Text(text)
	applied, err := u.screen(text)
	if err == nil && applied != nil {
		err = os.WriteFile(staged.SettingsPath(), applied, 0o600)
	}
	if err == nil && string(applied) != string(text) {
		err = os.WriteFile(staged.Root+"/"+HeldSettingsName, text, 0o600)
	}
	if err != nil {
		return err
	}
	return u.next()
}

// screen lists the settings in text, and returns those that are to apply.
func (u *unpacker) screen(text []byte) ([]byte, error) {
	values := map[string]any{}
	_, err := settings.Parse(settingsName, text)
	if err == nil {
		err = toml.Unmarshal([]byte(strings.TrimPrefix(string(text), "\ufeff")), &values)
	}
	if err != nil {
		u.Settings = []Setting{{Key: settingsName, Value: "not valid: " + err.Error()}}
		return nil, nil
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		setting := Setting{key, fmt.Sprint(values[key]), u.trust || harmless(key)}
		u.Settings = append(u.Settings, setting)
		if !setting.Applied {
			delete(values, key)
		}
	}
	if len(values) == len(u.Settings) {
		return text, nil
	}
	return toml.Marshal(values)
}
