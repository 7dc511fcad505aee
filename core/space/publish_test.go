package space_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/spacetest"
)

func wantNames(t *testing.T, store space.Store, want ...string) {
	t.Helper()
	if got, err := store.Names(); err != nil || !slices.Equal(got, want) {
		t.Errorf("the spaces are %q, %v; want %q", got, err, want)
	}
}

func TestASpaceIsWholeOrAbsent(t *testing.T) {
	a := spacetest.New(t, nil)
	_, err := a.Store.Create(space.NewManifest("work", space.Clean, "/bin/sh"), func(staged, final space.Space) error {
		spacetest.Write(t, staged.Home(), spacetest.Files{"half": ""})
		wantNames(t, a.Store)
		if final.Home() != a.Home+"/.quarters/spaces/work/home" {
			t.Errorf("its home is to be %s", final.Home())
		}
		return syscall.ENOSPC
	})
	spacetest.WantFault(t, err, fault.ResourceLimit, `create space "work"`)
	spacetest.WantTree(t, a.Store.Root, spacetest.Files{"spaces/": "", "trash/": ""})
}

func TestANameThatIsTakenMeanwhileStaysTheWinners(t *testing.T) {
	for _, rival := range []string{"work", "WORK"} {
		a := spacetest.New(t, nil)
		_, err := a.Store.Create(space.NewManifest("work", space.Clean, "/bin/sh"), func(_, _ space.Space) error {
			a.Create(t, rival, space.Clean, spacetest.Files{"whose": "the rival's"})
			return nil
		})
		spacetest.WantFault(t, err, fault.AlreadyExists, fmt.Sprintf("%q already exists", rival))
		wantNames(t, a.Store, rival)
		spacetest.WantTree(t, a.Store.At(rival).Home(), spacetest.Files{"whose": "the rival's"})
	}
}

func TestARenameThatWasCutShortLeavesAWholeSpace(t *testing.T) {
	for _, name := range []string{"old", "new"} { // cut before the move, and after it
		a := spacetest.New(t, nil)
		sp := a.Create(t, "old", space.Clean, nil)
		next := `{"schema_version":1,"name":"new","default_shell":"/bin/sh"}`
		spacetest.Must(t, os.WriteFile(sp.NextManifestPath(), []byte(next), 0o600))
		if name == "new" {
			spacetest.Must(t, os.Rename(sp.Root, a.Store.At(name).Root))
		}
		for range 2 {
			if opened, err := a.Store.Open(name); err != nil || opened.Name != name {
				t.Errorf("%s opened as %+v, %v", name, opened, err)
			}
		}
	}
}

func TestASweepTakesOnlyWhatKilledCommandsLeft(t *testing.T) {
	a := spacetest.New(t, nil)
	inUse, err := a.Store.Scratch()
	spacetest.Must(t, err)
	defer inUse.Close()
	trash := a.Store.TrashDir()
	spacetest.Write(t, a.Outside, spacetest.Files{"letter": "mine"})
	spacetest.Write(t, trash, spacetest.Files{"scratch-1/link": "-> " + a.Outside, "photos/cat": "mine"})
	for _, list := range []func() ([]string, error){a.Store.Leftovers, a.Store.Sweep} {
		if got, err := list(); err != nil || !slices.Equal(got, []string{trash + "/scratch-1"}) {
			t.Errorf("got %q, %v", got, err)
		}
	}
	spacetest.WantTree(t, trash, spacetest.Files{filepath.Base(inUse.Dir) + "/": "", "photos/cat": "mine"})
	spacetest.WantTree(t, a.Outside, spacetest.Files{"letter": "mine"})
}

// The model is a map from each name in lower case to its spelling and to what its home holds.
func TestRandomCommandsAgreeWithAModel(t *testing.T) {
	type entry struct{ name, mark string }
	a, model, random := spacetest.New(t, nil), map[string]entry{}, rand.New(rand.NewPCG(1, 3))
	pick := func() string { return []string{"a", "A", "b", "B", "c"}[random.IntN(5)] }
	for step := range 60 {
		name, to := pick(), pick()
		was, taken := model[strings.ToLower(name)]
		sp, err := a.Store.Open(name)
		if (err == nil) != (was.name == name) {
			t.Fatalf("step %d: opening %s gave %v, with %v", step, name, err, model)
		}
		switch {
		case !taken:
			model[strings.ToLower(name)] = entry{name, strconv.Itoa(step)}
			a.Create(t, name, space.Clean, spacetest.Files{"mark": strconv.Itoa(step)})
		case err != nil:
			spacetest.WantFault(t, a.Store.CheckFree(name), fault.AlreadyExists, strconv.Quote(was.name))
		case random.IntN(4) == 0:
			spacetest.Must(t, a.Store.Discard(sp.Root, nil))
			delete(model, strings.ToLower(name))
		default:
			other, clash := model[strings.ToLower(to)]
			if _, err := a.Store.Rename(sp, to); clash && (other != was || to == name) {
				spacetest.WantFault(t, err, fault.AlreadyExists, strconv.Quote(other.name))
			} else {
				spacetest.Must(t, err)
				delete(model, strings.ToLower(name))
				model[strings.ToLower(to)] = entry{to, was.mark}
			}
		}
		var names []string
		for _, e := range model {
			names = append(names, e.name)
			spacetest.WantTree(t, a.Store.At(e.name).Home(), spacetest.Files{"mark": e.mark})
		}
		slices.Sort(names)
		wantNames(t, a.Store, names...)
	}
}
