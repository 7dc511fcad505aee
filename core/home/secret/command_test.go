package secret

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestACommandIsRedactedAsAWhole(t *testing.T) {
	secretPart := regexp.MustCompile(`(?s)«.*?»`)
	// A bar stands between two words.
	for _, command := range []string{
		"tool|--password|«tea»|--verbose",
		"tool|--password|«a b;c'd $(e)»|next",
		"tool|--api-key=«a b»|--token|«q7Zk2Lw9Xp4Rt8Vb3Nc6Hd1Jf5»",
		"env|DB_PASSWORD=«tea kettle»|PORT=80|make",
		"mysql|-u|me|-p«tea&kettle»|shop",
		"sshpass|-p|«tea»|ssh|-p|2222|host",
		"docker|login|-u|me|-p|«tea kettle»|registry.example.net",
		"docker|run|-p|8080:80|-u|1000:1000|image",
		"redis-cli|-a|«kettle»|ping",
		"date|-u|+%H:%M:%SZ",
		"curl|-u|me:«tea kettle»|https://example.net",
		"curl|-ume:«kettle»|https://example.net",
		"curl|-fsSume:«kettle»|-Ume:«teapot»|https://example.net",
		"sh|-c|curl -su'me:«tea kettle»' https://example.net",
		"mysql|-p«u:tea kettle»|shop",
		"curl|-souser:name|https://example.net",
		"curl|-H|Authorization: «Bearer tea»|-H|X-Api-Key: «kettle»|-H|Accept: text/plain",
		"git|clone|https://me:«tea»@example.net/a.git",
		"npm|config|set|//registry.example.net/:_authToken|«kettle»",
		"sh|-c|cd /tmp; tool --password «tea» && echo done",
		"tool|«" + githubToken + "»",
		"tool|--password|«tea-kettle»|--again|«tea-kettle»",
		"claude|-p|mend the password form|--model|large",
		"mkdir|-p|a/b|",
		"gh|auth|login|--with-token|--hostname|example.net",
	} {
		want := strings.Split(secretPart.ReplaceAllString(command, shown), "|")
		if got := RedactCommand(strings.Split(unmark.Replace(command), "|")); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
