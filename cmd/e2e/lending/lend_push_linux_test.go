package lending

import (
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

const needsAll = ". For that, launch with: --lend git:all"

// onEachRemote runs a test over ssh and over HTTPS, with that remote named origin.
func onEachRemote(t *testing.T, test func(t *testing.T, f *e2e.Forge)) {
	t.Parallel()
	for _, remote := range []string{"ssh", "https"} {
		t.Run(remote, func(t *testing.T) {
			t.Parallel()
			f := e2e.NewForge(t)
			f.Sh(`git remote rename ` + remote + ` origin`)
			test(t, f)
		})
	}
}

func commitOf(f *e2e.Forge, revision string) string {
	return strings.TrimSpace(f.Sh("git rev-parse " + revision))
}

func TestALentPushLeavesTheDefaultBranchAndOthersCommitsAlone(t *testing.T) {
	onEachRemote(t, func(t *testing.T, f *e2e.Forge) {
		f.Sh(`git switch -qc theirs; git commit -q --allow-empty -m theirs; git push -q origin theirs`)
		before := f.Sh(`git ls-remote origin`)
		got := f.Lent("--lend git", `git commit -q --allow-empty -m more; refused git push origin HEAD:trunk HEAD:refs/heads/spare
			refused git push -f origin trunk:theirs; refused git push origin :theirs; refused git push origin HEAD:refs/notes/commits`)
		e2e.WantMentions(t, got,
			"HEAD -> trunk (quarters: a lent push may not push to the default branch"+needsAll+")",
			"quarters: Refused: the push of theirs to origin: a lent push may not rewrite a branch that this space did not create"+needsAll,
			"may not delete a branch that this space did not create"+needsAll, "may not create a ref that is neither a branch nor a tag"+needsAll)
		e2e.WantText(t, f.Sh(`git ls-remote origin`), strings.TrimSpace(before))

		// To add to a branch does not make it the space's own.
		got = f.Lent("--lend git", `git push -q origin theirs; refused git push -f origin trunk:theirs; git tag -m two v2; git push -q origin v2`)
		e2e.WantMentions(t, got, "Pushed theirs to origin.", "did not create", "Pushed the tag v2 to origin.")

		got = f.Lent("--lend git:all", `git push -qf origin trunk:theirs; git push -q origin :theirs; git push -q origin HEAD:trunk`)
		e2e.WantMentions(t, got, "Force-pushed theirs to origin. It was at "+commitOf(f, "theirs"),
			"Deleted theirs on origin. It was at "+commitOf(f, "trunk"), "Pushed trunk to origin.")
		e2e.WantNone(t, got, "Pushed theirs")
	})
}

func TestASpaceRewritesItsOwnBranchUntilSomeoneElsePushes(t *testing.T) {
	const amend = `git commit -q --amend --allow-empty -m "$(git log -1 --format=%s) again"; `
	onEachRemote(t, func(t *testing.T, f *e2e.Forge) {
		f.Lent("--lend git", `git switch -qc mine; git commit -q --allow-empty -m mine; git push -qu origin mine mine:spare`)
		first := commitOf(f, "mine")

		f.Sh(`quarters rename s old; quarters create s --layer; git remote rename origin renamed`)
		e2e.WantMentions(t, f.Lent("--lend git", `refused git push renamed :spare`), "did not create")
		f.Sh(`quarters rm s --confirm s; quarters rename old s; git remote rename renamed origin`)

		// The same name on another remote is another branch.
		f.Sh(`git remote add other work:other.git; git push -q other mine`)
		got := f.Lent("--lend git", amend+`git push -qf origin mine; git push -q origin :spare; refused git push -f other mine`)
		e2e.WantMentions(t, got, "Force-pushed mine to origin. It was at "+first, "Deleted spare on origin. It was at "+first, "did not create")

		f.Sh(`git commit -q --allow-empty -m users; git push -q origin mine`)
		got = f.Lent("--lend git", `refused git push origin :mine; git commit -q --allow-empty -m more; git push -q origin mine; `+amend+`refused git push -f origin mine`)
		const shared = " a branch that someone else has pushed to since this space created it" + needsAll
		e2e.WantMentions(t, got, "may not delete"+shared, "Pushed mine to origin.", "may not rewrite"+shared)
		e2e.WantMentions(t, f.Sh(`git fetch -q origin; git log --format=%s origin/mine`), "more\nusers\nmine again\n")
	})
}
