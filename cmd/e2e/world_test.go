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

// world is a throwaway account: a home, a store in it, and a working directory beside it.
type world struct {
	t    testing.TB
	dir  string // the working directory
	home string
	env  []string
	user *syscall.Credential // nil for the user who runs the tests
}

// result is how a command ended. Death by a signal has the code -1.
type result struct {
	stdout, stderr string
	code           int
}

func newWorld(t testing.TB) *world {
	t.Helper()
	root := shortTempDir(t)
	w := &world{t: t, dir: root + "/work", home: root + "/home"}
	w.env = worldEnv(w.home, root+"/run")
	for _, dir := range []string{w.dir, w.home, root + "/run"} {
		must(t, os.Mkdir(dir, 0o700))
	}
	t.Cleanup(w.stopAll)
	return w
}

// shortTempDir leaves room for a runtime directory, whose sockets need short paths.
func shortTempDir(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("/tmp", "q")
	must(t, err)
	t.Cleanup(func() {
		// A keeper may still be putting its run on record.
		eventually(t, "the removal of "+dir, func() bool { return disk.RemoveTree(dir) == nil })
	})
	dir, err = filepath.EvalSymlinks(dir)
	must(t, err)
	return dir
}

// worldPath leaves the tester's own home out: its version managers' shims need that home.
func worldPath() string {
	path := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		return dir == "" || (filepath.Base(dir) == "shims" && disk.Within(dir, os.Getenv("HOME")))
	})
	return filepath.Dir(binary) + ":" + strings.Join(path, ":")
}

func worldEnv(home, runtimeDir string) []string {
	watchSources()
	// On macOS /tmp leads to /private/tmp, which is too long a start for a runtime directory.
	runtimeDir = strings.TrimPrefix(runtimeDir, "/private")
	return []string{
		"HOME=" + home, "XDG_RUNTIME_DIR=" + runtimeDir, "SHELL=/bin/sh", "TERM=xterm-256color", "LANG=C.UTF-8",
		"PATH=" + worldPath(), "USER=" + os.Getenv("USER"),
	}
}

// stopAll ends whatever a test left running in its own spaces.
func (w *world) stopAll() {
	for line := range strings.Lines(w.run("list").stdout) {
		name, _, _ := strings.Cut(line, "\t")
		w.run("stop", name)
	}
}

// command prepares any program to run in the world.
func (w *world) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = w.dir, w.env
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: w.user}
	cmd.WaitDelay = time.Second // a detached child may keep the output open
	return cmd
}

func (w *world) finish(cmd *exec.Cmd) result {
	w.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited && !errors.Is(err, exec.ErrWaitDelay) {
		w.t.Errorf("%v: %v", cmd.Args, err)
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// run runs quarters.
func (w *world) run(args ...string) result {
	w.t.Helper()
	return w.finish(w.command(binary, args...))
}

// ok runs quarters, which must succeed, and returns its output.
func (w *world) ok(args ...string) string {
	w.t.Helper()
	return w.exits(0, args...).stdout
}

// exits runs quarters, which must end with that status.
func (w *world) exits(code int, args ...string) result {
	w.t.Helper()
	got := w.run(args...)
	if got.code != code {
		w.t.Fatalf("quarters %q exited %d, want %d\n%s%s", args, got.code, code, got.stdout, got.stderr)
	}
	return got
}

// in runs a shell script in a space, which must succeed.
func (w *world) in(space, script string) string {
	w.t.Helper()
	return w.ok("exec", space, "--", "sh", "-ec", script)
}

// sh runs a shell script on the world's host, which must succeed.
func (w *world) sh(script string) string {
	w.t.Helper()
	got := w.finish(w.command("sh", "-ec", script))
	if got.code != 0 {
		w.t.Fatalf("%s\nexited %d\n%s%s", script, got.code, got.stdout, got.stderr)
	}
	return got.stdout
}

// decode runs quarters with --json, and reads its result.
func (w *world) decode(into any, args ...string) {
	w.t.Helper()
	envelope := struct{ Result any }{into}
	must(w.t, json.Unmarshal([]byte(w.ok(append([]string{"--json"}, args...)...)), &envelope))
}

// write puts a file in the world's real home.
func (w *world) write(name, text string) {
	w.t.Helper()
	path := filepath.Join(w.home, name)
	must(w.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(w.t, os.WriteFile(path, []byte(text), 0o644))
}

// read returns a file of the world's real home.
func (w *world) read(name string) string {
	w.t.Helper()
	data, err := os.ReadFile(filepath.Join(w.home, name))
	must(w.t, err)
	return string(data)
}

// eventually waits for what another process does. The limit only keeps a failure from hanging.
func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
