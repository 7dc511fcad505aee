package binding

import (
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/quarters/core/space/spacetest"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc/proctest"
)

func TestGitMatchesExactlyWhatIsOutsideTheHoles(t *testing.T) {
	proctest.Need(t, "git")
	random := rand.New(rand.NewPCG(1, 2))
	names := []string{"a", "ab", "abc", "b", "a b", "é", "è", "[a]", "*", `\`, "!", "]", "-", `"`, ".git-x", "A"}
	path := func() string {
		parts := make([]string, 1+random.IntN(3))
		for i := range parts {
			parts[i] = names[random.IntN(len(names))]
		}
		return strings.Join(parts, "/")
	}
	for round := range 8 {
		top := spacetest.New(t, nil).Outside
		holes := []string{top + "/" + path(), top + "/" + path(), top + "/" + names[round]}
		zones := []zone{{[]string{top, "/"}[round%2], "refuse.gitconfig"}}
		repositories := []string{top}
		for _, hole := range holes {
			zones = append(zones, zone{dir: hole})
			repositories = append(repositories, hole, hole+"x", hole+"/"+path(), filepath.Dir(hole), top+"/"+path())
		}
		derived := files{}
		derived.addRefusal("", "no")
		derived[configName] = includesFor(zones)
		spacetest.Write(t, top, spacetest.Files(derived))
		for _, repository := range repositories {
			spacetest.Write(t, repository, spacetest.Files{".git/HEAD": "ref: refs/heads/main\n", ".git/objects/": "", ".git/refs/": ""})
			ask := exec.Command("git", "-c", "include.path="+top+"/"+configName, "config", "committer.name")
			ask.Dir, ask.Env = repository, []string{"HOME=" + top}
			refused := ask.Run() == nil
			if inHole := slices.ContainsFunc(holes, func(hole string) bool { return disk.Within(repository, hole) }); refused == inHole {
				t.Errorf("with the holes %q, refusal in %q is %v", holes, repository, refused)
			}
		}
	}
}
