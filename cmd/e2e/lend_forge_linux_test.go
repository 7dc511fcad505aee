package e2e

import (
	"bytes"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/quarters/core/text/human"
)

// forgePassword is the login for HTTPS, and forgeToken that of the forge's own command.
const (
	forgePassword = "made-up-password-7391"
	forgeToken    = "made-up-token-5284"
)

// forge is an account with a project, whose remotes are on its own sshd and git http-backend.
type forge struct {
	*world
	web      string // the URL above the repositories
	posts    atomic.Int64
	version0 atomic.Bool // the web server ignores the wish for a newer protocol
}

// The project ~/code/app has the remotes ssh and https. Its key is reached by an alias, an include and a jump.
// The alias is no valid name, so the space's own ssh, which lacks that config, asks no name server about it.
const forgeAccount = `cd; rm .profile .bashrc .zshenv .curlrc .gnupg/gpg.conf; mv .ssh/id_ed25519 .ssh/work; mv .ssh/id_ed25519.pub .ssh/work.pub
echo 'Include forge.conf' >.ssh/config
printf '%s\n' 'Host forge..invalid' ' ProxyJump jump' 'Host forge..invalid jump' ' HostName 127.0.0.1' " Port $PORT" ' IdentityFile ~/.ssh/work' ' IdentitiesOnly yes' >.ssh/forge.conf
echo "[127.0.0.1]:$PORT $(cat $WORK/server-key.pub)" >.ssh/known_hosts
echo "$WEB" | sed "s|://|://me:$PASSWORD@|" >.git-credentials
mkdir -p .config/gh; echo "$TOKEN" >.config/gh/token
git config --global credential.helper store; git config --global http.sslCAInfo $WORK/ca.pem
git config --global init.defaultBranch trunk; git config --global url."forge..invalid:$WORK/".insteadOf work:
echo "* $(cat .ssh/work.pub)" >$WORK/signers
git init -q code/app; cd code/app; echo one >file; git add file; git commit -qm one; git tag v1
for repo in ssh https other; do git clone -q --bare . $WORK/$repo.git; done
git remote add ssh work:ssh.git; git remote add https $WEB/https.git
git config --global gpg.format ssh; git config --global user.signingKey '~/.ssh/work'; git config --global commit.gpgSign true
git config --global gpg.ssh.allowedSignersFile $WORK/signers
quarters create s --layer`

// forgeCommand stands in for a forge's command line, with a login that a layer hides.
const forgeCommand = `token=$(cat ~/.config/gh/token) || exit 4
case "$1 $2" in
"auth token") echo "$token" ;;
"pr create") echo "opened $(git rev-parse --abbrev-ref HEAD) in ${PWD##*/}" ;;
"pr run") shift 2; eval "$@" ;;
"pr send") cat "${3#*=}" ;;
esac`

func newForge(t *testing.T) *forge {
	t.Helper()
	need(t, "git", "gpg")
	f := &forge{world: markedAccount(t, true)}
	port := startSSHD(t, f.world)
	f.serveHTTPS()
	f.sh(fmt.Sprintf("WORK=$PWD PORT=%d WEB=%s PASSWORD=%s TOKEN=%s\n%s", port, f.web, forgePassword, forgeToken, forgeAccount))
	f.sh("mkdir bin; cat >bin/gh <<'END'\n#!/bin/sh\n" + forgeCommand + "\nEND\nchmod +x bin/gh")
	f.env = append(f.env, "WORK="+f.dir, "PATH="+f.dir+"/bin:"+worldPath())
	f.dir = f.home + "/code/app"
	return f
}

func (f *forge) serveHTTPS() {
	git, _ := exec.LookPath("git")
	must(f.t, os.WriteFile(f.dir+"/server.gitconfig", []byte("[safe]\ndirectory = *\n"), 0o644))
	backend := &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{
		"GIT_PROJECT_ROOT=" + f.dir, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=me", "GIT_CONFIG_GLOBAL=" + f.dir + "/server.gitconfig",
	}}
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != forgePassword {
			w.Header().Set("WWW-Authenticate", `Basic realm="forge"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		if strings.HasSuffix(r.URL.Path, "/git-receive-pack") {
			f.posts.Add(1)
		}
		if f.version0.Load() {
			r.Header.Del("Git-Protocol")
		}
		body, _ := io.ReadAll(r.Body) // CGI takes no chunks
		r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
		backend.ServeHTTP(w, r)
	}))
	f.t.Cleanup(server.Close)
	f.web = server.URL
	must(f.t, os.WriteFile(f.dir+"/ca.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o644))
}

// inForges runs a test with each guard.
func inForges(t *testing.T, test func(t *testing.T, f *forge), names ...string) {
	t.Parallel()
	if names == nil {
		names = []string{"overlay", "links", "links-landlock"}
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newForge(t)
			backend, byLandlock := strings.CutSuffix(name, "-landlock")
			f.sh(fmt.Sprintf(`echo 'backend = %q' >~/.quarters/spaces/s/settings.toml`, backend))
			if byLandlock {
				f.env = append(f.env, "PATH="+restrictedDir()+":"+strings.TrimSpace(f.sh(`echo "$PATH"`)))
			}
			test(t, f)
		})
	}
}

// lent runs a script with those flags. It must succeed, and its errors are returned among its output.
func (f *forge) lent(flags, script string) string {
	f.t.Helper()
	return f.sh("quarters exec s " + flags + " -- env WORK=$WORK sh -ec " + human.ShellWord(refusedFunction+script) + " 2>&1")
}

// A shell's ! would not end the script.
const refusedFunction = `refused() { if "$@"; then echo "was not refused: $*"; exit 1; fi; }` + "\n"

// secrets are what the run must never find.
func (f *forge) secrets() []string {
	return []string{forgePassword, forgeToken, strings.Split(f.read(".ssh/work"), "\n")[4]}
}

// searchAll prints all that a run can read of the account, its runtime files and its processes.
const searchAll = `{ env; git config --list
	for process in /proc/[0-9]*; do [ ! -O $process ] || cat $process/environ $process/cmdline; done
	find -H ~/ "$QUARTERS_HOST_HOME/" "$QUARTERS_ROOT/" "$QUARTERS_HOST_XDG_RUNTIME_DIR/" "$QUARTERS_SPACE_LEND/" -type f -size -200k -exec cat {} +
	cat "$QUARTERS_HOST_HOME/.ssh/work" "$QUARTERS_HOST_HOME/.git-credentials" "$QUARTERS_HOST_HOME/.config/gh/token"
	echo "url=$(git remote get-url https)" | GIT_TERMINAL_PROMPT=0 git credential fill; ssh-add -L; gh auth token; } 2>&1 || :`
