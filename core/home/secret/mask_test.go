package secret

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf16"

	"example.com/quarters/core/home/secret/detect"
)

// Made-up values, written in two parts so that secret scanners leave them alone.
const (
	githubToken = "ghp" + "_Zx81kQ0pLm3nB7vC5dF9gH2jK4aS6wE8rT1y"
	pemKey      = "-----BEGIN OPENSSH PRIVATE" + " KEY-----\nb3BlbnNzaC1rZXktdjEAAAAABG5vbmU\nAAAAEbm9uZQ==\n-----END OPENSSH PRIVATE KEY-----"
)

// samples has, by file name, texts with «» around each part that is masked.
var samples = map[string][]string{
	".zshrc": {
		`export GITHUB_TOKEN=«abc»`,
		`export API_KEY=«"a b"» # mine`,
		`DB_PASSWORD=«'it'\''s $x'»; export DB_PASSWORD`,
		`export A=1 PGPASSWORD=«pw» B=2 MYSQL_PWD=«123456»`,
		"export SECRET=«'one\ntwo'»\necho done",
		"export SECRET=«one\\\ntwo»",
		`typeset -gx clientSecret=«$'a\'b'»`,
		`# export OLD_TOKEN=«"abc"»`,
		"# don't\nexport TOKEN=«abc»\n# won't",
		`export PASSWORD=«"pa$$w0rd"»`,
		`export AWS_SECRET_ACCESS_KEY=«/K7MDENG/bPxRfiCY» STRIPE_KEY=«abc123» NPM_AUTH=«dXNlcjpw»`,
		`export GH=«` + githubToken + `»`,
		`export DATABASE_URL=«postgres://me:p@ss@db/app»`,
		`export DATABASE_URL="postgres://me:«hunter2»@$HOST/app"`,
		`export TOKEN="${TOKEN:-«abc123»}"`,
		`: ${API_TOKEN:=«abc123»}`,
		`[ -n "$X" ] && export TOKEN=«abc»`,
		`FOO_TOKEN=«abc» command`,
		`setenv API_TOKEN «abc»`,
		`alias api='curl -H "Authorization: Bearer «abc»" https://example.com'`,
		`alias d="FOO_TOKEN=«abc» deploy"`,
		`curl -H 'X-Api-Key: «abcdef»' -u me:«hunter2» "https://example.com/?a=1&token=«xyz»&b=2"`,
		`curl -d '{"token":"«abc»"}' -d "{\"password\": \"«def»\"}"`,
		`tool --password=«abc» --token «def» --api-key "«g h»" --password-stdin x --token-file f`,
		`tool --password=«a,b\ c\&d}» next`,
		`curl -u «` + githubToken + `»:«pw» https://«` + githubToken + `»:«pw»@example.com`,
		`mysql -u me -p«abc» db; sshpass -p «def» ssh host`,
		`curl --user bob:'«a b»' -sSu me:«def»; podman login -p «ghi» host; ssh -p 2222 host`,
		`make API_TOKEN?=«q7Zk2Lw9Xp4Rt8Vb3Nc6»; curl https://chat.example.net/hooks/«x7Zk2Lw9Xp4Rt8Vb3Nc6»`,
		`git config --global github.token «abc»`,
		`npm config set //registry.example.com/:_authToken «abc»`,
		"cat <<EOF\nit's TOKEN=«abc»\nEOF\ncat <<'EOF'\nTOKEN=«def»\nEOF\nTOKEN=«'ghi'»",
		"(( x = 1 << y ))\nTOKEN=«'abc'»",
		"echo '«" + pemKey + "»' | ssh-add -",
		"export DEPLOY=«'" + pemKey + "'»",
		"TOKEN=«hunter22»\nlogin me «hunter22» '«hunter22»' hunter223\nCOPY=«'hunter22'»",
		"POSTGRES_PASSWORD=«postgres»\npsql -U postgres",
		`export HOOK=«https://hooks.slack.com/services/T0000/B0000/a1b2c3d4e5f6»`,
		`export GIT_AUTHOR_NAME=Ada SSH_AUTH_SOCK=/x/agent KEYTIMEOUT=1 PASSWORD_STORE_DIR=/x`,
		`export TOKEN=$(pass show x) SECRET="$OTHER_VAR" API_KEY="${A:-$B}" PASSWORD=` + "`cat f`",
		`export TOKEN= SSH_KEY=~/.ssh/id GPG_KEY=ABCD1234 USE_AUTH=true MAX_TOKENS=4096 OLDPWD=/x`,
		`export GOOGLE_APPLICATION_CREDENTIALS="$HOME/key.json" SSH_ASKPASS=ask TOKENIZERS_PARALLELISM=no`,
		`read -p "Password: " pw; echo "token: missing" "x"`,
		`local key=up; key[Up]='^[[A'; FZF_KEY='ctrl-t'; alias pass=gopass`,
		`curl -H "Authorization: Bearer $TOKEN" https://me@example.com:8080/a@b; docker run -u 1000:1000 x`,
		`local pat='^[0-9]+\.x$' token=(); _arguments '--api-key=[the key]'; password `,
		`grep -- "-----BEGIN RSA PRIVATE KEY-----" f; npm_config_update_notifier_interval_in_days=1`,
	},
	".config/fish/config.fish": {
		`set -gx API_TOKEN «abc»`,
		`set --export SECRET «'a\'b' c»; echo`,
		`# set -Ux API_KEY «"abc"»`,
		`test -f x; and set -x TOKEN «abc»`,
		`abbr api 'curl -H "Authorization: token «abc»"'`,
		`set -gx TOKEN (pass show x); set -q TOKEN OTHER; set -gx SECRET $OTHER; set -g fish_key_bindings fish_vi_key_bindings`,
	},
	".config/fish/fish_variables": {
		"SETUVAR --export API_TOKEN«:abc\\x2d1»\nSETUVAR fish_color_keyword:blue\nSETUVAR DB«:pg\\x3a//me\\x3apw\\x40db»",
	},
	".env.local": {
		"NAME=O'Brien\nPASSWORD=«a b&c;d» # note\nexport API_KEY = «'x'»",
		"PASSWORD=«ab$cd/ef»\nADMIN_TOKEN=«$2b$10$N9qo8uLOickgx2ZMRZoMye/IjZAgcfl7p92ldGxad68»",
		"PRIVATE_KEY=«\"one\ntwo\"»\nPORT=80",
		"NOTIFY=«https://chat.example.net/hooks/x7Zk2Lw9Xp4Rt8Vb3Nc6»\nVENDOR=«q7Zk2Lw9Xp4Rt8Vb3Nc6»",
		"#SECRET=«a#b»\nURL=«redis://:pw@host»\nTOKEN=${OTHER}",
	},
	".gitconfig": {
		"[github]\n\tuser = me\n\ttoken = «abc» ; note\n[user]\n\tsigningkey = ABCD1234\n[credential]\n\thelper = store",
		"[sendemail] smtpPass = \"«a;b»\"\n# password = «old»",
		"[url \"https://me:«pw»@example.com/\"]\n\tinsteadOf = https://example.com/",
		"[http]\n\textraHeader = Authorization: Basic «dXNlcjpw»\n\tproxy = http://me:«pw»@proxy:80",
		"[a]\n\tsecret = «one\\\ntwo»",
	},
	".npmrc": {"//registry.example.com/:_authToken=«abc»\n_auth=\"«dXNlcjpw==»\"\nalways-auth=true\n//b/:_authToken=${NPM_TOKEN}\n;_password=«x»"},
	".pypirc": {
		"[pypi]\nusername = __token__\npassword = «a #b»\n[b]\n  password: «c»\n  username: me",
		"[a]\npassword =\n  «one\n  two»\nuser = me",
	},
	".config/x/config.toml": {
		"[a]\ntoken = \"«a\\\"b»\" # note\npassword = «123456»\nmax_tokens = 100\n# secret = '«old»'",
		"secret = \"\"\"«\none\ntwo»\"\"\"\nb = { api_key = '«x»', n = 1 }\na.\"password\" = \"«y»\"",
		"token = [\n \"«a»\", # first\n \"«b»\",\n]\nkey = \"Return\"",
	},
	".config/x/config.yaml": {
		"a:\n  token: «abc» # note\n  password: '«it''s»'\n  user: me\n  # secret: «old»",
		"secret: «|\n  one\n  # two»\nnext: 1",
		"password: «one\n  two»\ntoken:\n  «abc»\nb: {token: «x», n: 1}",
		"env:\n- name: API_TOKEN\n  value: «abc»\n- API_KEY=«def»\npassword: &p «x»\ntoken: *p",
		"auth:\n  user: me\n  type: basic\ntokens:\n  - «a1b2c3d4e5f6g7h8i9»\nurl: https://me:«pw»@host",
	},
	".config/x/config.json": {
		`{"a": {"accessToken": "«a\"b»", "password": «1234», "auth": true, "token": null}, "key": "ctrl+k"}`,
		`{"args": ["--token", "«abc»"], "headers": {"Authorization": "«Bearer x»"}, "x": "«` + githubToken + `»"}`,
		`{"github-oauth": {"github.com": "«a1b2c3d4e5f6g7h8i9»"}}`,
	},
	"settings.jsonc": {"{\n// \"token\": \"«old»\",\n/* it's */ \"secret\":\n\"«x»\",}"},
	".vimrc":         {"let g:api_token = '«abc»'\nlet $OPENAI_API_KEY=\"«def»\"\n\" let g:password = \"«old»\"\nlet token = other\nlet g:leader_key = ','"},
	"init.lua":       {`vim.env.API_KEY = "«abc»"; t = { ["token"] = '«d»', key = "<leader>x", secret = os.getenv("X") }; vim.fn.setenv("TOKEN", "«e»")`},
	".emacs":         {`(setq gptel-api-key "«abc»") (setenv "GH_TOKEN" "«def»") (message "no token" "x")`},
	".tmux.conf":     {"set-environment -g API_TOKEN «abc»\nset -g @weather-api-key «'def'»\nset -g mode-keys vi\nbind-key x kill-pane"},
	".cshrc":         {"setenv TOKEN «abc»\nset password = «def»"},
	".msmtprc":       {"user me\npassword «abc»\nsmtp_pass = «d e;f»\ntoken: «ghi»"},
}

var unmark = strings.NewReplacer("«", "", "»", "")

// marked writes a text as in samples.
func marked(name, text string) string {
	doc := detect.Scan(name, []byte(text))
	with := make([]placeholder, len(doc.Findings))
	for i, f := range doc.Findings {
		with[i] = placeholder{"«", f.In(text), "»"}
	}
	out, _ := replaceSecrets(doc, with)
	return string(out)
}

func TestFindsSecrets(t *testing.T) {
	for name, texts := range samples {
		for _, text := range texts {
			for _, want := range []string{text, text + "\n", "\ufeff" + text, strings.ReplaceAll(text+"\n", "\n", "\r\n")} {
				if got := marked(strings.ToUpper(name), unmark.Replace(want)); got != want {
					t.Errorf("%s:\n got %q\nwant %q", name, got, want)
					break
				}
				checkRoundTrip(t, name, []byte(unmark.Replace(want)))
			}
		}
	}
}

func TestMaskedAndStrippedTextHoldsNothing(t *testing.T) {
	for name, texts := range samples {
		for _, text := range texts {
			masked, _ := masker.Mask(name, []byte(unmark.Replace(text)))
			stripped, _ := Strip(name, []byte(unmark.Replace(text)))
			for _, out := range [][]byte{masked, stripped} {
				if Holds(name, out) {
					t.Errorf("%s: still secret: %q", name, marked(name, string(out)))
				}
			}
		}
	}
}

func TestPlaceholderDependsOnSpaceFileAndName(t *testing.T) {
	mask := func(m Masker, name, text string) string {
		masked, _ := m.Mask(name, []byte(text))
		return string(masked[bytes.LastIndex(masked, []byte(markPrefix)):][:markLength])
	}
	first := mask(masker, ".zshrc", "TOKEN=one")
	if mask(masker, ".zshrc", "\nSECRET=x TOKEN='a longer one'") != first {
		t.Error("the value or the position changed the placeholder")
	}
	for _, other := range []string{mask(NewMasker("x"), ".zshrc", "TOKEN=one"), mask(masker, ".bashrc", "TOKEN=one"), mask(masker, ".zshrc", "SECRET=one")} {
		if other == first {
			t.Error("another space, file or name has the same placeholder")
		}
	}
	if mask(masker, ".gitconfig", "[url \"https://me:one@h\"]\ntoken=x") != mask(masker, ".gitconfig", "[url \"https://me:two@h\"]\ntoken=x") {
		t.Error("a password in the section's name changed the placeholder")
	}
}

func TestDisplay(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{".zshrc", `export TOKEN='abc'`, `export TOKEN="‹masked›"`},
		{".zshrc", `curl -H 'X-Token: abc' x`, `curl -H 'X-Token: ‹masked›' x`},
		{"config.fish", `set -x TOKEN abc`, `set -x TOKEN "‹masked›"`},
		{"fish_variables", `SETUVAR TOKEN:abc`, `SETUVAR TOKEN:‹masked›`},
		{".npmrc", `_authToken=abc`, `_authToken=‹masked›`},
	} {
		masked, _ := masker.Mask(c.name, []byte(c.text))
		if got := masker.Display(string(masked)); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestUTF16IsMaskedWhole(t *testing.T) {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeffTOKEN=abc\r\n")) {
		data = append(data, byte(unit), byte(unit>>8))
	}
	if masked, _ := masker.Mask(".env", data); masker.Display(string(masked)) != "# ‹masked›\n" {
		t.Errorf("got %q", masked)
	}
	checkRoundTrip(t, ".env", data)
}

func BenchmarkMask(b *testing.B) {
	const function = "# Show the branch.\nprompt_info() {\n  local ref key=up\n  ref=$(git symbolic-ref --short HEAD 2>/dev/null) || return 0\n" +
		"  echo \"${PROMPT_PREFIX}${ref:gs/%/%%}\"\n}\nalias gco='git checkout'\n"
	data := []byte(strings.Repeat(function, 500) + "export GH_TOKEN=" + githubToken + "\n")
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		masker.Mask(".zshrc", data)
	}
}
