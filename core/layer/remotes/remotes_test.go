package remotes

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/hostgit"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/spacetest"
)

// project is a repository in an account's home, and a layered space that runs in it.
type project struct {
	*testing.T
	spacetest.Account
	space space.Space
}

func newProject(t *testing.T) project {
	account := spacetest.New(t, spacetest.Files{"app/.git/HEAD": "", "app/.git/config": remote("origin")})
	return project{t, account, account.Create(t, "s", space.Layered, nil)}
}

func remote(name string) string {
	return fmt.Sprintf("[remote %q]\nurl = https://example.com/%s\n", name, name)
}

func (p project) configure(text string) {
	spacetest.Write(p, p.Home, spacetest.Files{"app/.git/config": text})
}

// begin starts a run with that id.
func (p project) begin(id string) *Watch {
	p.Helper()
	spacetest.Write(p, p.space.Root, spacetest.Files{id: ""})
	watch, err := Begin(p.Store, p.space, p.space.Root+"/"+id, []string{p.Home + "/app"})
	spacetest.Must(p, err)
	return watch
}

func (p project) end(watch *Watch) {
	p.Helper()
	spacetest.Must(p, os.Remove(string(watch.Note)))
	spacetest.Must(p, CatchUp(p.Store))
}

// run is a whole run, during which the config becomes that text.
func (p project) run(config string) {
	watch := p.begin("1")
	p.configure(config)
	p.end(watch)
}

// wantLent launches, and checks that just the settings of that config are the user's.
func (p project) wantLent(config string) {
	p.Helper()
	watch := p.begin("1")
	got, err := watch.UsersClaims()
	spacetest.Must(p, err)
	p.end(watch)

	actual := spacetest.Read(p, p.Home)["app/.git/config"]
	p.configure(config)
	want := hostgit.Claims(p.Home+"/app", func(string) string { return "" })
	p.configure(actual)
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		p.Errorf("%d settings are lent, want the %d of:\n%s", len(got), len(want), config)
	}
}

func TestWhatTheUserAddsBetweenRunsIsLent(t *testing.T) {
	p := newProject(t)
	p.run(remote("origin"))
	p.configure(remote("origin") + remote("users"))
	p.wantLent(remote("origin") + remote("users"))
}

func TestNoAddressThatARunGaveIsLent(t *testing.T) {
	for name, c := range map[string]struct{ before, after, lent string }{
		"a new remote":      {remote("origin"), remote("origin") + remote("runs"), remote("origin")},
		"a changed address": {remote("origin"), "[remote \"origin\"]\nurl = https://example.com/runs\n", ""},
		"a second address":  {remote("origin"), remote("origin") + "url = https://example.com/runs\n", remote("origin")},
		"a rewriting rule":  {remote("origin"), remote("origin") + "[url \"other:\"]\ninsteadOf = https:\n", remote("origin")},
		"a submodule":       {remote("origin"), remote("origin") + "[submodule \"a\"]\nurl = ../runs\n", remote("origin")},
		// Without it, the url would take pushes.
		"a pushurl taken away": {remote("origin") + "pushurl = nowhere\n", remote("origin"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.configure(c.before)
			p.run(c.after)
			p.wantLent(c.lent)
			p.wantLent(c.lent) // nor does a launch that began with it make it the user's
		})
	}
}

func TestARemoteThatWaitedForReviewIsStillARuns(t *testing.T) {
	p := newProject(t)
	watch := p.begin("1")
	spacetest.Write(t, p.space.Home(), spacetest.Files{inventory.HeldPlace(p.Home + "/app/.git/config"): remote("origin") + remote("runs")})
	p.end(watch)
	p.configure(remote("origin") + remote("runs"))
	p.space = p.Create(t, "other", space.Layered, nil)
	p.wantLent(remote("origin"))
}

func TestARemoteFromALaunchThatGoesOnIsNotLent(t *testing.T) {
	p := newProject(t)
	other := p.begin("2")
	p.configure(remote("origin") + remote("runs"))
	spacetest.Must(t, CatchUp(p.Store))
	p.wantLent(remote("origin"))
	if found, err := statefile.Load(other.path, version, new(Watch)); !found {
		t.Errorf("its watch has ended: %v", err)
	}
}

func TestARunIsWatchedUntilItsNoteHasGone(t *testing.T) {
	p := newProject(t)
	killed := p.begin("2")
	p.configure(remote("origin") + remote("runs"))
	p.end(killed)
	p.configure(remote("origin") + remote("runs") + remote("users"))
	p.wantLent(remote("origin") + remote("users"))
}

func TestALaunchWithAKilledOnesProcessIDEndsThatWatchFirst(t *testing.T) {
	p := newProject(t)
	p.begin("1")
	p.configure(remote("origin") + remote("runs"))
	p.wantLent(remote("origin"))
}

func TestNothingIsLentWhileAWatchIsDamaged(t *testing.T) {
	p := newProject(t)
	spacetest.Must(t, os.WriteFile(p.begin("2").path, []byte("{"), 0o600))
	claims, err := p.begin("1").UsersClaims()
	spacetest.WantFault(t, err, fault.CorruptState, "cannot tell which remotes a run has added")
	if claims != nil {
		t.Errorf("these are lent: %v", claims)
	}
}
