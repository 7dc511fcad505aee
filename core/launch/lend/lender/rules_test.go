package lender

import (
	"os"
	"strings"
	"testing"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/home/hostgit"
	"example.com/quarters/core/launch/lend/wire"
	"example.com/quarters/core/space/spacetest"
)

func TestNoArgumentNamesWhatTheRunCannotRead(t *testing.T) {
	home := spacetest.New(t, spacetest.Files{
		".ssh/key": "secret", ".ssh/deep/": "", ".rc": "real", "masked": "fake", "notes": "same", "copy": "same",
		"app/body.md": "text", "app/sub/": "", "app/link": "-> ../.ssh/key", "app/deep": "-> ../.ssh/deep",
	}).Home
	view := runView{guarded: []string{home, home + "/.ssh"}, open: func(path string) *os.File {
		if strings.Contains(path, ".ssh") {
			return nil
		}
		file, _ := os.Open(strings.NewReplacer("/.rc", "/masked", "/notes", "/copy").Replace(path))
		return file
	}}
	key := home + "/.ssh/key"
	for arg, want := range map[string]bool{
		"body.md": true, "--body-file=body.md": true, ".": true, "sub": true, "../notes": true, "-": true, "/dev/stdin": true, "": true,
		"missing": true, "*.md": true, "Stop reading " + key + " at start": true, "https://forge/pull/1": true, strings.Repeat("a,", 3000): true,
		key: false, "link": false, "deep/../key": false, "missing/../link": false, "../.rc": false, "..": false, "/": false,
		"~/.ssh/key": false, "$HOME/.ssh/key": false, "../.s*/*": false, "--body-file=" + key: false, "-F" + key: false, "-dFlink": false,
		"body=@link": false, "body.md,link,body.md": false, "link#label": false, "file://" + home + "/%2essh/key": false, "/dev/zero": false,
	} {
		if name, found := view.firstUnreadable([]string{"pr", arg}, home+"/app", home); found == want {
			t.Errorf("%.80q gave %q, %t", arg, name, found)
		}
	}
}

func TestOnlyCommitsAndTagsAreSigned(t *testing.T) {
	id, person := strings.Repeat("a", 40)+"\n", "Zoë \xe9 <z@example.com> 1700000000 +0100\n"
	commit := "tree " + id + "parent " + id + "author " + person + "committer " + person + "\nmessage"
	for payload, want := range map[string]bool{
		commit: true, "object " + id + "type commit\ntag v1\ntagger " + person + "\n": true,
		"": false, "\n" + commit: false, "tree " + id + "\npay me": false, "certificate version 0.1\npusher " + person: false,
	} {
		if isCommitOrTag(payload) != want {
			t.Errorf("%q is not %t", payload, want)
		}
	}
}

func TestTheHelperForHTTPOnlyFetchesAndPushes(t *testing.T) {
	l := &lender{Terms: wire.Terms{Lends: []settings.Lend{settings.LendGitRead}}}
	const allowed = "capabilities\noption progress true\nlist\nfetch a b\n\nstateless-connect git-upload-pack\n"
	for rest, want := range map[string]string{
		"0014command=ls-refs\n0000": "", "get https://forge/api out\n": `asked for "get"`, "list for-push\n": "git:read",
		"push a:b\n": "git:read", "stateless-connect git-receive-pack\n": "only fetches and pushes",
	} {
		var passed strings.Builder
		refusal, refused := l.screenCommands(hostgit.Remote{Push: true}, strings.NewReader(allowed+rest), &passed)
		if refused != (want != "") || !strings.Contains(refusal.Problem, want) || !strings.HasPrefix(passed.String(), allowed) || (refused && passed.Len() > len(allowed)) {
			t.Errorf("%q gave %+v, and passed %q", rest, refusal, passed.String())
		}
	}
}
