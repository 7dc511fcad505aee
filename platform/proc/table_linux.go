package proc

import (
	"bytes"
	"errors"
	"io/fs"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/moby/sys/mountinfo"
	"golang.org/x/sys/unix"

	"example.com/quarters/platform/disk"
)

// The kernel reports times to user space in hundredths of a second on every architecture.
const clockTick = 10 * time.Millisecond

var bootTime = sync.OnceValue(func() time.Time {
	var up unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &up)
	return time.Now().Add(-time.Duration(up.Nano())).Round(clockTick)
})

// Lookup describes a process. A zombie counts as gone.
func Lookup(pid int) (Process, bool) {
	data, err := readProc(pid, "stat")
	line := string(data)
	// The command may hold spaces and parentheses of its own.
	first, last := strings.IndexByte(line, '('), strings.LastIndexByte(line, ')')
	if err != nil || first < 0 || last < first {
		return Process{}, false
	}
	const state, parent, startTime = 0, 1, 19
	fields := strings.Fields(line[last+1:])
	if len(fields) <= startTime || fields[state] == "Z" {
		return Process{}, false
	}
	ppid, _ := strconv.Atoi(fields[parent])
	ticks, _ := strconv.ParseInt(fields[startTime], 10, 64)
	started := bootTime().Add(time.Duration(ticks) * clockTick)
	return Process{PID: pid, Parent: ppid, Command: line[first+1 : last], Started: started}, true
}

// Children lists the processes that pid started and that still run.
func Children(pid int) []Process {
	var children []Process
	threads, _ := os.ReadDir("/proc/" + strconv.Itoa(pid) + "/task")
	for _, thread := range threads {
		list, _ := readProc(pid, "task/"+thread.Name()+"/children")
		for field := range strings.FieldsSeq(string(list)) {
			id, _ := strconv.Atoi(field)
			if child, ok := Lookup(id); ok {
				children = append(children, child)
			}
		}
	}
	return children
}

// FindMarked lists the processes open to this user that have the variable in their
// environment, that have a title in its place, or that live in another mount namespace with a source of that prefix.
func FindMarked(variable, sourcePrefix string) ([]Marks, error) {
	own, _ := os.Readlink("/proc/self/ns/mnt")
	sourcesIn := map[string][]string{own: nil}
	var found []Marks
	err := eachProcess(func(pid int) error {
		namespace, err := os.Readlink("/proc/" + strconv.Itoa(pid) + "/ns/mnt")
		if err != nil {
			return err
		}
		sources, known := sourcesIn[namespace]
		if !known {
			if sources, err = mountSources(pid, sourcePrefix); err != nil {
				return err
			}
			sourcesIn[namespace] = sources
		}
		environment := environmentOf(pid)
		marks := Marks{PID: pid, Variable: variableIn(environment, variable), MountSources: sources}
		if len(environment) > 0 && bytes.IndexByte(environment, '=') < 0 {
			arguments, _ := readProc(pid, "cmdline")
			marks.Title = strings.TrimRight(string(arguments), "\x00 ")
		}
		if marks.Variable != "" || marks.Title != "" || len(sources) > 0 {
			found = append(found, marks)
		}
		return nil
	})
	return found, err
}

// eachProcess looks at every process once. One that ends before its turn may have started
// another that was not yet listed, as a daemon does, so then the table is listed again.
func eachProcess(look func(pid int) error) error {
	seen := map[string]bool{}
	for listAgain := true; listAgain; {
		entries, err := os.ReadDir("/proc")
		if err != nil {
			return err
		}
		listAgain = false
		for _, entry := range entries {
			pid, err := strconv.Atoi(entry.Name())
			if err != nil || seen[entry.Name()] {
				continue
			}
			seen[entry.Name()] = true
			if err := look(pid); err != nil && !errors.Is(err, fs.ErrPermission) {
				listAgain = true
			}
		}
	}
	return nil
}

func environmentOf(pid int) []byte {
	environment, _ := readProc(pid, "environ")
	return environment
}

// HasMount reports whether a process sees a mount of that source at a path.
func HasMount(pid int, source, at string) bool {
	mounts, _ := mountsOf(pid)
	return slices.ContainsFunc(mounts, func(m *mountinfo.Info) bool { return m.Source == source && m.Mountpoint == at })
}

func mountSources(pid int, prefix string) (sources []string, err error) {
	mounts, err := mountsOf(pid)
	for _, mount := range mounts {
		if strings.HasPrefix(mount.Source, prefix) {
			sources = append(sources, mount.Source)
		}
	}
	return sources, err
}

func mountsOf(pid int) ([]*mountinfo.Info, error) {
	table, err := readProc(pid, "mountinfo")
	if err != nil {
		return nil, err
	}
	return mountinfo.GetMountsFromReader(bytes.NewReader(table), nil)
}

func readProc(pid int, name string) ([]byte, error) {
	return disk.Read("/proc/"+strconv.Itoa(pid)+"/"+name, math.MaxInt32)
}

func peerPID(fd int) (int, error) {
	peer, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0, err
	}
	return int(peer.Pid), nil
}

// AwaitEnd returns when this very process has ended.
func (p Process) AwaitEnd() {
	if handle, err := unix.PidfdOpen(p.PID, 0); err == nil {
		defer unix.Close(handle)
		ended := []unix.PollFd{{Fd: int32(handle), Events: unix.POLLIN}}
		for p.Alive() && ended[0].Revents == 0 {
			_, _ = unix.Poll(ended, -1) // it fails only when a signal interrupts it
		}
	}
	p.pollUntilEnded()
}
