package proc

import "strings"

// Openers finds, for each of those paths that is open anywhere, one process that has it open. It may have been deleted since.
func Openers(paths map[string]bool) map[string]Process {
	openers := map[string]Process{}
	// What can be seen of the process table is all there is to go by.
	_ = eachProcess(func(pid int) error {
		for _, file := range OpenFiles(pid) {
			path := strings.TrimSuffix(file.Path, " (deleted)")
			if !paths[path] {
				continue
			}
			if process, alive := Lookup(pid); alive {
				openers[path] = process
			}
		}
		return nil
	})
	return openers
}
