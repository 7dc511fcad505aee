package spaces

import (
	"testing"

	"example.com/quarters/cmd/e2e"
)

// Git passes over an included file that is missing, but stops at one that it may not read.
func TestGitWorksInALayerThatShowsTheLineForBindings(t *testing.T) {
	e2e.Need(t, "git")
	e2e.InModes(t, func(t *testing.T, w *e2e.World, _ e2e.LaunchMode) {
		w.Sh(`git config --global user.name Me; git config --global user.email me@home.example; git init -q own; mkdir acme globex
			quarters create acme; quarters bind acme acme
			quarters --root "$PWD/store" create globex; quarters --root "$PWD/store" bind globex globex`)
		e2e.WantText(t, w.Sh(`cd own; $RUN git commit -q --allow-empty -m layered; git log --format=%ae`), "me@home.example")
		// The launch's own store is hidden wherever it is.
		w.Sh(`export QUARTERS_ROOT="$PWD/store"; quarters create s --layer; cd own; $RUN git commit -q --allow-empty -m elsewhere
			$RUN sh -c 'echo "[alias] co = checkout" >>~/.gitconfig'; quarters home s apply --all`)
		e2e.WantText(t, w.Sh(`git config alias.co; grep -c 'guard.gitconfig"$' ~/.gitconfig`), "checkout\n2")
	}, "overlay", "links", "links-landlock")
}

func TestTheHostsGitSignsInASealedSpace(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "git", "ssh-keygen")
	w := e2e.NewGuestWorld(t)
	w.Sh(`git init -q ~/app; mkdir tmp; quarters create acme --git-name A --git-email a@acme.example --ssh-key; quarters bind acme ~/app`)
	for _, setting := range []string{"confine", "home_view"} {
		w.Write(".quarters/spaces/acme/settings.toml", setting+" = true")
		const commit = `export TMPDIR=$PWD/tmp; cd ~/app; git commit -q --allow-empty -m host; git log -1 --format='%ae %G?'`
		e2e.WantText(t, w.Sh(commit), "a@acme.example G")
	}
}
