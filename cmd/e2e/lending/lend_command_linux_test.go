package lending

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
	"example.com/quarters/platform/proc"
)

func TestALentCommandRunsOnTheHost(t *testing.T) {
	e2e.InForges(t, func(t *testing.T, f *e2e.Forge) {
		f.Sh(`mkdir sub; echo notes >~/notes; echo 'export API_TOKEN=` + e2e.ForgeToken + `' >~/.bashrc; echo 'PATH=$WORK/bin:$PATH' >~/.profile`)
		f.Env = append(f.Env, "PATH=.:"+f.Dir+"/tools:"+strings.TrimSpace(f.Sh(`echo "$PATH"`)), "OF_HOST=host")
		got := f.Lent("--lend 'gh pr'", `real=$QUARTERS_HOST_HOME
			mkdir tools; printf '#!/bin/sh\necho planted\n' >tools/cat; chmod +x tools/cat
			(cd sub; gh pr create); (cd /; gh pr create); bash -lc 'git switch -qc login; gh pr create'
			echo in | OF_RUN=run gh pr run 'cat; echo "[$OF_HOST $OF_RUN]"; echo err >&2; exit 7' || echo "status $?"
			(setsid sh -c 'sleep 0.1; gh pr run "echo orphan"' &) | grep orphan
			gh pr run cat <file >copy; cmp file copy
			seq 30000 >list; { read a; gh pr run 'read b'; wc -l; } <list
			gh pr run 'printf %s' "$(printf "'\351'")" | od -An -tx1
			gh pr send --body-file=file; gh pr send $real/notes
			ln -s $real/.ssh/work link
			for name in link ../../.ssh/work --body-file=$real/.bashrc -F$real/.git-credentials a=@~/.ssh/work '~/.ssh/w*' $real /proc/self/environ; do
				refused gh pr send "$name"
			done
			rm -r tools; refused gh auth token; refused gh prune`)
		e2e.WantMentions(t, got, "opened trunk in sub\nopened trunk in app\nopened login in app\nin\n[host ]\nerr\nstatus 7\norphan\n29998\n e9\none\nnotes\n",
			"quarters: gh was not run: it names link,", `Refused: "gh auth token" is not lent`)
		e2e.WantNone(t, got, append(f.Secrets(), "planted")...)
	})
}

func TestALentCommandsGitRunsNothingOfTheProjects(t *testing.T) {
	e2e.InForges(t, func(t *testing.T, f *e2e.Forge) {
		got := f.Lent("--lend 'gh pr' --lend git", `printf '#!/bin/sh\necho "$0" >>%s/ran; cat\n' $WORK >planted; chmod +x planted
			for hook in pre-commit pre-push post-checkout; do cp planted .git/hooks/$hook; done
			for key in core.fsmonitor filter.x.clean diff.x.textconv core.sshCommand; do git config $key $PWD/planted; done
			echo '* filter=x diff=x' >.gitattributes; echo two >file
			gh pr run 'git status -s; git diff; git switch -qc topic; git commit -qam two; git push -qu ssh topic' </dev/null
			refused gh pr run 'git push ssh :trunk'
			refused gh pr run '$(PATH=${PATH#*:} command -v git) status'
			refused gh pr run 'git -c "http.extraHeader=Authorization: Bearer $token" fetch https'`)
		e2e.WantMentions(t, got, " M file", "+two", "Pushed topic to ssh", "may not delete the default branch", "not a git repository", "was given a secret")
		e2e.WantMentions(t, f.Sh(`cat $WORK/ran 2>&1 || :; git config branch.topic.remote`), "No such file or directory\nssh\n")
	}, "overlay", "links")
}

func TestALendIsShownAndEndsWithItsLaunch(t *testing.T) {
	e2e.InForges(t, func(t *testing.T, f *e2e.Forge) {
		launch := f.Command("sh", "-c", `exec quarters exec s --lend git:read --lend 'gh pr' -- \
			sh -c 'echo $QUARTERS_SPACE_LEND >lend-dir; gh pr run "echo \$\$ >pid; exec sleep 600" & exec sleep 600'`)
		e2e.Must(t, launch.Start())
		var onHost proc.Process
		e2e.Eventually(t, "the lent command", func() (running bool) {
			text, _ := os.ReadFile(f.Dir + "/pid")
			pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
			onHost, running = proc.Lookup(pid)
			return running
		})
		e2e.WantMentions(t, f.OK("status"), "is lent gh pr, git:read, in "+f.Dir, "\n    "+f.Web+"/https.git\n")
		e2e.WantMentions(t, f.OK("status", "--json"), fmt.Sprintf(`"lent":[{"pid":%d,"lends":["gh pr","git:read"]`, launch.Process.Pid))
		manager := f.Terminal(130, 30, e2e.Binary)
		manager.Expect("gh pr, git:read, in ~/code/app")
		// A second launch shares the home, and not the lend.
		f.Lent("", `refused gh pr create; refused $(cat lend-dir)/bin/gh pr create; refused git fetch ssh`)
		// Nor is it for a program that no guard keeps from the socket.
		e2e.WantMentions(t, f.Sh(`$(cat lend-dir)/bin/gh pr create 2>&1 || :`), "only the programs of its own launch")

		e2e.Must(t, launch.Process.Kill())
		_ = launch.Wait()
		e2e.Eventually(t, "the lend to end", func() bool {
			return !onHost.Alive() && f.Sh(`ls ~/.quarters/spaces/s/lenders; ls -d $(cat lend-dir) || :`) == ""
		})
		e2e.WantMentions(t, f.OK("status", "--json"), `"lent":[]`)
	})
}

func TestTheRealGhOpensAPullRequest(t *testing.T) {
	e2e.Need(t, "gh")
	e2e.InForges(t, func(t *testing.T, f *e2e.Forge) {
		// gh sends all its requests to this socket.
		socket, created := strings.TrimSpace(f.Sh(`echo $WORK/api`)), make(chan string, 10)
		api := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch body, _ := io.ReadAll(r.Body); {
			case !strings.Contains(r.Header.Get("Authorization"), e2e.ForgeToken):
				w.WriteHeader(http.StatusUnauthorized)
			case bytes.Contains(body, []byte("createPullRequest")):
				created <- string(body)
				fmt.Fprint(w, `{"data":{"createPullRequest":{"pullRequest":{"url":"https://forge.invalid/acme/app/pull/1"}}}}`)
			default:
				const repository = `{"id":"1","name":"app","owner":{"login":"acme"},"defaultBranchRef":{"name":"trunk"},"viewerPermission":"WRITE"}`
				fmt.Fprintf(w, `{"data":{"repository":%s,"repo_000":%[1]s}}`, repository)
			}
		}))
		listener, err := net.Listen("unix", socket)
		e2e.Must(t, errors.Join(err, api.Listener.Close(), os.Chmod(socket, 0o777)))
		api.Listener = listener
		api.Start()
		t.Cleanup(api.Close)
		f.Sh(`rm $WORK/bin/gh; echo "http_unix_socket: $WORK/api" >~/.config/gh/config.yml
			printf 'forge.invalid:\n  user: me\n  oauth_token: %s\n' $(cat ~/.config/gh/token) >~/.config/gh/hosts.yml
			git remote add origin https://forge.invalid/acme/app.git; git update-ref refs/remotes/origin/trunk HEAD`)
		f.Env = append(f.Env, "GH_NO_UPDATE_NOTIFIER=1", "GH_TELEMETRY=false")
		got := f.Lent("--lend 'gh pr'", `git switch -qc fix; git commit -q --allow-empty -m 'Fix it'; git update-ref refs/remotes/origin/fix HEAD
			echo 'Why it matters' >$TMPDIR/body; gh pr create --fill --body-file $TMPDIR/body; refused gh auth token`)
		e2e.WantMentions(t, got, "/acme/app/pull/1")
		e2e.WantNone(t, got, e2e.ForgeToken)
		if len(created) == 0 {
			t.Fatal("no pull request was opened")
		}
		e2e.WantMentions(t, <-created, `"headRefName":"fix"`, `"title":"Fix it"`, "Why it matters")
	}, "overlay", "links")
}
