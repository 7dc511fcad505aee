package detect_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/quarters/core/home/secret"
	"example.com/quarters/core/home/secret/detect"
)

// inSight returns what a run can read of a file that only the search knows of.
func inSight(name, text string) string {
	verdict := detect.Search(name, []byte(text), detect.Plausible)
	switch {
	case verdict.Reason == detect.Nothing:
		return text
	case verdict.Maskable:
		masked, _ := secret.NewMasker("id").Mask(name+verdict.Suffix, []byte(text))
		return string(masked)
	}
	return ""
}

// inSightIfListed returns what a run can read of a file that is always masked, unless masking finds nothing where the search does.
func inSightIfListed(name, text string) string {
	if masked, count := secret.NewMasker("id").Mask(name, []byte(text)); count > 0 {
		return string(masked)
	}
	return inSight(name, text)
}

// wantCovered checks a layer, a diff, and a file that is always masked.
func wantCovered(t *testing.T, name, text, value, line string) {
	t.Helper()
	const other = "url = https://me:tea@example.net\n"
	for where, seen := range map[string]string{
		"a run": inSight(name, text), "a diff": string(secret.Redact(name, []byte(text))),
		"a masked file": inSightIfListed(name, text), "a masked file with another secret": inSightIfListed(name, text+"\n"+other),
	} {
		if strings.Contains(seen, value) {
			t.Errorf("%s shows the secret in %d bytes of %s: %s", where, len(text), name, line)
		}
	}
}

type dice struct{ *rand.Rand }

func (d dice) pick(from ...string) string { return from[d.IntN(len(from))] }

func (d dice) token() string {
	const digits, lower = "0123456789", "abcdefghijklmnopqrstuvwxyz"
	alphabet := d.pick(digits+lower+strings.ToUpper(lower), digits+lower, digits+"abcdef")
	token := make([]byte, 32+d.IntN(7))
	for i := range token {
		token[i] = alphabet[d.IntN(len(alphabet))]
	}
	return string(token)
}

// settingsFiles has names of each format, and of none, with a harmless line for each.
var settingsFiles = [][2]string{
	{".t/a.ini", "colour%d = red"}, {".t/a.conf", "colour%d = red"}, {".t/a.conf", "colour%d red"}, {".t/a.toml", `colour%d = "red"`},
	{".t/a.yml", "colour%d: red"}, {".t/a.json", `"colour%d": "red",`}, {".t/a.env", "COLOUR%d=red"}, {".t/a.sh", "export COLOUR%d=red"},
	{".t/config", "colour%d = red"}, {".t/config", "colour%d: red"}, {".t/config", "colour%d red"}, {".t/config", "export COLOUR%d=red"},
	{".t/config.lua", `colour%d = "red"`}, {".gitconfig", "\tcolour%d = red"}, {".t/a.fish", "set -g colour%d red"}, {".t/a.mk", "COLOUR%d ?= red"},
}

// surround saves a line among others, perhaps with a comment, in one of the ways that people save files.
func (d dice) surround(line, harmless string) string {
	var text strings.Builder
	pad := func() {
		for i := range []int{0, 0, 3, 60, 600}[d.IntN(5)] {
			fmt.Fprintf(&text, harmless+"\n", i)
		}
	}
	pad()
	text.WriteString(line + d.pick("", "", " # mine", "  ; since May", " // it's the old one", " -- mine", "\t# the \"token\"", ";", ",") + "\n")
	pad()
	saved := text.String()
	return d.pick(saved, saved, strings.TrimSuffix(saved, "\n"), strings.ReplaceAll(saved, "\n", "\r\n"), "\ufeff"+saved)
}

// N stands for the name and V for the value.
var (
	quotedAssignments = []string{
		`N="V"`, `N = "V"`, `N = 'V'`, `N: "V"`, `N:"V"`, `"N": "V"`, `"N" = "V"`, `"N" => "V"`, `'N'=>'V'`, `:N => "V"`, `N := "V"`,
		`N ||= "V"`, `N <- "V"`, `export N="V"`, `ENV["N"] = "V"`, `const N: string = "V"`, `{ 'N' => 'V' }`,
	}
	bareAssignments  = []string{`N=V`, `N = V`, `N: V`, `N ?= V`, `N := V`, `N += V`, `export N=V`, `export N ?= V`}
	looseAssignments = []string{`N V`, `N "V"`, `set N V`, `N("V")`, `(N . "V")`, `put("N", "V")`, `#define N "V"`, `$N = 'V'`, `tool <N>V</N>`}
)

func TestNeitherPaddingNorACommentNorAnotherAssignmentUncoversANamedSecret(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(24, 0))}
	for range 1000 {
		file := settingsFiles[d.IntN(len(settingsFiles))]
		name := d.pick("token", "API_TOKEN", "password", "DB_PASSWORD", "clientSecret", "api_key", "AWS_SECRET_ACCESS_KEY")
		value, form := d.token(), d.pick(d.pick(quotedAssignments...), d.pick(bareAssignments...), d.pick(looseAssignments...))
		if d.IntN(3) == 0 { // a person's choice counts only where it is clearly assigned
			value, form = d.pick("Hunter22x", "tea-kettle4"), d.pick(d.pick(quotedAssignments...), d.pick(bareAssignments...))
		}
		if strings.HasSuffix(file[0], ".lua") && !strings.ContainsAny(form, `"'`) {
			continue // in a program, a bare word is a variable
		}
		line := strings.NewReplacer("ENV", "ENV", "N", name, "V", value).Replace(form)
		wantCovered(t, file[0], d.surround(line, file[1]), value, line)
	}
}

func TestLoginsAndWebhooksAreCoveredInAnyFile(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(25, 0))}
	for _, form := range []string{
		`login = "me:«»"`, `basic_auth: me:«»`, `HOST: "bob:«»"`, `gems.example.net: "bob:«»"`,
		`BUNDLE_GEMS__EXAMPLE__NET: "bob:«»"`, `BUNDLE_GEM__FURY__IO: "«»"`, `BUNDLE_HTTPS://GEMS__EXAMPLE__NET/TEAM/: "bob:«»"`,
		`Authorization: Bearer «»`, `Authorization: "Basic «»"`, `Authorization: SSWS «»`, `"Authorization" => "Bearer «»"`,
		`curl --user bob:'«»' example.net`, `curl -u "bob":"«»" example.net`, `curl -sSu bob:«» example.net`, `curl -ubob:«» example.net`,
		`curl --proxy-user=bob:"«»" example.net`, "docker login -u bob \\\n  -p «» example.net", `redis-cli -a '«»' ping`, `sshpass -p«» ssh host`,
		`notify = https://hooks.slack.com/services/T0AB/B0CD/«»`, `notify = "https://hooks.slack.com/triggers/T0AB/1234/«»"`,
		`"notify": "https:\/\/hooks.slack.com\/workflows\/T0AB\/A0CD\/1234\/«»"`, `notify: https://chat.example.net/hooks/«»`,
		`notify: https://team.webhook.office.com/webhookb2/` + uuid + `@` + uuid + `/IncomingWebhook/«»/` + uuid,
		`notify: "https://a.logic.azure.com:443/workflows/1/triggers/manual/paths/invoke?sv=1.0&sig=«»"`,
		`webhook_url: https://alerts.example.net/v1/«»`,
	} {
		for _, file := range settingsFiles {
			if strings.HasSuffix(file[0], ".lua") {
				continue
			}
			value := d.token()
			line := strings.Replace(form, "«»", value, 1)
			wantCovered(t, file[0], d.surround(line, file[1]), value, line)
		}
	}
}

// Each case of the search that has a name or a shape is found among many other settings too.
func TestPaddingUncoversNoCaseOfTheSearch(t *testing.T) {
	cases := append([]searchCase{
		{name: ".t/a.toml", text: "login = \"me:Hunter22x-kettle\"\n", want: detect.NamedValue},
		{name: ".t/fetch.sh", text: "curl -u me:kettle example.net\n", want: detect.NamedValue},
		{name: ".trc", text: "user me password kettle\n", want: detect.NamedValue},
	}, searchCases...)
	for _, c := range cases {
		hasNoName := c.want == detect.RandomValue || c.want == detect.LoneToken || c.name == ".t/options" || c.name == ".t/secrets" || strings.HasPrefix(c.text, "news.")
		if c.want == detect.Nothing || hasNoName {
			continue
		}
		for _, harmless := range []string{"\n", "# A comment.\n", "colour = red\n", "colour: red\n", "colour red\n"} {
			seen := inSight(c.name, c.text+"\n"+strings.Repeat(harmless, 4000))
			if strings.Contains(seen, "kettle") || strings.Contains(seen, generated) {
				t.Errorf("%s shows its secret before lines of %q:\n%s", c.name, harmless, c.text)
			}
		}
	}
}
