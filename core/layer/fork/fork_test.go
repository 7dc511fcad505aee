package fork_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/layer/fork"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/spacetest"
)

// newProject makes a throwaway home with a store and an empty project.
func newProject(t *testing.T) (store space.Store, project string) {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	spacetest.Must(t, err)
	spacetest.Must(t, os.Mkdir(home+"/app", 0o755))
	return space.Store{Root: home + "/.quarters", Host: hostenv.Host{Env: hostenv.Env{"HOME": home, "PATH": os.Getenv("PATH")}}}, home + "/app"
}

func forkOf(t *testing.T, store space.Store, project string) space.Space {
	t.Helper()
	forked, err := lifecycle.CreateFork(t.Context(), store, "f", "/bin/sh", lifecycle.Setup{On: space.HostName, Project: project}, nil)
	spacetest.Must(t, err)
	return forked.Space
}

// edit makes random changes to a few paths, any of which may be a file, a directory or a link. It writes through no link.
func edit(t *testing.T, random *rand.Rand, root, who string, times int) {
	t.Helper()
	for range times {
		path := root
		for range 1 + random.IntN(3) {
			if info, err := os.Lstat(path); err != nil || !info.IsDir() {
				spacetest.Must(t, os.RemoveAll(path))
				spacetest.Must(t, os.Mkdir(path, 0o755))
			}
			path += "/" + []string{"a", "b", "é \n"}[random.IntN(3)]
		}
		spacetest.Must(t, os.RemoveAll(path))
		switch random.IntN(6) {
		case 0:
		case 1:
			spacetest.Must(t, os.Symlink("b", path))
		case 2:
			spacetest.Must(t, os.Mkdir(path, 0o755))
		default:
			spacetest.Must(t, os.WriteFile(path, fmt.Appendf(nil, "%s %d\n", who, random.Int()), 0o644))
		}
	}
}

func TestAppliesBringAllOfTheForksEditsAndUndosTakeThemBack(t *testing.T) {
	t.Parallel()
	for seed := range uint64(15) {
		random := rand.New(rand.NewPCG(seed, 1))
		store, project := newProject(t)
		edit(t, random, project, "start", 10)
		sp := forkOf(t, store, project)
		var earlier []spacetest.Files
		for range 3 {
			edit(t, random, sp.Copy(), "fork", 4)
			before := spacetest.Read(t, project)
			result, err := fork.Apply(t.Context(), store, sp, fork.Selection{}, nil)
			spacetest.Must(t, err)
			spacetest.WantTree(t, project, spacetest.Read(t, sp.Copy()))
			if len(result.Done) > 0 {
				earlier = append(earlier, before)
			}
		}
		for _, before := range slices.Backward(earlier) {
			_, err := fork.Undo(t.Context(), store, sp, nil)
			spacetest.Must(t, err)
			spacetest.WantTree(t, project, before)
		}
	}
}

func TestNoApplyLosesAFileOfTheUsersOrOfTheForks(t *testing.T) {
	t.Parallel()
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 2))
		store, project := newProject(t)
		edit(t, random, project, "start", 10)
		sp := forkOf(t, store, project)
		edit(t, random, sp.Copy(), "fork", 3)
		edit(t, random, project, "user", 2)
		users, forks := spacetest.Read(t, project), spacetest.Read(t, sp.Copy())

		result, err := fork.Apply(t.Context(), store, sp, fork.Selection{}, nil)
		after := spacetest.Read(t, project)
		if err != nil {
			if !fault.Is(err, fault.Conflict) || !maps.Equal(after, users) {
				t.Fatalf("seed %d: %v, and the project went from %q to %q", seed, err, users, after)
			}
			continue
		}
		for who, files := range map[string]spacetest.Files{"user": users, "fork": forks} {
			for path, text := range files {
				if strings.HasPrefix(text, who) && after[path] != text {
					t.Errorf("seed %d: %q of the %s is %q, want %q", seed, path, who, after[path], text)
				}
			}
		}
		changes, err := fork.Open(t.Context(), store, sp, fork.Choice{})
		if err != nil || len(changes.Rows) > 0 {
			t.Fatalf("seed %d: after the apply: %v, %+v", seed, err, changes)
		}
		if len(result.Done) > 0 {
			_, err = fork.Undo(t.Context(), store, sp, nil)
			spacetest.Must(t, err)
			spacetest.WantTree(t, project, users)
		}
	}
}
