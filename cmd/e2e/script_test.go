package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestScripts runs testdata/TOPIC/*.txtar. A script's files under home/ are its real home.
func TestScripts(t *testing.T) {
	for _, topic := range []string{"copies", "spaces", "tools"} {
		t.Run(topic, func(t *testing.T) { runScripts(t, topic) })
	}
}

func runScripts(t *testing.T, topic string, env ...string) {
	t.Helper()
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", topic),
		Setup: func(script *testscript.Env) error {
			w := &World{T: t, Dir: script.WorkDir, Home: script.WorkDir + "/home"}
			w.Env = append(worldEnv(w.Home, ShortTempDir(t)), env...)
			script.Vars = append(script.Vars, w.Env...)
			script.Values[scriptKey{}] = script.T()
			script.Defer(w.stopAll)
			return os.MkdirAll(w.Home, 0o700)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": scriptExits, "need": scriptNeed, "unstored": scriptUnstored,
		},
		Condition: func(name string) (bool, error) {
			holds, known := map[string]bool{
				"mounted": slices.Contains(env, "BACKEND=overlay"), // this run of the script is on the overlay
				"root":    os.Getuid() == 0, "overlay": runtime.GOOS == "linux" && !strings.Contains(strings.Join(env, " "), RestrictedDir()),
			}[name]
			if !known {
				return false, errors.New("unknown condition")
			}
			return holds, nil
		},
	})
}

type scriptKey struct{}

// exits CODE COMMAND...: like exec, for a command that must end with that status.
func scriptExits(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	err = ts.Exec(args[1], args[2:]...)
	if exit, exited := errors.AsType[*exec.ExitError](err); exited {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("%s exited %d, want %d", strings.Join(args[1:], " "), got, want)
	}
}

// unstored PATTERN [GREP-OPTION...]: no file of the store matches, and all of them could be read.
func scriptUnstored(ts *testscript.TestScript, _ bool, args []string) {
	store := filepath.Join(ts.Getenv("HOME"), ".quarters")
	// The kernel gives an overlay's scratch directory mode 000.
	ts.Check(ts.Exec("find", store, "-type", "d", "-perm", "0", "-exec", "chmod", "u+rwx", "{}", ";"))
	scriptExits(ts, false, slices.Concat([]string{"1", "grep", "-r"}, args, []string{store}))
}

// need PROGRAM...: skips the script for want of a program, except in CI.
func scriptNeed(ts *testscript.TestScript, _ bool, programs []string) {
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			Lacking(ts.Value(scriptKey{}).(testscript.T), program+" is not installed")
		}
	}
}

// TestLayerScripts runs one suite against every backend. Each script has a layered space named agent.
func TestLayerScripts(t *testing.T) {
	t.Parallel()
	for _, backend := range Backends() {
		t.Run(backend, func(t *testing.T) { runScripts(t, "layers", "BACKEND="+backend) })
	}
	if runtime.GOOS == "linux" {
		t.Run("landlock", func(t *testing.T) { runScripts(t, "layers", "BACKEND=links", "PATH="+RestrictedDir()+":"+WorldPath()) })
	}
}
