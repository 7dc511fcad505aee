package e2e

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
	"testing"
)

// Binary is the quarters under test, alone in a directory that any user can read.
var Binary string

const program = "example.com/quarters/cmd/quarters"

// Main builds the binary, and runs a package's tests against it.
func Main(m *testing.M) {
	actAsRestricted()
	keepIgnoredSignalsToItself()
	// Many tests mostly wait for a server or an agent. With one for each core, the cores would often be idle.
	const spare = 2
	if err := flag.Set("test.parallel", strconv.Itoa(runtime.GOMAXPROCS(0)+spare)); err != nil {
		panic(err)
	}
	flag.Parse()
	if testing.Short() {
		fmt.Println("-short skips the tests of the whole binary")
		return
	}
	// Set this to test a build made elsewhere, such as one with the race detector.
	Binary = os.Getenv("QUARTERS_TEST_BINARY")
	if Binary != "" {
		m.Run()
		return
	}
	dir, err := os.MkdirTemp("", "quarters-bin-")
	if err == nil {
		defer os.RemoveAll(dir)
		Binary = filepath.Join(dir, "quarters")
		err = build(dir)
	}
	if err != nil {
		panic(err)
	}
	m.Run()
}

// keepIgnoredSignalsToItself is for tests that were started by nohup, or in a script's background.
// A child inherits that a signal is ignored, but not that it is caught.
func keepIgnoredSignalsToItself() {
	for _, sig := range []os.Signal{syscall.SIGHUP, syscall.SIGINT} {
		if signal.Ignored(sig) {
			signal.Notify(make(chan os.Signal, 1), sig)
		}
	}
}

func build(dir string) error {
	compile := exec.Command("go", "build", "-o", dir, program)
	compile.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := compile.CombinedOutput(); err != nil {
		return fmt.Errorf("build quarters: %w\n%s", err, output)
	}
	return errors.Join(installRestricted(dir), os.Chmod(dir, 0o755))
}

// RestrictedDir holds a quarters that may not mount, as on Ubuntu.
func RestrictedDir() string { return filepath.Dir(Binary) + "/restricted" }
