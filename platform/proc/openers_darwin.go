package proc

import (
	"os/exec"
	"strconv"
	"strings"
)

// Openers finds, for each of those paths that is open anywhere, one process that has it open.
func Openers(paths map[string]bool) map[string]Process {
	openers := map[string]Process{}
	for path := range paths {
		// With -t it prints only process ids, one to a line.
		output, _ := exec.Command("/usr/sbin/lsof", "-t", "--", path).Output()
		first, _, _ := strings.Cut(string(output), "\n")
		pid, err := strconv.Atoi(first)
		if process, alive := Lookup(pid); err == nil && alive {
			openers[path] = process
		}
	}
	return openers
}
