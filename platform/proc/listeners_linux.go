package proc

import (
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"example.com/quarters/platform/disk"
)

// Listeners lists the names to which the listening Unix sockets of this network namespace were bound.
// A name is a path as its program gave it, or starts with @ if it is abstract. Nothing is connected to:
// that would start a server on demand, or use up one that takes a single call.
func Listeners() (names []string, err error) {
	const (
		flags, kind, inode, name = 3, 4, 6, 7 // columns
		accepts, datagram        = "00010000", "0002"
	)
	table, err := disk.Read("/proc/net/unix", math.MaxInt32)
	for line := range strings.Lines(string(table)) {
		if !strings.Contains(line, " "+accepts+" ") && !strings.Contains(line, " "+datagram+" ") {
			continue // most are connections, and are not worth splitting
		}
		fields := strings.Fields(line)
		if len(fields) > name && (fields[flags] == accepts || fields[kind] == datagram) {
			_, rest, _ := strings.Cut(line, " "+fields[inode]+" "+fields[name]) // a path may hold spaces
			names = append(names, fields[name]+strings.TrimSuffix(rest, "\n"))
		}
	}
	return names, err
}

// WorkingDirs lists those of the processes that are open to this user, each once.
func WorkingDirs() (dirs []string) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if _, err := strconv.Atoi(entry.Name()); err != nil {
			continue
		}
		if dir, err := os.Readlink("/proc/" + entry.Name() + "/cwd"); err == nil {
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// Arguments returns those of a process, with its name first.
func Arguments(pid int) []string {
	arguments, _ := readProc(pid, "cmdline")
	return strings.Split(strings.TrimSuffix(string(arguments), "\x00"), "\x00")
}
