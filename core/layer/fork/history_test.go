package fork_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/layer/fork"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/spacetest"
)

// twoSides are a project and its fork, which edit the same files. Each has a line of its own in them, and the
// user had another uncommitted when they forked. So no conflict is ever a true one.
type twoSides struct {
	*testing.T
	store   space.Store
	fork    space.Space
	project string
	moves   []string
}

const (
	forksLine       = 3
	usersLine       = 9
	uncommittedLine = 15
)

var sharedFiles = []string{"a", "dir/b.txt"}

func (s *twoSides) sh(dir, script string) {
	s.Helper()
	cmd := exec.CommandContext(s.Context(), "sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + s.store.Host.Home(), "PATH=" + os.Getenv("PATH")}
	if output, err := cmd.CombinedOutput(); err != nil {
		s.Fatalf("after %q: %v\n%s", s.moves, err, output)
	}
}

func readLines(t *testing.T, path string) []string {
	t.Helper()
	text, err := os.ReadFile(path)
	spacetest.Must(t, err)
	return strings.SplitAfter(string(text), "\n")
}

// rewrite gives a line a text that it has never had, and keeps its ending.
func (s *twoSides) rewrite(path string, line int) {
	lines := readLines(s.T, path)
	ending := lines[line][len(strings.TrimRight(lines[line], "\r\n")):]
	lines[line] = fmt.Sprint("move ", len(s.moves), ending)
	spacetest.Must(s.T, os.WriteFile(path, []byte(strings.Join(lines, "")), 0o644))
}

// applyAll checks that an apply brings the fork's line, but in flagged files, and changes no other.
func (s *twoSides) applyAll(hasTidied bool) {
	want := map[string][]string{}
	for _, name := range sharedFiles {
		want[name] = readLines(s.T, s.project+"/"+name)
	}
	result, err := fork.Apply(s.Context(), s.store, s.fork, fork.Selection{}, nil)
	if err != nil || (len(result.Left) > 0 && !hasTidied) {
		s.Fatalf("after %q: %v, and it left %+v", s.moves, err, result.Left)
	}
	for _, name := range sharedFiles {
		isLeft := slices.ContainsFunc(result.Left, func(row change.Row) bool { return strings.HasSuffix(row.Path, "/"+name) })
		if !isLeft {
			want[name][forksLine] = readLines(s.T, s.fork.Copy()+"/"+name)[forksLine]
		}
		if got := readLines(s.T, s.project+"/"+name); !slices.Equal(got, want[name]) {
			s.Fatalf("after %q: %s is %q, want %q", s.moves, name, got, want[name])
		}
	}
}

func TestAppliesBringOnlyTheForksLinesWhateverGitDoesOnEitherSide(t *testing.T) {
	t.Parallel()
	for seed := range uint64(6) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random, s := rand.New(rand.NewPCG(seed, 3)), &twoSides{T: t}
			s.store, s.project = newProject(t)
			s.sh(s.project, `git config --global user.name A; git config --global user.email a@example.com; git init -q -b main; mkdir dir
				echo '*.txt text eol=crlf' >.gitattributes; seq 20 | tee a >dir/b.txt; git add .; git commit -qm start; rm dir/b.txt; git checkout -q .`)
			for _, name := range sharedFiles {
				s.rewrite(s.project+"/"+name, uncommittedLine)
			}
			s.fork = forkOf(t, s.store, s.project)
			s.play(random, 30)
		})
	}
}

// catchUp moves the fork to the user's newest commit. It keeps its own lines, as one that resolves a rebase's conflicts would.
// It keeps the line that it was forked with too, unless the user has since committed another there.
func (s *twoSides) catchUp() {
	copied, before := s.fork.Copy(), map[string][]string{}
	for _, name := range sharedFiles {
		before[name] = readLines(s.T, copied+"/"+name)
	}
	s.sh(copied, "git fetch -q "+s.project+" '+refs/heads/*:refs/remotes/host/*'; git reset -q --hard host/main")
	for _, name := range sharedFiles {
		lines := readLines(s.T, copied+"/"+name)
		lines[forksLine] = before[name][forksLine]
		if !strings.HasPrefix(lines[uncommittedLine], "move") {
			lines[uncommittedLine] = before[name][uncommittedLine]
		}
		spacetest.Must(s.T, os.WriteFile(copied+"/"+name, []byte(strings.Join(lines, "")), 0o644))
	}
}

func (s *twoSides) play(random *rand.Rand, times int) {
	copied := s.fork.Copy()
	// A fork that has done nothing yet may start by putting the user's uncommitted work away.
	hasTidied := random.IntN(3) == 0
	if hasTidied {
		s.sh(copied, "git stash -q")
	}
	var name string
	moves := map[string]func(){
		"the fork edits":       func() { s.rewrite(copied+"/"+name, forksLine) },
		"the fork catches up":  s.catchUp,
		"the user edits":       func() { s.rewrite(s.project+"/"+name, usersLine) },
		"the user commits":     func() { s.sh(s.project, "git commit -qm mine --allow-empty "+name) },
		"the user amends":      func() { s.sh(s.project, "git commit -qm amended --amend --allow-empty "+name) },
		"the user applies all": func() { s.applyAll(hasTidied) },
	}
	if !hasTidied {
		moves["the user rewords"] = func() { s.rewrite(s.project+"/"+name, uncommittedLine) }
	}
	kinds := slices.Sorted(maps.Keys(moves))
	for range times {
		kind := kinds[random.IntN(len(kinds))]
		name = sharedFiles[random.IntN(len(sharedFiles))]
		s.moves = append(s.moves, kind+" ("+name+")")
		moves[kind]()
	}
	s.applyAll(hasTidied)
}
