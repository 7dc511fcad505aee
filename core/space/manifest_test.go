package space

import (
	"encoding/json"
	"testing"
)

func FuzzManifest(f *testing.F) {
	const whole = `{"schema_version":1,"name":"work","created_unix_ms":1,"default_shell":"/bin/sh"`
	for _, seed := range []string{whole + "}", "\ufeff" + whole + `,"kind":"layered"}`, whole + `,"kind":"vm"}`, whole, `{"schema_version":2,"name":[]}`, "null", ""} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := parseManifest(data)
		if err != nil {
			return
		}
		written, _ := json.Marshal(m)
		if again, err := parseManifest(written); err != nil || again != m || m.SchemaVersion != 1 || m.DefaultShell == "" || (m.Kind != Clean && m.Kind != Layered) {
			t.Errorf("%q was accepted as %+v, and read back as %+v, %v", data, m, again, err)
		}
	})
}
