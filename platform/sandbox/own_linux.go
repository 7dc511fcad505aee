package sandbox

import (
	"slices"

	"golang.org/x/sys/unix"

	"example.com/quarters/platform/disk"
)

// sharedMemory is where POSIX semaphores and shared memory are files.
const sharedMemory = "/dev/shm"

// getsOwnMemory is false where an empty directory there would cover a path that the plan names.
func (p Plan) getsOwnMemory() bool {
	named := slices.Concat(p.Policy.Read, p.Policy.Write, []string{p.Scratch})
	return p.Policy.OwnMemory && disk.IsDir(sharedMemory) && !slices.ContainsFunc(named, inSharedMemory)
}

func inSharedMemory(path string) bool { return disk.Within(path, sharedMemory) }

// mountOwn gives the program its empty directories. They come last, so that their paths mean what they will mean to it.
func (m *mounter) mountOwn() {
	dirs := m.Policy.Own
	if m.getsOwnMemory() {
		dirs = append(slices.Clone(dirs), sharedMemory)
	}
	for _, dir := range dirs {
		step, path := "mount "+dir, m.Text(dir)
		// An earlier run may have left a link there, which could lead the mount anywhere.
		isDirectory := func() {
			m.Add(step, unix.SYS_MKDIRAT, here, path, 0o700).Harmless = unix.EEXIST
			m.Add(step, unix.SYS_OPENAT, here, path, unix.O_PATH|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC).Into(m.Spare())
		}
		m.If(isDirectory, func() {
			m.Add(step, unix.SYS_MOUNT, m.Text("tmpfs"), path, m.Text("tmpfs"), unix.MS_NOSUID|unix.MS_NODEV, m.Text("mode=700"))
		}, nil)
	}
}
