package proc

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

const zombie = 5 // SZOMB

// Lookup describes a process. A zombie counts as gone.
func Lookup(pid int) (Process, bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || info.Proc.P_stat == zombie {
		return Process{}, false
	}
	return describe(info), true
}

// Children lists the processes that pid started and that still run.
func Children(pid int) []Process {
	var children []Process
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	for i := range all {
		if child := describe(&all[i]); child.Parent == pid && all[i].Proc.P_stat != zombie {
			children = append(children, child)
		}
	}
	return children
}

// FindMarked lists this user's processes that have the variable in their environment.
// The kernel withholds that of most of Apple's own programs, such as /bin/sh.
func FindMarked(variable, _ string) ([]Marks, error) {
	all, err := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	var found []Marks
	for i := range all {
		pid := int(all[i].Proc.P_pid)
		if value := variableIn(environmentOf(pid), variable); value != "" {
			found = append(found, Marks{PID: pid, Variable: value})
		}
	}
	return found, err
}

func environmentOf(pid int) []byte {
	arguments, _ := unix.SysctlRaw("kern.procargs2", pid)
	return environmentAfterArguments(arguments)
}

func describe(info *unix.KinfoProc) Process {
	return Process{
		PID:     int(info.Proc.P_pid),
		Parent:  int(info.Eproc.Ppid),
		Command: unix.ByteSliceToString(info.Proc.P_comm[:]),
		Started: time.Unix(info.Proc.P_starttime.Unix()),
	}
}

func peerPID(fd int) (int, error) { return unix.GetsockoptInt(fd, unix.SOL_LOCAL, unix.LOCAL_PEERPID) }

// AwaitEnd returns when this very process has ended.
func (p Process) AwaitEnd() { p.pollUntilEnded() }
