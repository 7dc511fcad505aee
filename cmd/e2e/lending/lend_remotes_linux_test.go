package lending

import (
	"os"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

const cameFromARun = "is not lent: it became a remote during a run"

func TestARemoteFromARunIsNotLentUntilTheUserSaysSo(t *testing.T) {
	e2e.InForges(t, func(t *testing.T, f *e2e.Forge) {
		f.Sh(`quarters create first --layer; for repo in module users; do git clone -q --bare . $WORK/$repo.git; done
			quarters exec first -- sh -ec 'git remote add more work:other.git
				git config -f .gitmodules submodule.a.path a; git config -f .gitmodules submodule.a.url work:module.git' 2>&1
			quarters home first apply --all; git remote get-url more; git remote add users work:users.git; git worktree add -q ../linked`)
		got := f.Lent("--lend git", `git fetch -q ssh; git fetch -q users; refused git ls-remote work:module.git; refused git fetch more`)
		e2e.WantMentions(t, got, "/module.git "+cameFromARun, "/other.git "+cameFromARun)
		e2e.WantNone(t, f.Sh(`ls ~/.quarters/remotes/runs`), ".json")

		f.Dir = f.Home + "/code/linked"
		got = f.Lent("--lend git", `refused git push more trunk`)
		_, advice, _ := strings.Cut(got, "run on the host: ")
		advice, _, _ = strings.Cut(advice, "\n")
		f.Lent("", advice)
		e2e.WantMentions(t, f.Lent("--lend git", `refused git push more trunk`), cameFromARun)
		f.Sh(advice)
		e2e.WantMentions(t, f.Lent("--lend git", `git push -q more HEAD`), "Pushed linked to more.")
	})
}

func TestARemoteFromARunThatGoesOnOrWasKilledIsNotLent(t *testing.T) {
	e2e.InForges(t, func(t *testing.T, f *e2e.Forge) {
		for name, killed := range map[string]bool{"running": false, "killed": true} {
			f.Sh(`git clone -q --bare . $WORK/` + name + `.git`)
			launch := f.Command("sh", "-c", `exec quarters exec s -- sh -c 'git remote add $0 work:$0.git; touch $0; exec cat' `+name)
			input, err := launch.StdinPipe()
			e2e.Must(t, err)
			e2e.Must(t, launch.Start())
			e2e.Eventually(t, "the remote", func() bool { _, err := os.Stat(f.Dir + "/" + name); return err == nil })
			if killed {
				e2e.Must(t, launch.Process.Kill())
				_ = launch.Wait()
			}
			f.Lent("--lend git", `refused git fetch `+name)
			input.Close()
			_ = launch.Wait()
			f.Sh(`git remote get-url ` + name + ` || quarters home s apply --all`)
			e2e.WantMentions(t, f.Lent("--lend git", `refused git fetch `+name), cameFromARun)
		}
		f.Sh(`: >~/.quarters/remotes/runs/0.json`)
		f.Lent("", "true")
		e2e.WantMentions(t, f.Sh(`! quarters exec s --lend git true 2>&1`), "cannot tell which remotes a run has added", "delete that file")
	}, "overlay", "links")
}

func TestASubmoduleThatARunClonedStaysLent(t *testing.T) {
	e2e.InForges(t, func(t *testing.T, f *e2e.Forge) {
		f.Sh(`git remote rename ssh origin; git submodule -q add ../other.git lib; git commit -qm lib; git submodule -q deinit lib; rm -r .git/modules`)
		f.Lent("--lend git", `git submodule -q update --init`)
		e2e.WantMentions(t, f.Lent("--lend git:all", `git -C lib commit -q --allow-empty -m inner; git -C lib push -q origin HEAD:trunk`), "Pushed trunk to lib/origin.")
	}, "overlay", "links")
}
