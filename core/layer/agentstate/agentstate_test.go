package agentstate_test

import (
	"maps"
	"os"
	"strings"
	"testing"
	"time"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/agentstate"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/spacetest"
)

// present makes a links layer over a home with those files, as a run would find it.
func present(t *testing.T, files spacetest.Files) (home string, l *layer.Layer) {
	t.Helper()
	a := spacetest.New(t, files)
	l, err := layer.Open(a.Store, a.Create(t, "agent", space.Layered, nil))
	spacetest.Must(t, err)
	t.Cleanup(l.Close)
	spacetest.Must(t, l.Refresh(layer.Choice{Backend: settings.Links}, settings.Settings{}, nil, nil))
	return a.Home, l
}

// change writes files, and deletes those that are to be absent.
func change(t *testing.T, dir string, files spacetest.Files) {
	t.Helper()
	for name, text := range files {
		if text == spacetest.Absent {
			spacetest.Must(t, os.Remove(dir+"/"+name))
		} else {
			spacetest.Write(t, dir, spacetest.Files{name: text})
		}
	}
}

// The files are one line each, since a merge may lay them out anew.
func compact(files spacetest.Files) spacetest.Files {
	for name, text := range files {
		files[name] = strings.Join(strings.Fields(text), "")
	}
	return files
}

func TestWhatGoesHomeAfterARun(t *testing.T) {
	const state, firstLogin = ".claude.json", `{"a":{"type":"api","key":"k"}}`
	const login, history = ".codex/auth.json", ".claude/history.jsonl"
	type files = spacetest.Files
	for why, c := range map[string]struct{ before, run, user, want files }{
		"a first login": {
			run:  files{".local/share/opencode/auth.json": firstLogin, ".zshrc": "waits", ".local/share/other": "waits"},
			want: files{".local/share/opencode/auth.json": firstLogin},
		},
		"a refreshed login": {before: files{state: `{"t":1}`}, run: files{state: `{"t":22}`}, want: files{state: `{"t":22}`}},
		"no deletion":       {before: files{state: `{"t":1}`}, run: files{state: spacetest.Absent}, want: files{state: `{"t":1}`}},
		"both sides' keys": {
			files{state: `{"a":1,"b":1,"c":1}`}, files{state: `{"a":22,"b":1,"c":22}`}, files{state: `{"a":1,"b":333,"c":333}`},
			files{state: `{"a":22,"b":333,"c":333}`},
		},
		"a login that cannot be merged goes beside": {
			files{login: `{}`}, files{login: `torn{`}, files{login: `{"mine":1}`},
			files{login: `{"mine":1}`, login + ".quarters-conflict": `torn{`},
		},
		"a login that is being saved":       {before: files{login: `{"t":1}`}, run: files{login: ""}, want: files{login: `{"t":1}`}},
		"settings that cannot be read wait": {before: files{state: `{}`}, run: files{state: `torn`}, want: files{state: `{}`}},
		"both sides' prompts": {
			files{history: "1\n"}, files{history: "1\n2\n"}, files{history: "1\n3\n"}, files{history: "132"},
		},
		"no prompt is lost": {before: files{history: "1\n2\n"}, run: files{history: "3\n"}, want: files{history: "123"}},
		"a first database": {
			run:  files{".codex/state_5.sqlite": "new", ".codex/state_5.sqlite-wal": "log"},
			want: files{".codex/state_5.sqlite": "new", ".codex/state_5.sqlite-wal": "log"},
		},
		"no database or log over the user's": {
			run: files{".codex/state_5.sqlite": "new", ".codex/state_5.sqlite-wal": "log"}, user: files{".codex/state_5.sqlite": "mine"},
			want: files{".codex/state_5.sqlite": "mine"},
		},
		"nothing that is not listed": {
			run:  files{".codex/sessions/a": "chat", ".codex/environments.toml": "x", ".codex/log/a": "x", ".gemini/tmp/bin/rg": "x"},
			want: files{".codex/sessions/a": "chat"},
		},
	} {
		t.Run(why, func(t *testing.T) {
			home, l := present(t, c.before)
			change(t, l.Space.Home(), c.run)
			change(t, home, c.user)
			for name := range c.user { // the file system's clock may not have moved
				spacetest.Must(t, os.Chtimes(home+"/"+name, time.Time{}, time.Now().Add(time.Second)))
			}
			for range 2 { // as after a crash
				l.Ledger.Resurvey()
				found, err := l.Scan()
				spacetest.Must(t, err)
				_, _, err = agentstate.WriteBack(l, found, func(scan.Entry) bool { return true })
				spacetest.Must(t, err)
				got := compact(spacetest.Read(t, home))
				maps.DeleteFunc(got, func(name, _ string) bool { return strings.HasPrefix(name, ".quarters/") })
				if !maps.Equal(got, c.want) {
					t.Errorf("the home holds %q, want %q", got, c.want)
				}
			}
		})
	}
}
