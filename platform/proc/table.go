// Package proc starts, supervises, finds and signals processes.
package proc

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"strings"
	"syscall"
	"time"
)

// Process is one live process. PID and Started together identify it, as pids are reused.
type Process struct {
	PID     int
	Parent  int
	Command string
	Started time.Time
}

// Marks are the signs by which a process shows what launched it.
type Marks struct {
	PID          int
	Variable     string   // the value of the environment variable that was asked for
	MountSources []string // those with the prefix that was asked for; Linux only
	Title        string   // of a process that has written one over its environment; Linux only
}

// Alive reports whether this very process still runs.
func (p Process) Alive() bool {
	now, ok := Lookup(p.PID)
	return ok && now.Started.Equal(p.Started)
}

// Descends reports whether a process is below another. An orphan stays so only if that one adopts orphans.
func Descends(pid, ancestor int) bool {
	// A process on the way may end during a walk, and leave its children to a new parent.
	const walks = 3
	for range walks {
		for process, alive := Lookup(pid); alive; process, alive = Lookup(process.Parent) {
			if process.Parent == ancestor {
				return true
			}
		}
	}
	return false
}

func (p Process) pollUntilEnded() {
	for p.Alive() {
		time.Sleep(100 * time.Millisecond)
	}
}

// Signal reaches this very process or none. Where the kernel has pidfds, os.Process
// holds one, which keeps to the process whose start time is then checked.
func (p Process) Signal(sig syscall.Signal) error {
	handle, err := os.FindProcess(p.PID)
	if err != nil {
		return err
	}
	defer func() { _ = handle.Release() }()
	if !p.Alive() {
		return nil
	}
	if err := handle.Signal(sig); !errors.Is(err, os.ErrProcessDone) {
		return err
	}
	return nil
}

// environmentAfterArguments reads macOS's kern.procargs2: the count of arguments,
// the program's path, padding, the arguments, and then the environment.
func environmentAfterArguments(data []byte) []byte {
	const countSize = 4
	if len(data) < countSize {
		return nil
	}
	_, rest, _ := bytes.Cut(data[countSize:], []byte{0})
	rest = bytes.TrimLeft(rest, "\x00")
	for range binary.NativeEndian.Uint32(data) {
		_, rest, _ = bytes.Cut(rest, []byte{0})
	}
	return rest
}

// Environment returns the variables that a process of this user was started with.
func Environment(pid int) []string {
	return strings.FieldsFunc(string(environmentOf(pid)), func(r rune) bool { return r == 0 })
}

func variableIn(environment []byte, name string) string {
	prefix := []byte(name + "=")
	for entry := range bytes.SplitSeq(environment, []byte{0}) {
		if value, ok := bytes.CutPrefix(entry, prefix); ok {
			return string(value)
		}
	}
	return ""
}
