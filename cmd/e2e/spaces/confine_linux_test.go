package spaces

import (
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestConfinementLimitsWritesAndReads(t *testing.T) {
	e2e.InModes(t, testConfinement, "confined", "confined-landlock")
}

func testConfinement(t *testing.T, w *e2e.World, _ e2e.LaunchMode) {
	w.Sh(`quarters create other; mkdir ../elsewhere ../lent ~/data ~/.ssh ~/docs
		for file in ../elsewhere/file ~/data/file ~/.ssh/id ~/docs/file; do echo text > $file; done`)
	const confined = `${RUN%--} --share ../lent --share '~/data:ro' -- ` + e2e.Attempts
	e2e.WantText(t, w.Sh(confined+`'cat ../home/.ssh/id' 'cat ../home/docs/file' 'ls ../home' 'touch ../home/new' 'touch ../home/data/new' \
		'echo > ../home/data/file' 'echo > ../elsewhere/file' 'rm ../elsewhere/file' 'truncate -s0 ../elsewhere/file' 'mv ../elsewhere/file .' \
		'ln ../home/docs/file .' 'cat $QUARTERS_ROOT/spaces/other/home/.gitconfig' 'touch $QUARTERS_SPACE_ROOT/settings.toml' 'quarters host true'`), "")
	e2e.WantText(t, w.Sh(confined+`'mkdir -p a/b; touch a/file; mv a/file a/b/; ln a/b/file link' 'touch ~/new' mktemp 'touch ../lent/new' \
		'cat ../home/data/file' 'cat ../elsewhere/file' 'getent hosts localhost' 'head -c1 /dev/urandom' 'script -qec true /dev/null' | wc -l`), "9")
}

func TestSharesThatWouldUncoverTheHomeAreRefused(t *testing.T) {
	e2e.InModes(t, func(t *testing.T, w *e2e.World, m e2e.LaunchMode) {
		w.Sh(`cd; mkdir -p .ssh .config/tool dotfiles data; echo > dotfiles/zshrc; ln -s dotfiles/zshrc .zshrc; ln -s .ssh innocent`)
		for share, code := range map[string]string{
			"~": "2", "/": "2", "~/.ssh": "2", "~/.ssh:ro": "2", "~/innocent": "2", "~/.config/tool": "2", "~/dotfiles": "2",
			"~/.quarters": "2", "": "2", "~/absent": "3", "~/data": "0",
		} {
			e2e.WantText(t, share+w.Sh(`${RUN%--} --share '`+share+`' true && echo 0 || echo $?`), share+code)
		}
		e2e.WantText(t, w.Sh(`mkdir kept; ${RUN%--} --share ~/data:ro --share kept:ro -- `+e2e.Attempts+`"touch $HOME/data/new" 'touch kept/new'`), "")
		if got := w.Sh(`${RUN%--} --share kept:ro -- touch beside 2>&1 || true`); m.ByLandlock() {
			e2e.WantMentions(t, got, "nothing can be added")
		} else if m.Create == nil {
			e2e.WantText(t, got, "")
		} else {
			e2e.WantText(t, got, "quarters: The run changed 1 file in "+w.Dir+", none that git cannot bring back. See it with: quarters project s")
		}
	}, "confined", "home-view", "overlay", "links", "confined-landlock", "links-landlock")
}

func TestALayerCanBeConfined(t *testing.T) {
	e2e.InModes(t, func(t *testing.T, w *e2e.World, _ e2e.LaunchMode) {
		w.Sh("mkdir ../elsewhere kept")
		e2e.WantText(t, w.Sh(`${RUN%--} --confine -- `+e2e.Attempts+`'touch ../elsewhere/new' 'touch ~/caught' 'touch here'; ls ~`), "touch ~/caught\ntouch here")
		e2e.WantMentions(t, w.OK("home", "s"), "~/caught")
	}, "overlay", "links", "links-landlock")
}

func TestOddPathsWork(t *testing.T) {
	t.Parallel()
	for _, flags := range []string{"clean --confine", "layered --backend overlay", "layered --backend links"} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			w := e2e.NewOrdinaryWorld(t)
			const setUp = `export HOME="$HOME/a b,c=é\\'[x]"; mkdir -p "$HOME/p:q, r" "$HOME/s:t, u"; cd "$HOME/p:q, r"; `
			e2e.WantText(t, w.Sh(setUp+`quarters create clean >&2; quarters create layered --layer >&2
				quarters exec `+flags+` --share "$HOME/s:t, u" -- sh -ec 'echo > ~/caught; echo > here; echo > "../s:t, u/there"'; cd; find * -type f`),
				"p:q, r/here\ns:t, u/there")
			got := w.Finish(w.Command("sh", "-c", `export QUARTERS_ROOT=$PWD/a:b; quarters create clean; quarters create layered --layer; quarters exec `+flags+` touch ran; echo $?; ls`))
			e2e.WantMentions(t, got.Stdout+got.Stderr, "\n6\na:b\nquarters: ", "has a colon")
		})
	}
}
