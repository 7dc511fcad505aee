package e2e

import (
	"os"
	"strings"
	"testing"
)

const cameFromARun = "is not lent: it became a remote during a run"

func TestARemoteFromARunIsNotLentUntilTheUserSaysSo(t *testing.T) {
	inForges(t, func(t *testing.T, f *forge) {
		f.sh(`quarters create first --layer; for repo in module users; do git clone -q --bare . $WORK/$repo.git; done
			quarters exec first -- sh -ec 'git remote add more work:other.git
				git config -f .gitmodules submodule.a.path a; git config -f .gitmodules submodule.a.url work:module.git' 2>&1
			quarters home first apply --all; git remote get-url more; git remote add users work:users.git; git worktree add -q ../linked`)
		got := f.lent("--lend git", `git fetch -q ssh; git fetch -q users; refused git ls-remote work:module.git; refused git fetch more`)
		wantMentions(t, got, "/module.git "+cameFromARun, "/other.git "+cameFromARun)
		wantNone(t, f.sh(`ls ~/.quarters/remotes/runs`), ".json")

		f.dir = f.home + "/code/linked"
		got = f.lent("--lend git", `refused git push more trunk`)
		_, advice, _ := strings.Cut(got, "run on the host: ")
		advice, _, _ = strings.Cut(advice, "\n")
		f.lent("", advice)
		wantMentions(t, f.lent("--lend git", `refused git push more trunk`), cameFromARun)
		f.sh(advice)
		wantMentions(t, f.lent("--lend git", `git push -q more HEAD`), "Pushed linked to more.")
	})
}

func TestARemoteFromARunThatGoesOnOrWasKilledIsNotLent(t *testing.T) {
	inForges(t, func(t *testing.T, f *forge) {
		for name, killed := range map[string]bool{"running": false, "killed": true} {
			f.sh(`git clone -q --bare . $WORK/` + name + `.git`)
			launch := f.command("sh", "-c", `exec quarters exec s -- sh -c 'git remote add $0 work:$0.git; touch $0; exec cat' `+name)
			input, err := launch.StdinPipe()
			must(t, err)
			must(t, launch.Start())
			eventually(t, "the remote", func() bool { _, err := os.Stat(f.dir + "/" + name); return err == nil })
			if killed {
				must(t, launch.Process.Kill())
				_ = launch.Wait()
			}
			f.lent("--lend git", `refused git fetch `+name)
			input.Close()
			_ = launch.Wait()
			f.sh(`git remote get-url ` + name + ` || quarters home s apply --all`)
			wantMentions(t, f.lent("--lend git", `refused git fetch `+name), cameFromARun)
		}
		f.sh(`: >~/.quarters/remotes/runs/0.json`)
		f.lent("", "true")
		wantMentions(t, f.sh(`! quarters exec s --lend git true 2>&1`), "cannot tell which remotes a run has added", "delete that file")
	}, "overlay", "links")
}

func TestASubmoduleThatARunClonedStaysLent(t *testing.T) {
	inForges(t, func(t *testing.T, f *forge) {
		f.sh(`git remote rename ssh origin; git submodule -q add ../other.git lib; git commit -qm lib; git submodule -q deinit lib; rm -r .git/modules`)
		f.lent("--lend git", `git submodule -q update --init`)
		wantMentions(t, f.lent("--lend git:all", `git -C lib commit -q --allow-empty -m inner; git -C lib push -q origin HEAD:trunk`), "Pushed trunk to lib/origin.")
	}, "overlay", "links")
}
