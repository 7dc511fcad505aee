package e2e

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// logInEverywhere fills a home with the login files of many tools, and returns each secret with its file.
func (w *world) logInEverywhere(seed uint64) map[string]string {
	w.t.Helper()
	archive, err := txtar.ParseFile("testdata/homes/logins.txtar")
	if err != nil {
		w.t.Fatal(err)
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
		w.write(file.Name, slot.ReplaceAllStringFunc(string(file.Data), func(found string) string {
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
func (w *world) readHome() string {
	return `find -L "$HOME/" '` + w.home + `/' -name .quarters -prune -o -type f -exec cat {} + 2>/dev/null; true`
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
	onEachBackend(t, func(t *testing.T, w *world, _ string) {
		secrets := w.logInEverywhere(1)
		seen := w.in(layerSpace, w.readHome())
		wantMentions(t, seen, "default_region: fr-par", `"buffer_font_size": 15`, "threads: 4")
		wantNoLogins(t, "a run", seen, secrets)
		wantNoLogins(t, "doctor", w.ok("doctor", layerSpace), secrets)
		wantNoLogins(t, "the store", w.sh(`find ~/.quarters -name work -prune -o -type f -exec cat {} +`), secrets)
	})
}

func TestACopyLeavesOutTheLoginsOfUnknownTools(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.ok("create", "work")
	inSpace := *w
	inSpace.home += "/.quarters/spaces/work/home"
	secrets := inSpace.logInEverywhere(2)
	inSpace.write("code/app/.env", "PORT=8080\nAPI_KEY=of-the-project-1\n")
	secrets["of-the-project-1"] = "code/app/.env"
	wantMentions(t, w.ok("clone", "work", "copy"), "Left out")
	kept := w.sh(`find ~/.quarters/spaces/copy -type f -exec cat {} +`)
	wantMentions(t, kept, "PORT=8080", "default_region: fr-par")
	wantNoLogins(t, "a clone", kept, secrets)
}

func TestAnEditBesideASecretWithNoNameApplies(t *testing.T) {
	onEachBackend(t, func(t *testing.T, w *world, _ string) {
		const value = "q7Zk2Lw9Xp4Rt8Vb3Nc6Hd1Jf5"
		w.write(".tool/a.json", `{"vendor": "`+value+`", "colour": "red"}`)
		wantNone(t, w.in(layerSpace, `cd ~/.tool; text=$(sed s/red/blue/ a.json); echo "$text" > a.json; cat a.json`), value)
		w.ok("home", layerSpace, "apply", "--all")
		wantMentions(t, w.sh("cat ~/.tool/a.json"), `{"vendor": "`+value+`", "colour": "blue"}`)
	})
}

func TestThousandsOfFoundFilesBreakNoLaunch(t *testing.T) {
	onEachBackend(t, func(t *testing.T, w *world, _ string) {
		for i := range 2500 {
			w.write(fmt.Sprintf("code/app%d/.env", i), fmt.Sprintf("PORT=1\nAPI_KEY=SECRET-%d\n", i))
			w.write(fmt.Sprintf(".tool/tokens/%d.token", i), fmt.Sprintf("SECRET-of-account-%d\n", i))
		}
		first := w.exits(0, "exec", layerSpace, "--", "sh", "-c", w.readHome())
		wantMentions(t, first.stderr, "Found secrets in 5000 files")
		if strings.Contains(first.stdout, "SECRET-") || strings.Count(first.stdout, "PORT=1") < 2500 {
			t.Errorf("a secret is in sight, or a setting is not:\n%.500s", first.stdout)
		}
	})
}

func TestTheManagerListsFindsAndWarnsOfAReplacedToken(t *testing.T) {
	w := layeredWith(t, map[string]string{".tool/login.yml": "token: SECRET-old-1\n"}, "API_TOKEN=SECRET-new-2; echo token: $API_TOKEN > .tool/login.yml")
	term := w.manager(120, 30)
	term.expect("agent")
	term.step("d", "~/.tool/login.yml is masked")
	term.stepAway("\r", "is masked")
	term.step("r", "‹masked›")
	term.step("d", "has a new token in place of yours")
	wantNone(t, term.output(), "SECRET")
}

func TestALaunchsCommandIsStoredWithoutItsSecrets(t *testing.T) {
	onEachBackend(t, func(t *testing.T, w *world, _ string) {
		w.ok("exec", layerSpace, "--", "sh", "-c", "echo a > ~/.toolrc", "tool", "--password", "SECRET one", "-u", "me:SECRET-2", "DB_TOKEN=SECRET-3")
		listed := w.ok("home", layerSpace, "--json")
		wantMentions(t, listed, "--password '‹masked›' -u 'me:‹masked›' 'DB_TOKEN=‹masked›'")
		wantNone(t, listed+w.sh(`find ~/.quarters -name work -prune -o -type f -exec cat {} +`), "SECRET")
	})
}

func TestNoWayOfWritingANamedSecretShowsIt(t *testing.T) {
	onEachBackend(t, func(t *testing.T, w *world, _ string) {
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
			w.write(name, strings.Repeat(lines[1]+"\n", 700)+lines[0]+"\n")
		}
		before := w.sh("cat ~/.bashrc ~/.a/teams.yml")
		seen := w.in(layerSpace, `echo '# new' | tee -a ~/.bashrc >> ~/.a/teams.yml; `+w.readHome())
		wantMentions(t, seen, "curl --user bob:", "notify: https://a.webhook.office.com")
		wantNone(t, seen+w.ok("home", layerSpace, "diff"), "SECRET")
		w.ok("home", layerSpace, "apply", "--all")
		wantText(t, w.sh("cat ~/.bashrc ~/.a/teams.yml | grep -vx '# new'"), strings.TrimSpace(before))
		wantText(t, w.sh("cat ~/.bashrc ~/.a/teams.yml | grep -cx '# new'"), "2")
	})
}
