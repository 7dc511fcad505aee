package gitdir

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/platform/proc"
)

// Git asks the host's git about one work tree. Its questions run no hook and no filter.
// Without git, or where git fails, each gives the answer that loses nothing.
type Git struct {
	Host hostenv.Host
	Top  string
	// Patience is how long git may take, if that is more than for a question.
	Patience time.Duration
}

// Tracked lists the files in the index, sorted, and reports whether git could say.
func (g Git) Tracked(ctx context.Context) (paths []string, ok bool) {
	output, ok := g.ask(ctx, nil, nil, "ls-files", "-z")
	return fields(output), ok
}

// Ignored picks the paths that git ignores.
func (g Git) Ignored(ctx context.Context, paths []string) []string {
	var input []byte
	for _, path := range paths {
		input = append(input, "./"+path+"\x00"...) // a leading colon would be magic
	}
	output, _ := g.ask(ctx, input, nil, "check-ignore", "-z", "--stdin")
	ignored := fields(output)
	for i, path := range ignored {
		ignored[i] = strings.TrimPrefix(path, "./")
	}
	return ignored
}

// Staged sums up the entries of an index file, and is empty if git cannot read it. The file's bytes tell nothing, since
// a mere git status rewrites them. Top must be the git directory that the index belongs to.
func (g Git) Staged(ctx context.Context, index string) string {
	entries, ok := g.ask(ctx, nil, []string{"GIT_DIR=" + g.Top, "GIT_INDEX_FILE=" + index}, "ls-files", "-z", "--stage", "-v")
	if !ok {
		return ""
	}
	sum := sha256.Sum256([]byte(entries))
	return hex.EncodeToString(sum[:])
}

// Commits describes, in a line each and newest first, up to so many of the commits that lead to tip and to none of the others.
// Top must be a git directory.
func (g Git) Commits(ctx context.Context, tip string, others []string, most int) []string {
	if !IsID(tip) {
		return nil
	}
	input := Range([]string{tip}, others)
	output, _ := g.ask(ctx, []byte(input), []string{"GIT_DIR=" + g.Top}, "rev-list", "--oneline", "--max-count="+strconv.Itoa(most), "--stdin")
	return strings.FieldsFunc(output, func(r rune) bool { return r == '\n' })
}

// Range is the input that has git rev-list --stdin list the commits that lead to one of the tips and to none of the others.
// It passes over what is no id.
func Range(tips, others []string) string {
	var input strings.Builder
	add := func(sign string, ids []string) {
		for _, id := range ids {
			if IsID(id) {
				input.WriteString(sign + id + "\n")
			}
		}
	}
	add("", tips)
	add("^", others)
	return input.String()
}

// Peel gives the commit that each of those ids is, or is a tag of. Top must be a git directory.
func (g Git) Peel(ctx context.Context, ids []string) map[string]string {
	var input []byte
	for _, id := range ids {
		if IsID(id) {
			input = fmt.Appendf(input, "%s^{commit} %[1]s\n", id)
		}
	}
	commits := map[string]string{}
	output, _ := g.ask(ctx, input, []string{"GIT_DIR=" + g.Top}, "cat-file", "--batch-check=%(rest) %(objectname)")
	for line := range strings.Lines(output) {
		id, commit, _ := strings.Cut(strings.TrimSpace(line), " ")
		commits[id] = commit
	}
	return commits
}

// Blobs gives the id of each file in a commit, by path.
func (g Git) Blobs(ctx context.Context, commit string) map[string]string {
	blobs := map[string]string{}
	output, _ := g.ask(ctx, nil, nil, "ls-tree", "-r", "-z", "--end-of-options", commit)
	for _, line := range fields(output) {
		about, path, _ := strings.Cut(line, "\t")
		blobs[path] = about[strings.LastIndexByte(about, ' ')+1:]
	}
	return blobs
}

// IsBlob reports whether data is the contents of the blob with that id.
func IsBlob(id string, data []byte) bool {
	sum := sha1.New()
	if len(id) == hex.EncodedLen(sha256.Size) {
		sum = sha256.New()
	}
	fmt.Fprintf(sum, "blob %d\x00", len(data))
	sum.Write(data)
	return hex.EncodeToString(sum.Sum(nil)) == id
}

func (g Git) ask(ctx context.Context, input []byte, env []string, args ...string) (string, bool) {
	output, err := g.Command(ctx, input, env, args...).Output()
	// A supervisor reaps whatever child ends, and so may take the status first.
	return string(output), err == nil || (errors.Is(err, syscall.ECHILD) && len(output) > 0)
}

// Command prepares a git that writes nothing of its own accord, fetches nothing, and starts no hook or monitor.
func (g Git) Command(ctx context.Context, input []byte, env []string, args ...string) *exec.Cmd {
	patience := max(g.Patience, 30*time.Second) // a run may have left a pipe where git reads a file
	program, err := proc.Look("git", g.Host.Env["PATH"])
	ctx, cancel := context.WithTimeout(ctx, patience)
	time.AfterFunc(patience, cancel)
	cmd := exec.CommandContext(ctx, program, append([]string{"-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull}, args...)...)
	cmd.Dir, cmd.Stdin, cmd.Err = g.Top, bytes.NewReader(input), err
	cmd.Env = append([]string{
		"HOME=" + g.Host.Home(), "XDG_CONFIG_HOME=" + g.Host.Env["XDG_CONFIG_HOME"], "PATH=" + g.Host.Env["PATH"],
		"GIT_CEILING_DIRECTORIES=" + filepath.Dir(g.Top), "GIT_OPTIONAL_LOCKS=0", "GIT_ALLOW_PROTOCOL=",
	}, env...)
	return cmd
}

func fields(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}
