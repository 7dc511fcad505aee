package sshadapter

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/quarters/platform/account"
	"example.com/quarters/platform/proc/proctest"
)

func realSSH(t testing.TB) string {
	t.Helper()
	proctest.Need(t, "ssh")
	program, _ := exec.LookPath("ssh")
	return program
}

// unsafeToFuzz matches what would make ssh -G run a command, use the network, or open a file outside the test.
var unsafeToFuzz = regexp.MustCompile(`(?i)exec|canonical|include|\x00`)

// wantNoPasswdHome has the real ssh evaluate an adapted call. The -G comes first, so nothing connects.
func wantNoPasswdHome(t *testing.T, config string, args []string) {
	t.Helper()
	program, a := realSSH(t), adapter{runtime: t.TempDir(), home: t.TempDir()}
	if unsafeToFuzz.MatchString(strings.NewReplacer(`"`, "", "'", "", `\`, "").Replace(config + strings.Join(args, " "))) {
		t.Skip()
	}
	if err := os.CopyFS(a.file(""), fstest.MapFS{"config": {Data: []byte(config)}}); err != nil {
		t.Fatal(err)
	}
	adapted, err := a.ssh(program, append([]string{"-G"}, args...))
	if err != nil {
		return
	}
	settings, _ := exec.Command(program, adapted...).Output()
	passwdHome, _ := account.Home()
	for line := range strings.Lines(string(settings)) {
		keyword, value, _ := strings.Cut(line, " ")
		if !strings.HasSuffix(keyword, "file") && keyword != "controlpath" && keyword != "identityagent" {
			continue
		}
		named := strings.Contains(config+strings.Join(args, " "), filepath.Base(passwdHome))
		if strings.HasPrefix(value, "~/") || strings.HasPrefix(value, "%d") || (!named && strings.HasPrefix(value, passwdHome+"/")) {
			t.Errorf("ssh %q uses the passwd home: %s", adapted, line)
		}
	}
}

func FuzzConfig(f *testing.F) {
	for _, seed := range []string{
		"", "Host h\n IdentityFile ~/k\r\n", `IdentityFile "~"/k`, `IdentityFile ''~/k`, "=IdentityFile ~/k", `Identity"File"~/k`,
		`"" CertificateFile=%d/c`, "UserKnownHostsFile /a ~/b %d/c", "ControlPath ~/%C", "Match host x\nIdentityFile /k", "IdentityAgent\r~/a\f",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, config string) { wantNoPasswdHome(t, config, []string{"h"}) })
}

func FuzzArguments(f *testing.F) {
	for _, seed := range []string{
		"h", "-P|h", "-4vS%d/s|h", "-S|~/s|h", "h|-oIdentityFile=~/k", "-l|--|h|-i|k", "--|h|-i|k", "h|-o|\"UserKnownHostsFile\"~/k|true", "-Jj|h",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, joined string) {
		// -E writes a log, and -F reads any file.
		if strings.Contains(joined, "E") || strings.Contains(regexp.MustCompile(`\|"?[A-Za-z]+File|-o[A-Za-z]+File`).ReplaceAllString(joined, ""), "F") {
			t.Skip()
		}
		wantNoPasswdHome(t, "", strings.Split(joined, "|"))
	})
}
