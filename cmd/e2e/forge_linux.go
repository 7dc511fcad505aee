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

// ForgePassword is the login for HTTPS, and ForgeToken that of the forge's own command.
const (
	ForgePassword = "made-up-password-7391"
	ForgeToken    = "made-up-token-5284"
)

// Forge is an account with a project, whose remotes are on its own sshd and git http-backend.
type Forge struct {
	*World
	Web      string // the URL above the repositories
	Posts    atomic.Int64
	Version0 atomic.Bool // the web server ignores the wish for a newer protocol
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

// NewForge starts the servers, and leaves the account in its project, with the layered space s.
func NewForge(t *testing.T) *Forge {
	t.Helper()
	Need(t, "git", "gpg")
	f := &Forge{World: MarkedAccount(t, true)}
	port := StartSSHD(t, f.World)
	f.serveHTTPS()
	f.Sh(fmt.Sprintf("WORK=$PWD PORT=%d WEB=%s PASSWORD=%s TOKEN=%s\n%s", port, f.Web, ForgePassword, ForgeToken, forgeAccount))
	f.Sh("mkdir bin; cat >bin/gh <<'END'\n#!/bin/sh\n" + forgeCommand + "\nEND\nchmod +x bin/gh")
	f.Env = append(f.Env, "WORK="+f.Dir, "PATH="+f.Dir+"/bin:"+WorldPath())
	f.Dir = f.Home + "/code/app"
	return f
}

func (f *Forge) serveHTTPS() {
	git, _ := exec.LookPath("git")
	Must(f.T, os.WriteFile(f.Dir+"/server.gitconfig", []byte("[safe]\ndirectory = *\n"), 0o644))
	backend := &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{
		"GIT_PROJECT_ROOT=" + f.Dir, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=me", "GIT_CONFIG_GLOBAL=" + f.Dir + "/server.gitconfig",
	}}
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != ForgePassword {
			w.Header().Set("WWW-Authenticate", `Basic realm="forge"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		if strings.HasSuffix(r.URL.Path, "/git-receive-pack") {
			f.Posts.Add(1)
		}
		if f.Version0.Load() {
			r.Header.Del("Git-Protocol")
		}
		body, _ := io.ReadAll(r.Body) // CGI takes no chunks
		r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
		backend.ServeHTTP(w, r)
	}))
	f.T.Cleanup(server.Close)
	f.Web = server.URL
	Must(f.T, os.WriteFile(f.Dir+"/ca.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o644))
}

// InForges runs a test with each guard.
func InForges(t *testing.T, test func(t *testing.T, f *Forge), names ...string) {
	t.Parallel()
	if names == nil {
		names = []string{"overlay", "links", "links-landlock"}
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := NewForge(t)
			backend, byLandlock := strings.CutSuffix(name, "-landlock")
			f.Sh(fmt.Sprintf(`echo 'backend = %q' >~/.quarters/spaces/s/settings.toml`, backend))
			if byLandlock {
				f.Env = append(f.Env, "PATH="+RestrictedDir()+":"+strings.TrimSpace(f.Sh(`echo "$PATH"`)))
			}
			test(t, f)
		})
	}
}

// Lent runs a script with those flags. It must succeed, and its errors are returned among its output.
func (f *Forge) Lent(flags, script string) string {
	f.T.Helper()
	return f.Sh("quarters exec s " + flags + " -- env WORK=$WORK sh -ec " + human.ShellWord(RefusedFunction+script) + " 2>&1")
}

// RefusedFunction defines refused, which wants its command to fail. A shell's ! would not end the script.
const RefusedFunction = `refused() { if "$@"; then echo "was not refused: $*"; exit 1; fi; }` + "\n"

// Secrets are what the run must never find.
func (f *Forge) Secrets() []string {
	return []string{ForgePassword, ForgeToken, strings.Split(f.Read(".ssh/work"), "\n")[4]}
}

// SearchAll prints all that a run can read of the account, its runtime files and its processes.
const SearchAll = `{ env; git config --list
	for process in /proc/[0-9]*; do [ ! -O $process ] || cat $process/environ $process/cmdline; done
	find -H ~/ "$QUARTERS_HOST_HOME/" "$QUARTERS_ROOT/" "$QUARTERS_HOST_XDG_RUNTIME_DIR/" "$QUARTERS_SPACE_LEND/" -type f -size -200k -exec cat {} +
	cat "$QUARTERS_HOST_HOME/.ssh/work" "$QUARTERS_HOST_HOME/.git-credentials" "$QUARTERS_HOST_HOME/.config/gh/token"
	echo "url=$(git remote get-url https)" | GIT_TERMINAL_PROMPT=0 git credential fill; ssh-add -L; gh auth token; } 2>&1 || :`
