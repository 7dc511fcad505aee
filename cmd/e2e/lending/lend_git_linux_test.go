package lending

import (
	"fmt"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
	"example.com/quarters/core/launch/lend/wire"
)

func TestLentGitFetchesAndPushesAsTheHostWould(t *testing.T) {
	e2e.InForges(t, func(t *testing.T, f *e2e.Forge) {
		remotes := f.Sh(`git remote -v`)
		for _, remote := range []string{"ssh", "https"} {
			got := f.Lent("--lend git:all", strings.ReplaceAll(`git remote -v
				git fetch -q REMOTE; git switch -qc by-REMOTE REMOTE/trunk
				head -c 3000000 /dev/urandom >large; git add large; git commit -qm large
				git push -qu REMOTE HEAD; git push -q; git push -q --dry-run REMOTE HEAD:never
				git commit -q --amend -m amended; git push -q --force-with-lease
				git push -q REMOTE HEAD:trunk HEAD:refs/heads/spare; git push -q REMOTE :spare
				git tag -sm two REMOTE-2; git push -q REMOTE REMOTE-2
				git reset -q --hard HEAD~; git pull -q --ff-only; test -f large
				git clone -q --depth 1 "$(git remote get-url REMOTE)" $TMPDIR/REMOTE; cmp large $TMPDIR/REMOTE/large
				git -C $TMPDIR/REMOTE commit -q --allow-empty -m scratch; git -C $TMPDIR/REMOTE push -q
				git -c protocol.version=0 fetch -q REMOTE`, "REMOTE", remote))
			e2e.WantMentions(t, got, remotes, "Pushed by-"+remote+" to "+remote, "Pushed trunk, spare to", "Deleted spare on", "Force-pushed by-"+remote, "Pushed the tag "+remote+"-2")
			e2e.WantNone(t, got, "never", "Refused", "did not answer")
			e2e.WantMentions(t, f.Sh(fmt.Sprintf(`git config branch.by-%s.remote; git log --format='%%s %%G?' %[1]s/trunk; git tag -v %[1]s-2 2>&1`, remote)),
				remote+"\nscratch N\namended G\none N\n", "Good")
		}
		f.Version0.Store(true)
		f.Lent("--lend git:read --confine", `git clone -q "$(git remote get-url https)" $TMPDIR/old; test -f $TMPDIR/old/large`)
		e2e.WantNone(t, f.Lent("--lend git --lend 'gh pr'", "git fetch -q --all; "+e2e.SearchAll), f.Secrets()...)
		e2e.WantMentions(t, f.OK("home", "s"), "No changes")
	})
}

func TestALentPushKeepsTheDefaultBranchAndTheTags(t *testing.T) {
	e2e.InForges(t, func(t *testing.T, f *e2e.Forge) {
		const served = `git ls-remote $WORK/ssh.git; git ls-remote $WORK/https.git; ls -R $WORK/*.git/objects`
		f.Sh(`for repo in ssh https; do git -C $WORK/$repo.git symbolic-ref refs/heads/master refs/heads/trunk; done`)
		before := f.Sh(served)
		f.Sh(`git commit -q --amend -m rewritten; git tag -f v1; git branch other`)
		for _, remote := range []string{"ssh", "https"} {
			got := f.Lent("--lend git:all", strings.ReplaceAll(`refused git push -f REMOTE trunk other; refused git push REMOTE :trunk
				refused git push -f REMOTE v1; refused git push REMOTE :v1; refused git push --mirror REMOTE
				refused git push -f REMOTE trunk:master; refused git push REMOTE :master
				git replace -f --graft HEAD $(git ls-remote REMOTE HEAD | cut -f1); refused git push REMOTE +trunk`, "REMOTE", remote))
			e2e.WantMentions(t, got,
				"trunk -> trunk (quarters: a lent push may not rewrite the default branch)", "other -> other (quarters: another ref was refused)",
				"(quarters: a lent push may not delete the default branch)", "may not rewrite a tag", "may not delete a tag",
				"quarters: Refused: the push of the tag v1 to "+remote)
			e2e.WantNone(t, got, "Pushed", "git:all", "fatal", "credential helper")
			e2e.WantMentions(t, f.Lent("--lend git:read", "git fetch -q "+remote+"; refused git push "+remote+" other"), "git:read lends no push to "+remote)
		}
		if after := f.Sh(served); after != before || f.Posts.Load() > 0 {
			t.Errorf("%d pushes were posted, and the servers went from:\n%s\nto:\n%s", f.Posts.Load(), before, after)
		}
	}, "overlay")
}

func TestOnlyTheRemotesAtLaunchAreLent(t *testing.T) {
	e2e.InForges(t, func(t *testing.T, f *e2e.Forge) {
		// What an earlier run might have left.
		f.Sh(`for key in core.sshCommand credential.helper gpg.ssh.program core.askPass; do git config $key "$WORK/bin/planted"; done
			printf '#!/bin/sh\n! cat ~/.ssh/work >/dev/null 2>&1 || touch %s/ran; exit 1\n' $WORK >$WORK/bin/planted; chmod +x $WORK/bin/planted
			git config remote.https.pushurl nowhere`)
		got := f.Lent("--lend git:all", `git fetch -q --all; git commit -q --allow-empty -m two; git push -q ssh trunk
			git config --unset core.askPass; export GIT_TERMINAL_PROMPT=0; web=$(git remote get-url https)
			refused git push $web trunk
			refused git ls-remote work:other.git; refused git ls-remote ${web%/*}/other.git
			git remote set-url ssh work:other.git; refused git push ssh trunk
			refused ssh forge..invalid true; refused ssh forge..invalid "git-upload-pack '$WORK/ssh.git'" </dev/null`)
		e2e.WantMentions(t, got, "/other.git is not lent: it was no remote of the project at launch", "Refused: "+f.Web+"/other.git", "https is lent only for fetching",
			"ignores the project's own core.sshcommand, credential.helper, gpg.ssh.program")
		e2e.WantNone(t, got, "--lend git")
		f.Sh(`test ! -e $WORK/ran; test $(git -C $WORK/other.git rev-list --count trunk) = 1`)
	})
}

func TestSubmodulesWorkTreesAndLoginsInURLsAreLent(t *testing.T) {
	e2e.InForges(t, func(t *testing.T, f *e2e.Forge) {
		f.Sh(`git remote rename ssh origin; git submodule -q add ../other.git lib; git commit -qm lib
			git submodule -q deinit lib; rm -r .git/modules ~/.git-credentials
			git config --global url."` + strings.Replace(f.Web, "://", "://me:"+e2e.ForgePassword+"@", 1) + `/".insteadOf ` + f.Web + `/`)
		got := f.Lent("--lend git:all", `git submodule -q update --init; git -C lib commit -q --allow-empty -m inner; git -C lib push -q origin HEAD:trunk
			git push -q https trunk`)
		e2e.WantMentions(t, got, "Pushed trunk to lib/origin.", "Pushed trunk to https.")
		f.Sh(`git worktree add -q ../linked; git config core.sshCommand 'ssh -i ~/.ssh/work -o IdentitiesOnly=yes'; sed -i /Identit/d ~/.ssh/forge.conf
			sed -i '/ProxyJump/d' ~/.ssh/forge.conf`)
		f.Dir = f.Home + "/code/linked"
		f.Lent("--lend git", `git commit -q --allow-empty -m linked; git push -q origin HEAD`)
		e2e.WantMentions(t, f.Sh(`git -C $WORK/other.git log -1 --format='%s %G?'; git -C $WORK/ssh.git log -1 --format='%s %G?' linked`), "inner G\nlinked G\n")
	}, "overlay", "links")
}

func TestWithNothingLentGitCommitsAndSaysHowToPush(t *testing.T) {
	e2e.InForges(t, func(t *testing.T, f *e2e.Forge) {
		f.Sh(`git config tag.gpgSign true`)
		e2e.WantMentions(t, f.Lent("", `git commit -q --allow-empty -m two; git tag v2; git cat-file commit HEAD | grep -c gpgsig || :`), "0\n")
		for _, flags := range []string{"", "--lend 'gh pr'"} {
			for _, command := range []string{"fetch ssh", "push ssh trunk", "fetch https"} {
				e2e.WantMentions(t, f.Lent(flags, "GIT_TERMINAL_PROMPT=0 refused git "+command), "quarters: "+wire.LendGitHint)
			}
		}
	}, "overlay", "links")
}

func TestALentLoginIsSavedNowhere(t *testing.T) {
	e2e.InForges(t, func(t *testing.T, f *e2e.Forge) {
		f.Sh(`for helper in 'store --file ~/.logins' '!git credential-store --file ~/.more' "cache --timeout 5 --socket $WORK/cache/socket"; do
			git config --global --add credential.helper "$helper"; done`)
		e2e.WantNone(t, f.Lent("--lend git", "git fetch -q https; git push -q https trunk:copy; "+e2e.SearchAll), f.Secrets()...)
		f.Sh(`test ! -e ~/.logins; test ! -e ~/.more; test ! -e $WORK/cache`)
	}, "overlay")
}
