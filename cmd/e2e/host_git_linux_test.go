package e2e

import "testing"

// Git passes over an included file that is missing, but stops at one that it may not read.
func TestGitWorksInALayerThatShowsTheLineForBindings(t *testing.T) {
	need(t, "git")
	inModes(t, func(t *testing.T, w *world, _ launchMode) {
		w.sh(`git config --global user.name Me; git config --global user.email me@home.example; git init -q own; mkdir acme globex
			quarters create acme; quarters bind acme acme
			quarters --root "$PWD/store" create globex; quarters --root "$PWD/store" bind globex globex`)
		wantText(t, w.sh(`cd own; $RUN git commit -q --allow-empty -m layered; git log --format=%ae`), "me@home.example")
		// The launch's own store is hidden wherever it is.
		w.sh(`export QUARTERS_ROOT="$PWD/store"; quarters create s --layer; cd own; $RUN git commit -q --allow-empty -m elsewhere
			$RUN sh -c 'echo "[alias] co = checkout" >>~/.gitconfig'; quarters home s apply --all`)
		wantText(t, w.sh(`git config alias.co; grep -c 'guard.gitconfig"$' ~/.gitconfig`), "checkout\n2")
	}, "overlay", "links", "links-landlock")
}

func TestTheHostsGitSignsInASealedSpace(t *testing.T) {
	t.Parallel()
	need(t, "git", "ssh-keygen")
	w := newGuestWorld(t)
	w.sh(`git init -q ~/app; mkdir tmp; quarters create acme --git-name A --git-email a@acme.example --ssh-key; quarters bind acme ~/app`)
	for _, setting := range []string{"confine", "home_view"} {
		w.write(".quarters/spaces/acme/settings.toml", setting+" = true")
		const commit = `export TMPDIR=$PWD/tmp; cd ~/app; git commit -q --allow-empty -m host; git log -1 --format='%ae %G?'`
		wantText(t, w.sh(commit), "a@acme.example G")
	}
}
