package layers

import (
	"fmt"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// showUnsearched gives back the files that are hidden because the search for secrets cannot read them.
func showUnsearched(w *e2e.World) {
	w.Sh(`echo 'show = ["~/.config"]' >>~/.quarters/spaces/s/settings.toml`)
}

func TestFilesOfMode000AreDeletedAndComeBack(t *testing.T) {
	e2e.Need(t, "setfattr", "getfattr")
	e2e.InModes(t, func(t *testing.T, w *e2e.World, m e2e.LaunchMode) {
		showUnsearched(w)
		w.Sh(`cd; mkdir -p .config/tree; cd .config; for f in shut replaced tree/shut; do echo mine >$f; done
			setfattr -n user.note -v kept shut; chmod 0 shut replaced tree/shut`)
		w.Sh(`$RUN sh -ec 'cd ~/.config; rm -rf shut replaced tree; echo new >replaced; echo new >other'`)
		w.OK("home", "s", "apply", "--all")
		// links cannot copy such a file, and so only links to it. It says that removing that link deletes nothing.
		left := map[string]string{"overlay": "other\nreplaced", "links": "other\nreplaced\nshut\ntree"}[m.Name]
		e2e.WantText(t, w.Sh(`cd ~/.config; ls; cat replaced`), left+"\nnew")
		w.OK("home", "s", "undo")
		e2e.WantText(t, w.Sh(`cd ~/.config; set shut replaced tree/shut; stat -c %a $@; chmod 400 $@; cat $@; getfattr --only-values -n user.note shut`),
			"0\n0\n0\nmine\nmine\nmine\nkept")
	}, "overlay", "links")
}

func TestALargeFileThatCannotBeReadStopsNoLaunch(t *testing.T) {
	e2e.InModes(t, func(t *testing.T, w *e2e.World, _ e2e.LaunchMode) {
		stamp := w.Sh(`mkdir ~/.config; cd ~/.config; truncate -s 17M large; chmod 0 large; stat -c %z large`)
		e2e.WantText(t, w.Sh(`$RUN sh -c 'ls ~/.config'`), "")
		showUnsearched(w)
		e2e.WantText(t, w.Sh(`$RUN sh -c 'ls ~/.config'`), "large")
		e2e.WantMentions(t, w.Sh(`stat -c %z ~/.config/large`), stamp)
	}, "overlay", "links")
}

func TestAPathThatIsTooLongStopsNoLaunch(t *testing.T) {
	e2e.InModes(t, func(t *testing.T, w *e2e.World, _ e2e.LaunchMode) {
		// One tree is past the limit. The other is just within it in the home, and so past it in the layer.
		within := 4090 - len(w.Home+"/.config/near/")
		w.Sh(fmt.Sprintf(`cd; mkdir -p .config/far .config/near .claude/skills; echo mine >.config/far/top
			nest() { cd $1; d=$(printf %%0199d 0); mkdir $d; : >$d/$3; for i in $(seq $2); do mkdir t; mv $d t; mv t $d; done; cd; }
			nest .config/far 24 f; nest .claude/skills 24 f; nest .config/near %d $(printf %%0%dd 0)`, within/200-1, within%200))
		e2e.WantText(t, w.Sh(`$RUN sh -ec 'cd ~/.config; find -L far near -type f 2>/dev/null | grep -c near; cat far/top; echo new >far/top'; $RUN true`), "1\nmine")
		w.OK("home", "s", "apply", "--all")
		w.WantInHome(".config/far/top", "new\n")

		w.Sh(`cp -R ~/.config/far/top ~/plain; mv ~/.config/far ~/far; $RUN sh -c 'rm -rf ~/far ~/plain'`)
		e2e.WantMentions(t, w.OK("home", "s"), "~/plain")
		w.OK("home", "s", "discard", "--all")
		w.Sh(`$RUN true`)
	}, "overlay", "links")
}
