package codekeys_test

import (
	"strings"
	"testing"

	"example.com/quarters/core/home/codekeys"
	"example.com/quarters/core/home/pathtable"
)

var (
	git       = codekeys.Git(false)
	tomlFile  = formatOf(".codex/config.toml")
	settings  = formatOf(".claude/settings.json")
	login     = formatOf(".claude.json")
	providers = formatOf(".local/share/opencode/auth.json")
)

func formatOf(name string) codekeys.Format { return codekeys.OfAgent(name, pathtable.New().Of(name)) }

func carry(t testing.TB, format codekeys.Format, base, ours, onto string, part codekeys.Part) string {
	t.Helper()
	result, err := format([]byte(base), []byte(ours), []byte(onto), part)
	if err != nil {
		t.Fatalf("carrying %q to %q onto %q: %v", base, ours, onto, err)
	}
	return string(result)
}

// spellings are ways to write a file that must not change what it says.
var spellings = map[string]func(string) string{
	"plain":           func(text string) string { return text },
	"CRLF":            func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
	"no last newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
	"byte order mark": func(text string) string { return "\ufeff" + text },
}

func wantCode(t *testing.T, format codekeys.Format, before string, afters map[string]codekeys.Part) {
	t.Helper()
	for after, want := range afters {
		for name, spell := range spellings {
			was, is := spell(before), spell(after)
			if got := format.ChangesCode([]byte(was), []byte(is)); got != bool(want) {
				t.Errorf("%s: %q changes code: %t, want %t", name, after, got, want)
			}
			if home := carry(t, format, was, is, was, codekeys.Harmless); (home == was) != bool(want) {
				t.Errorf("%s: the harmless part of %q gives %q", name, after, home)
			}
		}
	}
}

func TestWhichTOMLKeysRunCode(t *testing.T) {
	const before = "model = \"a\"\nmodel_context_window = 2000000\n"
	wantCode(t, tomlFile, before, map[string]codekeys.Part{
		"model = \"b\"\nmodel_context_window = 2000000\n":     codekeys.Harmless,
		"model = \"a\"\nmodel_context_window = 3000000\n":     codekeys.Harmless,
		"model_context_window = 2000000\n":                    codekeys.Harmless,
		before + "[tui]\ntheme = \"shell\"\n":                 codekeys.Harmless,
		before + "personality = '''\n# x'''\n":                codekeys.Harmless,
		before + "[profiles.\"a.b\"]\nmodel = \"x\"\n":        codekeys.Harmless,
		before + "never_heard_of = 1\n":                       codekeys.Code,
		before + "\"tui.theme\" = 1\n":                        codekeys.Code,
		before + "tui = { theme = \"a\", new = 1 }\n":         codekeys.Code,
		before + "[[notice]]\nb = 1\n":                        codekeys.Code,
		before + "notify = [\"x\"]\n":                         codekeys.Code,
		before + "\"\\u006eotify\" = [\"x\"]\n":               codekeys.Code,
		before + "[mcp_servers.x]\nargs = []\n":               codekeys.Code,
		before + "[projects.\"/a\"]\ntrust_level = \"yes\"\n": codekeys.Code,
		before + "a = { b = { command = \"x\" } }\n":          codekeys.Code,
		before + "a.hooks.b = 1\n":                            codekeys.Code,
		before + "[[a]]\nb = 1\n[a.c]\ncommand = \"x\"\n":     codekeys.Code,
	})
}

func TestWhichJSONKeysRunCode(t *testing.T) {
	wantCode(t, settings, "{\"model\":\"a\"}\n", map[string]codekeys.Part{
		`{"model":"b"}`:                             codekeys.Harmless,
		`{"model":"a","theme":"hooks"}`:             codekeys.Harmless,
		`{"model":"a","neverHeardOf":1}`:            codekeys.Code,
		`{"model":"a","sandbox":{"enabled":false}}`: codekeys.Code,
		"// mine\n" + `{"model":"b"}`:               codekeys.Harmless,
		`{"model":"a","apiKeyHelper":"x"}`:          codekeys.Code,
		`{"model":"a","\u0068ooks":{"a":1}}`:        codekeys.Code,
		`{"model":"a","a":[{"COMMAND":1}]}`:         codekeys.Code,
	})
	wantCode(t, login, "{\"numStartups\":1}\n", map[string]codekeys.Part{
		`{"numStartups":2,"oauthAccount":{"emailAddress":"x"}}`:                                                                        codekeys.Harmless,
		`{"numStartups":1,"projects":{"/a.b":{"allowedTools":[],"mcpServers":{},"hasTrustDialogAccepted":false,"lastSessionId":"x"}}}`: codekeys.Harmless,
		`{"numStartups":1,"projects":{"/a":{"hasTrustDialogAccepted":true}}}`:                                                          codekeys.Code,
		`{"numStartups":1,"mcpServers":{"a":{"command":"x","args":[],"env":{},"timeout":1}}}`:                                          codekeys.Code,
		`{"numStartups":1,"neverHeardOf":"x"}`:                                                                                         codekeys.Code,
	})
	wantCode(t, providers, "{}\n", map[string]codekeys.Part{
		`{"a":{"type":"oauth","refresh":"x"}}`:                               codekeys.Harmless,
		`{"a":{"type":"api","key":"x"}}`:                                     codekeys.Harmless,
		`{"a":{"type":"api_key","key":"!command"}}`:                          codekeys.Code,
		`{"https://example.com":{"type":"wellknown","key":"K","token":"x"}}`: codekeys.Code,
	})
}

func TestTheHarmlessPartChangesNothingElseInTheUsersFile(t *testing.T) {
	for why, c := range map[string]struct {
		format                 codekeys.Format
		base, ours, onto, want string
	}{
		"git: an empty section gets no key of another": {
			git, "[color]\n\tui = a\n", "[color]\n\tui = a\n\tdiff = !x\n", "[color]\n\tui = a\n[alias]\n",
			"[color]\n\tui = a\n\tdiff = !x\n[alias]\n",
		},
		"git: comments stay": {
			git, "[color]\nui = a\n[pull]\nff\n", "[color]\nui = b\n", "# top\n[color]\nui = a\n\n# mine\n[pull]\n; why\nff\n# end",
			"# top\n[color]\n\tui = b\n\n# mine\n; why\n# end",
		},
		"git: no last newline":             {git, "", "[color]\nui = a;b", "[core]\r\n\tpager = less", "[core]\r\n\tpager = less\n[color]\n\tui = a\n"},
		"git: both added a key":            {git, "", "[color]\nui = run\n", "[color]\nui = user\n", "[color]\nui = user\n"},
		"git: a section that empties goes": {git, "[a]\nb\n[branch \"x\"]\nrebase\n", "[a]\nb\n", "[a]\nb\n[branch \"x\"]\nrebase\n", "[a]\nb\n"},
		"TOML: comments stay": {
			tomlFile, "model = 1\nnotice = 1\n[t]\nc = 1\n", "model = 2\n[t]\nc = 1\n", "# top\nmodel = 1\n# mine\nnotice = 1\n\n# table\n[t]\nc = 1\n",
			"# top\nmodel = 2\n# mine\n\n# table\n[t]\nc = 1\n",
		},
		"TOML: a key of the top goes before the tables": {tomlFile, "", "model = 1", "\ufeff[t]\nc = 1", "\ufeffmodel = 1\n[t]\nc = 1"},
		"TOML: both changed a key": {
			tomlFile, "model = 1\nnotice = 1\n", "model = 2\nnotice = 2\n", "model = 3\nnotice = 1\n", "model = 3\nnotice = 2\n",
		},
	} {
		if got := carry(t, c.format, c.base, c.ours, c.onto, codekeys.Harmless); got != c.want {
			t.Errorf("%s: got %q, want %q", why, got, c.want)
		}
	}
}

func TestWhatCannotBeDividedIsRefused(t *testing.T) {
	for why, c := range map[string]struct {
		format             codekeys.Format
		base, ours, reason string
	}{
		"an emptied config":        {git, repository, "", "no longer a repository's config"},
		"a NUL in a subsection":    {git, "", "[remote \"o.uploadpack\x00\"]\nfetch = x\n", "not text"},
		"a line that goes on":      {git, "[core]\npager = a\\", "[core]\npager = a\n[color]\nui = x\n", "one by one"},
		"broken TOML":              {tomlFile, "", "secret = ", "it is not TOML"},
		"a value in a table's way": {tomlFile, "[[model]]\nhook = 1\n", "model = 1\n", "one by one"},
		"broken JSON":              {settings, "", `{"secret`, "invalid JSON on line 1"},
	} {
		_, err := c.format([]byte(c.base), []byte(c.ours), []byte(c.base), codekeys.Harmless)
		if err == nil || !strings.Contains(err.Error(), c.reason) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v, want %s", why, err, c.reason)
		}
	}
}

func TestAFileWithNoFormatIsAllCode(t *testing.T) {
	for _, name := range []string{".claude/CLAUDE.md", ".codex/hooks.json", ".a/settings.json", ".claude/.config.json"} {
		if format := formatOf(name); format != nil || !format.ChangesCode(nil, []byte(" ")) || format.ChangesCode([]byte("a"), []byte("a")) {
			t.Errorf("%s has a harmless part", name)
		}
	}
	if !tomlFile.ChangesCode(nil, []byte("=")) {
		t.Error("a text that cannot be read passes for harmless")
	}
}
