package projects

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"

	"example.com/quarters/cmd/e2e"
)

var restoreSeeds = flag.Uint64("restore-seeds", 6, "how many random days the property of restores is tried on, for each backend")

// deed is something that the user does. In both scripts, N stands for a number of its own.
type deed struct {
	do string
	// check succeeds for as long as the deed's result is there.
	check string
	// lasting says that not even --from takes it back.
	lasting bool
}

// What the user can do in any work tree.
var deeds = []deed{
	{do: "echo N >mine-N", check: "grep -qx N mine-N"},
	{do: "echo N >>README", check: "grep -qx N README || git stash list -p | grep -qx +N"},
	{do: "echo N >staged-N; git add staged-N", check: "git ls-files --error-unmatch staged-N"},
	{do: "echo N >done-N; git add done-N; git commit -qm done-N done-N", check: "git log --format=%s | grep -qx done-N"},
	{do: "echo N >put-N; git stash push -qu -m put-N put-N", check: "git stash list | grep -q put-N$", lasting: true},
	{do: "git branch idea-N", check: "git rev-parse --verify idea-N"},
	{do: "git tag -am N tag-N", check: "git rev-parse --verify tag-N"},
	{do: "git worktree add -q ../tree-N; git -C ../tree-N commit -q --allow-empty -m in-N", check: "git -C ../tree-N log -1 --format=%s | grep -qx in-N", lasting: true},
}

// What a run does. The first few would also take what the user does in other work trees meanwhile, which no checkpoint has seen.
var (
	sweepingWrecks = []string{"git stash clear", "git reflog expire --expire=now --all; git gc -q --prune=now", "git pack-refs --all"}
	wrecks         = []string{
		"git reset -q --hard", "git clean -qfdx", "rm -rf notes README", "echo run >main.go; echo run >.env", "mkdir -p new/dir; echo run >new/dir/file",
		"git add -A; git commit -qm run", "git commit -q --amend --allow-empty -m rewritten", "git branch -qD wip", "git switch -qc agent", "git switch -q --detach",
		"git tag -d old", "git branch -f wip", "git rm -rq --cached .", "rm -rf notes; echo run >notes", "chmod 500 main.go",
	}
	lastWrecks = []string{"rm -rf .git/objects", "rm -rf .git/refs .git/packed-refs", "rm -rf .git/worktrees .git/logs", "rm -rf ./* .[!.]*", "echo junk >.git/index"}
)

// day is one random story of a user and a run.
type day struct {
	*e2e.World
	random *rand.Rand
	deeds  int
	checks []deed
	story  []string
}

// act does some deeds in a work tree. One that the run has made impossible is just not done.
func (d *day) act(top string, most int) {
	for range d.random.IntN(most + 1) {
		d.deeds++
		number := strings.NewReplacer("N", fmt.Sprint(100+d.deeds))
		chosen := deeds[d.random.IntN(len(deeds))]
		in := "cd ~/code/" + top + "; "
		chosen.do, chosen.check = in+number.Replace(chosen.do), in+number.Replace(chosen.check)
		if d.succeeds(chosen.do) {
			d.checks = append(d.checks, chosen)
		}
		d.story = append(d.story, "user: "+chosen.do)
	}
}

func (d *day) succeeds(script string) bool { return d.Finish(d.Command("sh", "-ec", script)).Code == 0 }

func (d *day) pick(scripts []string, least, most int) string {
	picked := []string{"true"}
	for range least + d.random.IntN(most-least+1) {
		picked = append(picked, scripts[d.random.IntN(len(scripts))])
	}
	d.story = append(d.story, "run: "+strings.Join(picked, "; "))
	return "{ " + strings.Join(picked, "; ") + "; } >/dev/null 2>&1"
}

// wreck is the run. It ends in one of three ways, and the user works in another work tree meanwhile.
func (d *day) wreck() {
	first := "rm .gitignore; " + d.pick(sweepingWrecks, 0, 2) + "; " + d.pick(wrecks, 1, 3)
	total := d.random.IntN(3) == 0
	meanwhile, second := func() { d.act("other", 3) }, d.pick(wrecks, 0, 3)
	if total {
		meanwhile, second = func() {}, second+"; "+d.pick(lastWrecks, 1, 2)
	}
	ending := d.random.IntN(4)
	d.story = append(d.story, fmt.Sprint("ending ", ending))
	if ending == 0 {
		_, pipe := leaveBehind(d.World, "set +e; "+first+";")
		meanwhile()
		d.Sh("echo '" + second + "' >" + pipe)
		awaitSettled(d.World)
		return
	}
	shell := d.ShellIn(e2e.LayerSpace)
	shell.Ask(first + "; echo")
	meanwhile()
	shell.Ask(second + "; echo")
	if ending == 1 {
		e2e.Must(d.T, shell.Cmd.Process.Signal(syscall.SIGKILL))
	}
	shell.End()
	e2e.Eventually(d.T, "the run to end", func() bool { return len(d.StatusOf(e2e.LayerSpace).Holders) == 0 })
}

// holding picks the checks that succeed.
func (d *day) holding(checks []deed) []deed {
	return slices.DeleteFunc(slices.Clone(checks), func(each deed) bool { return !d.succeeds(each.check) })
}

func (d *day) wantAll(when string, checks []deed) {
	d.T.Helper()
	for _, each := range checks {
		if !d.succeeds(each.check) {
			d.T.Errorf("%s, this no longer holds: %s", when, each.check)
		}
	}
}

func TestARestoreBringsBackWhatTheRunDestroyedAndLosesNothingOfTheUsers(t *testing.T) {
	e2e.Need(t, "git")
	t.Parallel()
	for _, backend := range e2e.Backends() {
		for seed := range *restoreSeeds {
			t.Run(fmt.Sprint(backend, "-", seed), func(t *testing.T) {
				t.Parallel()
				d := &day{World: e2e.NewOrdinaryWorld(t), random: rand.New(rand.NewPCG(seed, uint64(len(backend))))}
				t.Cleanup(func() { t.Log("\n" + strings.Join(d.story, "\n")) })
				d.Sh(e2e.ADaysWork + "; git tag old; git worktree add -q ../other; quarters create agent --layer")
				d.Dir = d.Home + "/code/app"
				d.Set(`backend = "` + backend + `"`)
				d.live()
			})
		}
	}
}

// ownState is what the project's own work tree has, and the refs that only the run moves.
const ownState = `find . -path ./.git -prune -o -type f -exec cksum {} + -printf '%p %m\n' -o -type l -printf '%p %l\n' | sort
	git symbolic-ref HEAD; git rev-parse main wip old; git ls-files --stage; git fsck --no-dangling --no-progress`

func (d *day) live() {
	d.act("app", 3)
	d.act("other", 2)
	earlier, start := d.holding(d.checks), d.Sh(ownState)
	d.checks = nil
	d.wreck()
	untouched := true
	if d.succeeds("git fsck --no-dangling; git status; git -C ../other status; test -d .git/worktrees/other") {
		d.act("other", 2)
		done := d.deeds
		d.act("app", 3)
		untouched = d.deeds == done
	}
	later := d.holding(d.checks)

	wrecked := d.FilesIn("code")
	got := d.Run("project", e2e.LayerSpace, "restore", "--all")
	said := got.Stdout + got.Stderr
	d.story = append(d.story, said)
	switch got.Code {
	case 9:
		e2e.SameTree(d.T, "after a refusal", wrecked, d.FilesIn("code"))
	case 0:
		e2e.WantMentions(d.T, d.Project("restore", "--all"), "Nothing was restored")
	default:
		d.T.Fatalf("it exited %d", got.Code)
	}
	d.wantAll("after the restore", later)

	if regardless.MatchString(said) {
		goBackRegardless(d.World, said)
		later = slices.DeleteFunc(later, func(each deed) bool { return !each.lasting && !d.isInOthersCheckout(each) })
		d.wantAll("after going back regardless", later)
		untouched = true
	}
	d.wantAll("in the end", earlier)
	if untouched {
		e2e.WantText(d.T, d.Sh(ownState), strings.TrimSpace(start))
	} else {
		d.Sh("git fsck --no-dangling; test -s .gitignore -a -s notes/idea; grep -q PORT .env; grep -q unsaved main.go; git rev-parse wip old")
	}
}

// isInOthersCheckout is true for the files, the index and the branch of the other work tree.
func (*day) isInOthersCheckout(each deed) bool {
	return strings.Contains(each.do, "code/other") && !strings.Contains(each.do, "git branch") && !strings.Contains(each.do, "git tag")
}
