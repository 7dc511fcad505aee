package mirror

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/home/gitdir"
)

// Git runs the host's git on one git directory that no run can write. It starts no hook.
type Git struct {
	Host hostenv.Host
	Dir  string
}

// Call is one run of git.
type Call struct {
	Args  []string
	Input string
	Env   []string
	// WorkTree is for the commands that need one.
	WorkTree string
}

// Ask runs git with nothing but arguments, and returns its output without the last newline.
func (g Git) Ask(ctx context.Context, args ...string) (string, error) {
	output, err := g.Run(ctx, Call{Args: args})
	return strings.TrimSuffix(output, "\n"), err
}

// Run returns all that git wrote. A failure wraps an exec.ExitError, and has git's own words.
func (g Git) Run(ctx context.Context, call Call) (string, error) {
	const patience = 10 * time.Minute // to move a large history takes long
	git := gitdir.Git{Host: g.Host, Top: cmp.Or(call.WorkTree, g.Dir), Patience: patience}
	env := append([]string{"GIT_DIR=" + g.Dir, "GIT_NO_REPLACE_OBJECTS=1"}, call.Env...)
	if call.WorkTree != "" {
		env = append(env, "GIT_WORK_TREE="+call.WorkTree)
	}
	output, err := git.Command(ctx, []byte(call.Input), env, call.Args...).Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok && len(failed.Stderr) > 0 {
		err = fmt.Errorf("git: %s (%w)", strings.Join(strings.Fields(string(failed.Stderr)), " "), err)
	}
	return string(output), err
}

// Commit gives the id of the commit that a name stands for, or nothing.
func (g Git) Commit(ctx context.Context, name string) string {
	id, err := g.Ask(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", name+"^{commit}")
	if err != nil {
		return ""
	}
	return id
}

// IsAncestor is false if git cannot tell.
func (g Git) IsAncestor(ctx context.Context, older, newer string) bool {
	_, err := g.Ask(ctx, "merge-base", "--is-ancestor", older, newer)
	return err == nil
}

// Tips gives what each branch and remote branch is at, by its full name.
func (g Git) Tips(ctx context.Context) (map[string]string, error) {
	output, err := g.Ask(ctx, "for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/remotes", "refs/stash")
	tips := map[string]string{}
	for line := range strings.Lines(output) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		tips[name] = id
	}
	return tips, err
}

// Edit is one path at which two trees differ, as the second has it. The mode of a deletion is all zeros.
type Edit struct {
	Path, Mode, ID string
	IsNew          bool
}

// Edits compares two commits or trees. An empty name stands for an empty one.
func (g Git) Edits(ctx context.Context, from, to string) (edits []Edit, err error) {
	if from == "" || to == "" {
		empty, err := g.Ask(ctx, "hash-object", "-t", "tree", "--stdin")
		if err != nil {
			return nil, err
		}
		from, to = cmp.Or(from, empty), cmp.Or(to, empty)
	}
	output, err := g.Ask(ctx, "diff-tree", "-r", "-z", "--no-renames", from, to)
	for fields := Fields(output); len(fields) >= 2; fields = fields[2:] {
		if words := strings.Fields(fields[0]); len(words) == 5 {
			edits = append(edits, Edit{Path: fields[1], Mode: words[1], ID: words[3], IsNew: words[4] == "A"})
		}
	}
	return edits, err
}

// Fields splits what git wrote for -z.
func Fields(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}

// Terminated joins items for a git that reads with -z.
func Terminated(items []string) string {
	var text strings.Builder
	for _, item := range items {
		text.WriteString(item + "\x00")
	}
	return text.String()
}

// The modes of an edit.
const (
	Absent    = "000000"
	Plain     = "100644"
	Program   = "100755"
	Link      = "120000"
	Submodule = "160000"
)

// Blobs reads the contents that edits lead to, by id. It passes over those that are larger than the limit, or missing.
func (g Git) Blobs(ctx context.Context, edits []Edit, limit int) (map[string][]byte, error) {
	var all, small strings.Builder
	for _, edit := range edits {
		all.WriteString(edit.ID + "\n")
	}
	sizes, err := g.Run(ctx, Call{Args: []string{"cat-file", "--batch-check=%(objectname) %(objectsize)"}, Input: all.String()})
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(sizes) {
		if id, size, ok := parseBlobHeader(line); ok && size <= limit {
			small.WriteString(id + "\n")
		}
	}
	output, err := g.Run(ctx, Call{Args: []string{"cat-file", "--batch=%(objectname) %(objectsize)"}, Input: small.String()})
	blobs := map[string][]byte{}
	for {
		header, rest, _ := strings.Cut(output, "\n")
		id, size, ok := parseBlobHeader(header)
		if !ok || size >= len(rest) {
			return blobs, err
		}
		blobs[id], output = append([]byte{}, rest[:size]...), rest[size+1:]
	}
}

func parseBlobHeader(line string) (id string, size int, ok bool) {
	id, digits, _ := strings.Cut(strings.TrimSpace(line), " ")
	size, err := strconv.Atoi(digits)
	return id, size, err == nil
}
