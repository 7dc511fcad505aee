package dotfiles

import (
	"strings"
	"testing"
)

func TestACompletionStaysWhole(t *testing.T) {
	const text = "#compdef fetch\n_arguments '--proxy-password=:password'\n"
	if got, safe := withoutSecrets(".oh-my-zsh/_fetch", []byte(text)); string(got) != text || !safe {
		t.Errorf("it became %q, safe: %v", got, safe)
	}
}

func TestCodeThatOnlyLooksLikeASecretStaysWhole(t *testing.T) {
	for name, text := range map[string]string{
		".zsh/time.zsh":    "alias now=\"date -u +%Y-%m-%dT%H:%M:%SZ\"\nstamp() { gdate -d \"$1\" -u '+%H:%M:%SZ'; echo %M:%SZ; }\n",
		".zsh/cloud.zsh":   "echo \"Try: cloud drop --access-key-id AccessKeyId\"\ncloud list --query 'Keys[].AccessKeyId'\n",
		".zsh/help.zsh":    "echo 'Give --api-key API_KEY once; --password is not enough'\n",
		".zsh/git.zsh":     "git -c core.askPass=ssh-askpass fetch\nlocal pat='^v[0-9]+x'\n[ $token = 'left-bracket1' ] && diff -u a:main b:main\n",
		".vim/syntax.vim":  "syn match toolToken \"<[a-z]*>\"\n",
		".shell/prompt":    "[ \"$PS1\" ] || return\nexport LAST_PWD=\"in:$PWD\"\n",
		".zsh/options.zsh": "_arguments '-u:user name' '--proxy-user=:user'\n",
	} {
		if got, safe := withoutSecrets(name, []byte(text)); string(got) != text || !safe {
			t.Errorf("%s became %q, safe: %v", name, got, safe)
		}
	}
}

func TestNoSecretComesThroughHoweverItsFileIsSaved(t *testing.T) {
	for name, text := range map[string]string{
		".ipython/db.py":   "import db\npassword = \"hunter2\"\n",
		".zsh/aliases.zsh": "# café\nexport DB_PASSWORD=hunter2\n",
		".zsh/_fetch":      "#compdef fetch\nlocal token=ghp_hunter2Qx81LmZr4Tb9Wc3Yd6Kf0Ng5Hj7Vs\n",
		".tool/login":      "user me\npassword hunter2\n",
		".tool/site.xml":   "<site>\n<password>hunter2</password>\n</site>\n",
	} {
		for _, saved := range []string{text, strings.ReplaceAll(text, "\n", "\r\n"), strings.TrimSuffix(text, "\n"), "\ufeff" + text} {
			if got, safe := withoutSecrets(name, []byte(saved)); safe && strings.Contains(string(got), "hunter2") {
				t.Errorf("%s comes as %q", name, got)
			}
		}
	}
}
