package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/quarters/platform/disk"
)

// World is a throwaway account: a home, a store in it, and a working directory beside it.
type World struct {
	T    testing.TB
	Dir  string // the working directory
	Home string
	Env  []string
	User *syscall.Credential // nil for the user who runs the tests
}

// Result is how a command ended. Death by a signal has the code -1.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// NewWorld is an empty world of the user who runs the tests.
func NewWorld(t testing.TB) *World {
	t.Helper()
	root := ShortTempDir(t)
	w := &World{T: t, Dir: root + "/work", Home: root + "/home"}
	w.Env = worldEnv(w.Home, root+"/run")
	for _, dir := range []string{w.Dir, w.Home, root + "/run"} {
		Must(t, os.Mkdir(dir, 0o700))
	}
	t.Cleanup(w.stopAll)
	return w
}

// ShortTempDir leaves room for a runtime directory, whose sockets need short paths.
func ShortTempDir(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("/tmp", "q")
	Must(t, err)
	t.Cleanup(func() {
		// A keeper may still be putting its run on record.
		Eventually(t, "the removal of "+dir, func() bool { return disk.RemoveTree(dir) == nil })
	})
	dir, err = filepath.EvalSymlinks(dir)
	Must(t, err)
	return dir
}

// WithOutside gives the world a directory, $OUT, that is neither in its home nor in /tmp.
func (w *World) WithOutside() string {
	w.T.Helper()
	outside, err := os.MkdirTemp("/var/tmp", "quarters-")
	Must(w.T, err)
	w.T.Cleanup(func() { Must(w.T, disk.RemoveTree(outside)) })
	Must(w.T, os.Chmod(outside, 0o777))
	w.Env = append(w.Env, "OUT="+outside)
	return outside
}

// WorldPath leaves the tester's own home out: its version managers' shims need that home.
func WorldPath() string {
	path := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		return dir == "" || (filepath.Base(dir) == "shims" && disk.Within(dir, os.Getenv("HOME")))
	})
	return filepath.Dir(Binary) + ":" + strings.Join(path, ":")
}

func worldEnv(home, runtimeDir string) []string {
	watchSources()
	// On macOS /tmp leads to /private/tmp, which is too long a start for a runtime directory.
	runtimeDir = strings.TrimPrefix(runtimeDir, "/private")
	return []string{
		"HOME=" + home, "XDG_RUNTIME_DIR=" + runtimeDir, "SHELL=/bin/sh", "TERM=xterm-256color", "LANG=C.UTF-8",
		"PATH=" + WorldPath(), "USER=" + os.Getenv("USER"),
	}
}

// stopAll ends whatever a test left running in its own spaces.
func (w *World) stopAll() {
	for line := range strings.Lines(w.Run("list").Stdout) {
		name, _, _ := strings.Cut(line, "\t")
		w.Run("stop", name)
	}
}

// Command prepares any program to run in the world.
func (w *World) Command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = w.Dir, w.Env
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: w.User}
	cmd.WaitDelay = time.Second // a detached child may keep the output open
	return cmd
}

// Finish runs a prepared command to its end.
func (w *World) Finish(cmd *exec.Cmd) Result {
	w.T.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited && !errors.Is(err, exec.ErrWaitDelay) {
		w.T.Errorf("%v: %v", cmd.Args, err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Run runs quarters.
func (w *World) Run(args ...string) Result {
	w.T.Helper()
	return w.Finish(w.Command(Binary, args...))
}

// OK runs quarters, which must succeed, and returns its output.
func (w *World) OK(args ...string) string {
	w.T.Helper()
	return w.Exits(0, args...).Stdout
}

// Exits runs quarters, which must end with that status.
func (w *World) Exits(code int, args ...string) Result {
	w.T.Helper()
	got := w.Run(args...)
	if got.Code != code {
		w.T.Fatalf("quarters %q exited %d, want %d\n%s%s", args, got.Code, code, got.Stdout, got.Stderr)
	}
	return got
}

// In runs a shell script in a space, which must succeed.
func (w *World) In(space, script string) string {
	w.T.Helper()
	return w.OK("exec", space, "--", "sh", "-ec", script)
}

// Sh runs a shell script on the world's host, which must succeed.
func (w *World) Sh(script string) string {
	w.T.Helper()
	got := w.Finish(w.Command("sh", "-ec", script))
	if got.Code != 0 {
		w.T.Fatalf("%s\nexited %d\n%s%s", script, got.Code, got.Stdout, got.Stderr)
	}
	return got.Stdout
}

// Decode runs quarters with --json, and reads its result.
func (w *World) Decode(into any, args ...string) {
	w.T.Helper()
	envelope := struct{ Result any }{into}
	Must(w.T, json.Unmarshal([]byte(w.OK(append([]string{"--json"}, args...)...)), &envelope))
}

// Write puts a file in the world's real home.
func (w *World) Write(name, text string) {
	w.T.Helper()
	path := filepath.Join(w.Home, name)
	Must(w.T, os.MkdirAll(filepath.Dir(path), 0o755))
	Must(w.T, os.WriteFile(path, []byte(text), 0o644))
}

// Read returns a file of the world's real home.
func (w *World) Read(name string) string {
	w.T.Helper()
	data, err := os.ReadFile(filepath.Join(w.Home, name))
	Must(w.T, err)
	return string(data)
}
