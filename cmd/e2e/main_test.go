package e2e

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"

	"example.com/quarters/platform/proc/proctest"
)

// binary is the quarters under test, alone in a directory that any user can read.
var binary string

func TestMain(m *testing.M) {
	actAsRestricted()
	// Many tests mostly wait for a server or an agent. With one for each core, the suite would outlast go test's ten minutes.
	const spare = 4
	if err := flag.Set("test.parallel", strconv.Itoa(runtime.GOMAXPROCS(0)+spare)); err != nil {
		panic(err)
	}
	flag.Parse()
	if testing.Short() {
		fmt.Println("-short skips the tests of the whole binary")
		return
	}
	// Set this to test a build made elsewhere, such as one with the race detector.
	binary = os.Getenv("QUARTERS_TEST_BINARY")
	if binary != "" {
		m.Run()
		return
	}
	dir, err := os.MkdirTemp("", "quarters-bin-")
	if err == nil {
		defer os.RemoveAll(dir)
		binary = filepath.Join(dir, "quarters")
		err = build(dir)
	}
	if err != nil {
		panic(err)
	}
	m.Run()
}

func build(dir string) error {
	compile := exec.Command("go", "build", "-o", dir, "../quarters")
	compile.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := compile.CombinedOutput(); err != nil {
		return fmt.Errorf("build quarters: %w\n%s", err, output)
	}
	return errors.Join(installRestricted(dir), os.Chmod(dir, 0o755))
}

// need skips a test for want of a program, except in CI, where all are installed.
var need = proctest.Need

// lacking skips a test that this machine cannot run, and fails it in CI.
func lacking(t interface {
	Skip(...any)
	Fatal(...any)
}, reason string) {
	if os.Getenv("CI") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

func must(t interface {
	Helper()
	Fatal(...any)
}, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// restrictedDir holds a quarters that may not mount, as on Ubuntu.
func restrictedDir() string { return filepath.Dir(binary) + "/restricted" }
