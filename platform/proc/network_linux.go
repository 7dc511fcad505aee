package proc

import (
	"os"
	"strconv"
)

// InNetwork lists the processes in a network namespace, which is named as its links in /proc are: net:[NUMBER].
func InNetwork(namespace string) (found []Process) {
	// What can be seen of the process table is all there is to go by.
	_ = eachProcess(func(pid int) error {
		link, err := os.Readlink("/proc/" + strconv.Itoa(pid) + "/ns/net")
		if err != nil || link != namespace {
			return err
		}
		process, running := Lookup(pid)
		if !running {
			return os.ErrProcessDone
		}
		found = append(found, process)
		return nil
	})
	return found
}
