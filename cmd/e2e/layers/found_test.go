package layers

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"example.com/quarters/cmd/e2e"
)

// logInEverywhere fills a home with the login files of many tools, and returns each secret with its file.
func logInEverywhere(w *e2e.World, seed uint64) map[string]string {
	w.T.Helper()
	archive, err := txtar.ParseFile("../testdata/homes/logins.txtar")
	if err != nil {
		w.T.Fatal(err)
	}
	random, secrets := rand.New(rand.NewPCG(seed, 0)), map[string]string{}
	text := func(alphabet string, length int) (text string) {
		for range length {
			text += string(alphabet[random.IntN(len(alphabet))])
		}
		return text
	}
	binary := func(length int) string {
		data := make([]byte, length)
		for i := range data {
			data[i] = byte(random.Uint32()) | 0x80
		}
		return string(data)
	}
	numbers := func(length int) string {
		return strings.Trim(strings.ReplaceAll(fmt.Sprint(random.Perm(256)[:min(length, 256)]), " ", ","), "[]")
	}
	const hex, lower = "0123456789abcdef", "abcdefghijklmnopqrstuvwxyz"
	slot := regexp.MustCompile(`\{\{([A-Z]+)(\d*)\}\}`)
	for _, file := range archive.Files {
		// Empty lines must make no difference.
		padding := strings.Repeat("\n", 50*random.IntN(2))
		w.Write(file.Name, slot.ReplaceAllStringFunc(string(file.Data), func(found string) string {
			parts := slot.FindStringSubmatch(found)
			length, _ := strconv.Atoi(parts[2])
			values := map[string]string{
				"HEX": text(hex, length), "ALNUM": text("0123456789"+lower+strings.ToUpper(lower), length),
				"UUID":  strings.Join([]string{text(hex, 8), text(hex, 4), text(hex, 4), text(hex, 4), text(hex, 12)}, "-"),
				"UPPER": text(strings.ToUpper(lower), length), "LOWER": text(lower, length), "BIN": binary(length), "BYTES": numbers(length),
				"WORDS": text(lower, 6) + "-" + text(lower, 5),
			}
			values["BASIC"] = base64.StdEncoding.EncodeToString([]byte("admin:" + values["ALNUM"]))
			values["ENCODED"] = base64.StdEncoding.EncodeToString([]byte("[credentials]\nusername=ada\npassword=" + values["ALNUM"] + "\n"))
			value := values[parts[1]]
			secrets[value] = file.Name
			return value
		})+padding)
	}
	return secrets
}

// readHome prints every file that a run can read in its home, and at the real one's path.
func readHome(w *e2e.World) string {
	return `find -L "$HOME/" '` + w.Home + `/' -name .quarters -prune -o -type f -exec cat {} + 2>/dev/null; true`
}

func wantNoLogins(t *testing.T, where, text string, secrets map[string]string) {
	t.Helper()
	for value, file := range secrets {
		if strings.Contains(text, value) {
			t.Errorf("%s: a secret of %s is in sight", where, file)
		}
	}
}

func TestNoLoginOfAnUnknownToolIsInSight(t *testing.T) {
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, _ string) {
		secrets := logInEverywhere(w, 1)
		seen := w.In(e2e.LayerSpace, readHome(w))
		e2e.WantMentions(t, seen, "default_region: fr-par", `"buffer_font_size": 15`, "threads: 4")
		wantNoLogins(t, "a run", seen, secrets)
		wantNoLogins(t, "doctor", w.OK("doctor", e2e.LayerSpace), secrets)
		wantNoLogins(t, "the store", w.Sh(`find ~/.quarters -name work -prune -o -type f -exec cat {} +`), secrets)
	})
}

func TestACopyLeavesOutTheLoginsOfUnknownTools(t *testing.T) {
	t.Parallel()
	w := e2e.NewWorld(t)
	w.OK("create", "work")
	inSpace := *w
	inSpace.Home += "/.quarters/spaces/work/home"
	secrets := logInEverywhere(&inSpace, 2)
	inSpace.Write("code/app/.env", "PORT=8080\nAPI_KEY=of-the-project-1\n")
	secrets["of-the-project-1"] = "code/app/.env"
	e2e.WantMentions(t, w.OK("clone", "work", "copy"), "Left out")
	kept := w.Sh(`find ~/.quarters/spaces/copy -type f -exec cat {} +`)
	e2e.WantMentions(t, kept, "PORT=8080", "default_region: fr-par")
	wantNoLogins(t, "a clone", kept, secrets)
}

func TestAnEditBesideASecretWithNoNameApplies(t *testing.T) {
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, _ string) {
		const value = "q7Zk2Lw9Xp4Rt8Vb3Nc6Hd1Jf5"
		w.Write(".tool/a.json", `{"vendor": "`+value+`", "colour": "red"}`)
		e2e.WantNone(t, w.In(e2e.LayerSpace, `cd ~/.tool; text=$(sed s/red/blue/ a.json); echo "$text" > a.json; cat a.json`), value)
		w.OK("home", e2e.LayerSpace, "apply", "--all")
		e2e.WantMentions(t, w.Sh("cat ~/.tool/a.json"), `{"vendor": "`+value+`", "colour": "blue"}`)
	})
}

func TestThousandsOfFoundFilesBreakNoLaunch(t *testing.T) {
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, _ string) {
		for i := range 2500 {
			w.Write(fmt.Sprintf("code/app%d/.env", i), fmt.Sprintf("PORT=1\nAPI_KEY=SECRET-%d\n", i))
			w.Write(fmt.Sprintf(".tool/tokens/%d.token", i), fmt.Sprintf("SECRET-of-account-%d\n", i))
		}
		first := w.Exits(0, "exec", e2e.LayerSpace, "--", "sh", "-c", readHome(w))
		e2e.WantMentions(t, first.Stderr, "Found secrets in 5000 files")
		if strings.Contains(first.Stdout, "SECRET-") || strings.Count(first.Stdout, "PORT=1") < 2500 {
			t.Errorf("a secret is in sight, or a setting is not:\n%.500s", first.Stdout)
		}
	})
}

func TestTheManagerListsFindsAndWarnsOfAReplacedToken(t *testing.T) {
	w := e2e.LayeredWith(t, map[string]string{".tool/login.yml": "token: SECRET-old-1\n"}, "API_TOKEN=SECRET-new-2; echo token: $API_TOKEN > .tool/login.yml")
	term := w.Manager(120, 30)
	term.Expect("agent")
	term.Step("d", "~/.tool/login.yml is masked")
	term.StepAway("\r", "is masked")
	term.Step("r", "‹masked›")
	term.Step("d", "has a new token in place of yours")
	e2e.WantNone(t, term.Output(), "SECRET")
}

func TestALaunchsCommandIsStoredWithoutItsSecrets(t *testing.T) {
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, _ string) {
		w.OK("exec", e2e.LayerSpace, "--", "sh", "-c", "echo a > ~/.toolrc", "tool", "--password", "SECRET one", "-u", "me:SECRET-2", "DB_TOKEN=SECRET-3")
		listed := w.OK("home", e2e.LayerSpace, "--json")
		e2e.WantMentions(t, listed, "--password '‹masked›' -u 'me:‹masked›' 'DB_TOKEN=‹masked›'")
		e2e.WantNone(t, listed+w.Sh(`find ~/.quarters -name work -prune -o -type f -exec cat {} +`), "SECRET")
	})
}

func TestNoWayOfWritingANamedSecretShowsIt(t *testing.T) {
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, _ string) {
		const value = "SECRET0q7Zk2Lw9Xp4Rt8Vb3"
		files := map[string][2]string{ // a line with a secret, and a harmless one
			".a/login.toml":  {`login = "me:SECRET22x"`, `colour = "red"`},
			".a/a.ini":       {`token = "` + value + `" # mine`, "colour = red"},
			".a/headers.yml": {"Authorization: Bearer " + value, "colour: red"},
			".a/config.rb":   {`"token" => "` + value + `",`, `"colour" => "red",`},
			".a/local":       {"API_TOKEN ?= " + value, "COLOUR ?= red"},
			".bundle/config": {`BUNDLE_GEMS__EXAMPLE__NET: "bob:` + value + `"`, `BUNDLE_JOBS: "4"`},
			".bashrc":        {"alias get=\"curl --user bob:'" + value + "' example.net\"", "alias l=ls"},
			".a/slack.yml":   {"notify: https://hooks.slack.com/triggers/T0/1/" + value, "colour: red"},
			".a/teams.yml":   {"notify: https://a.webhook.office.com/webhookb2/a@b/IncomingWebhook/" + value, "colour: red"},
		}
		for name, lines := range files {
			w.Write(name, strings.Repeat(lines[1]+"\n", 700)+lines[0]+"\n")
		}
		before := w.Sh("cat ~/.bashrc ~/.a/teams.yml")
		seen := w.In(e2e.LayerSpace, `echo '# new' | tee -a ~/.bashrc >> ~/.a/teams.yml; `+readHome(w))
		e2e.WantMentions(t, seen, "curl --user bob:", "notify: https://a.webhook.office.com")
		e2e.WantNone(t, seen+w.OK("home", e2e.LayerSpace, "diff"), "SECRET")
		w.OK("home", e2e.LayerSpace, "apply", "--all")
		e2e.WantText(t, w.Sh("cat ~/.bashrc ~/.a/teams.yml | grep -vx '# new'"), strings.TrimSpace(before))
		e2e.WantText(t, w.Sh("cat ~/.bashrc ~/.a/teams.yml | grep -cx '# new'"), "2")
	})
}
