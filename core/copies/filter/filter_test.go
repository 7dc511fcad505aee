package filter

import (
	"maps"
	"os"
	"strings"
	"testing"

	"example.com/quarters/core/space/spacetest"
)

const export = "export API_TOKEN=q7Zk2Lw9Xp4Rt8Vb\n"

func selectFrom(t *testing.T, home string, credentials bool, hide ...string) (*Selection, map[string]string) {
	t.Helper()
	s, err := Select(t.Context(), home, Options{Credentials: credentials}, hide...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	reasons := map[string]string{}
	for _, note := range s.LeftOut {
		reasons[note.Path] = note.Reason
	}
	return s, reasons
}

func TestWhatACopyLeavesOut(t *testing.T) {
	for name, tc := range map[string]struct {
		files spacetest.Files
		hide  []string
		want  map[string]string
	}{
		"the table's rows": {
			files: spacetest.Files{".aws/config": "", ".cache/x": "", ".bash_history": "", ".codex/auth.json": "", ".claude.json.lock": "", "notes": ""},
			want:  map[string]string{".aws": Credential, ".cache/x": Cache, ".bash_history": History, ".codex/auth.json": Login, ".claude.json.lock": Runtime},
		},
		"what links lead to": {
			files: spacetest.Files{".netrc": "-> a", "a": "", ".codex/sessions/old": "-> ../../b", "b/c": "-> ../d", "d": "", "e": ""},
			want:  map[string]string{".netrc": Credential, "a": Credential, ".codex/sessions": Login, "b": Login, "d": Login},
		},
		"a database's log": {
			files: spacetest.Files{".history": "-> h.db", "h.db": "", "h.db-wal": ""},
			want:  map[string]string{".history": History, "h.db": History, "h.db-wal": History},
		},
		"the secrets in what a start-up file loads": {
			files: spacetest.Files{".bashrc": ". ~/work.sh\n", "work.sh": export},
			want:  map[string]string{"work.sh": Stripped},
		},
		"nothing of a Python environment named .env": {
			files: spacetest.Files{".env/pyvenv.cfg": "", ".env/lib64": "-> lib", ".env/lib/example.sh": export},
		},
		"what the settings hide": {
			files: spacetest.Files{"tax/a.pdf": "-> ../b", "b": "", "tax/list": ""}, hide: []string{"~/tax/*.pdf"},
			want: map[string]string{"tax/a.pdf": Hidden, "b": Hidden},
		},
	} {
		t.Run(name, func(t *testing.T) {
			if _, got := selectFrom(t, spacetest.New(t, tc.files).Home, false, tc.hide...); !maps.Equal(got, tc.want) {
				t.Errorf("left out %v, want %v", got, tc.want)
			}
		})
	}
}

func TestASecretGoesUnderEveryName(t *testing.T) {
	home := spacetest.New(t, spacetest.Files{".netrc": "", ".bashrc": "alias l=ls\n" + export}).Home
	for from, to := range map[string]string{".netrc": "a", ".bashrc": "b"} {
		if err := os.Link(home+"/"+from, home+"/"+to); err != nil {
			t.Fatal(err)
		}
	}
	s, reasons := selectFrom(t, home, false)
	if kept := string(s.Edited["b"]); reasons["a"] != Credential || !strings.Contains(kept, "alias") || strings.Contains(kept, "q7Zk") {
		t.Errorf("left out %v, and b holds %q", reasons, kept)
	}
	_, reasons = selectFrom(t, home, true)
	if len(reasons) > 0 {
		t.Errorf("a copy with credentials left out %v", reasons)
	}
}
