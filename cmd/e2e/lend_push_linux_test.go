package e2e

import (
	"strings"
	"testing"
)

const needsAll = ". For that, launch with: --lend git:all"

// onEachRemote runs a test over ssh and over HTTPS, with that remote named origin.
func onEachRemote(t *testing.T, test func(t *testing.T, f *forge)) {
	t.Parallel()
	for _, remote := range []string{"ssh", "https"} {
		t.Run(remote, func(t *testing.T) {
			t.Parallel()
			f := newForge(t)
			f.sh(`git remote rename ` + remote + ` origin`)
			test(t, f)
		})
	}
}

func (f *forge) commitOf(revision string) string {
	return strings.TrimSpace(f.sh("git rev-parse " + revision))
}

func TestALentPushLeavesTheDefaultBranchAndOthersCommitsAlone(t *testing.T) {
	onEachRemote(t, func(t *testing.T, f *forge) {
		f.sh(`git switch -qc theirs; git commit -q --allow-empty -m theirs; git push -q origin theirs`)
		before := f.sh(`git ls-remote origin`)
		got := f.lent("--lend git", `git commit -q --allow-empty -m more; refused git push origin HEAD:trunk HEAD:refs/heads/spare
			refused git push -f origin trunk:theirs; refused git push origin :theirs; refused git push origin HEAD:refs/notes/commits`)
		wantMentions(t, got,
			"HEAD -> trunk (quarters: a lent push may not push to the default branch"+needsAll+")",
			"quarters: Refused: the push of theirs to origin: a lent push may not rewrite a branch that this space did not create"+needsAll,
			"may not delete a branch that this space did not create"+needsAll, "may not create a ref that is neither a branch nor a tag"+needsAll)
		wantText(t, f.sh(`git ls-remote origin`), strings.TrimSpace(before))

		// To add to a branch does not make it the space's own.
		got = f.lent("--lend git", `git push -q origin theirs; refused git push -f origin trunk:theirs; git tag -m two v2; git push -q origin v2`)
		wantMentions(t, got, "Pushed theirs to origin.", "did not create", "Pushed the tag v2 to origin.")

		got = f.lent("--lend git:all", `git push -qf origin trunk:theirs; git push -q origin :theirs; git push -q origin HEAD:trunk`)
		wantMentions(t, got, "Force-pushed theirs to origin. It was at "+f.commitOf("theirs"),
			"Deleted theirs on origin. It was at "+f.commitOf("trunk"), "Pushed trunk to origin.")
		wantNone(t, got, "Pushed theirs")
	})
}

func TestASpaceRewritesItsOwnBranchUntilSomeoneElsePushes(t *testing.T) {
	const amend = `git commit -q --amend --allow-empty -m "$(git log -1 --format=%s) again"; `
	onEachRemote(t, func(t *testing.T, f *forge) {
		f.lent("--lend git", `git switch -qc mine; git commit -q --allow-empty -m mine; git push -qu origin mine mine:spare`)
		first := f.commitOf("mine")

		f.sh(`quarters rename s old; quarters create s --layer; git remote rename origin renamed`)
		wantMentions(t, f.lent("--lend git", `refused git push renamed :spare`), "did not create")
		f.sh(`quarters rm s --confirm s; quarters rename old s; git remote rename renamed origin`)

		// The same name on another remote is another branch.
		f.sh(`git remote add other work:other.git; git push -q other mine`)
		got := f.lent("--lend git", amend+`git push -qf origin mine; git push -q origin :spare; refused git push -f other mine`)
		wantMentions(t, got, "Force-pushed mine to origin. It was at "+first, "Deleted spare on origin. It was at "+first, "did not create")

		f.sh(`git commit -q --allow-empty -m users; git push -q origin mine`)
		got = f.lent("--lend git", `refused git push origin :mine; git commit -q --allow-empty -m more; git push -q origin mine; `+amend+`refused git push -f origin mine`)
		const shared = " a branch that someone else has pushed to since this space created it" + needsAll
		wantMentions(t, got, "may not delete"+shared, "Pushed mine to origin.", "may not rewrite"+shared)
		wantMentions(t, f.sh(`git fetch -q origin; git log --format=%s origin/mine`), "more\nusers\nmine again\n")
	})
}
