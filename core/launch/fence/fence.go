// Package fence draws up what a layered or confined launch may reach: which paths, devices and sockets.
// It only plans. Package sandbox carries the plan out when the program starts.
package fence

import (
	"path/filepath"
	"runtime"
	"slices"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/launch/environ"
	"example.com/quarters/core/launch/workplace"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc"
	"example.com/quarters/platform/sandbox"
)

// Fence is the plan of one launch. An empty plan leaves the program as free as its caller.
type Fence struct {
	sandbox.Plan

	spec  *environ.Spec
	place *workplace.Place
}

// New starts an empty plan.
func New(spec *environ.Spec, place *workplace.Place) *Fence {
	return &Fence{spec: spec, place: place}
}

// Admit lets the program use real paths directly.
func (f *Fence) Admit(shares ...settings.Share) {
	for _, share := range shares {
		if share.ReadOnly {
			f.Policy.Read = append(f.Policy.Read, share.Path)
			f.Policy.NoWrite = append(f.Policy.NoWrite, share.Path)
		} else {
			f.Policy.Write = append(f.Policy.Write, share.Path)
		}
	}
}

// Refuse keeps the program out of paths, but for what is admitted below them.
func (f *Fence) Refuse(paths ...string) {
	f.Policy.NoAccess = slices.Concat(f.Policy.NoAccess, paths)
}

// SealDisk leaves nothing writable but what is admitted, temporary files and devices.
// A confined launch has only its runtime directory for temporary files, and only terminals and the harmless devices.
func (f *Fence) SealDisk() {
	f.Admit(f.place.TemporaryDirs()...)
	f.Policy.NoWrite = append(f.Policy.NoWrite, "/")
	if !f.spec.Confined {
		return
	}
	f.Policy.NoDevices, f.Policy.OwnMemory = true, true
	f.Policy.Write = append(f.Policy.Write, f.RuntimeDir().Path,
		"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty", "/dev/ptmx", "/dev/pts")
}

// RuntimeDir is the space's runtime directory, by a path with no links.
func (f *Fence) RuntimeDir() settings.Share {
	dir, err := filepath.EvalSymlinks(f.spec.RuntimeDir)
	if err != nil {
		dir = f.spec.RuntimeDir
	}
	return settings.Share{Path: dir}
}

// ScratchDir is where the sandbox makes its own mounts. From outside, it is always empty.
func (f *Fence) ScratchDir() string { return f.RuntimeDir().Path + "/mounts" }

// Complete adds what every plan needs last.
func (f *Fence) Complete() error {
	if f.Empty() {
		return nil
	}
	f.Source, f.Scratch, f.StandIns = f.spec.Space.MountSource(), f.ScratchDir(), append(f.StandIns, sshStandIns()...)
	return disk.MakePrivate(f.Scratch)
}

// Launch starts a program inside the fence.
func (f *Fence) Launch(program proc.Program) (pid int, err error) {
	if f.Empty() {
		return program.Start()
	}
	return f.Start(program)
}

// ExplainLandlock tells of a limit of Landlock, which grants only whole trees: to keep
// one directory read-only, it must refuse new entries in each directory above it.
func (f *Fence) ExplainLandlock(through settings.Shares) {
	if f.View != nil || f.Empty() || runtime.GOOS != "linux" {
		return
	}
	const consequence = "nothing can be added to or removed from the directories above it"
	writable := through.Writable()
	for _, path := range f.Policy.NoAccess {
		if writable.Include(path) && disk.Exists(path) && sandbox.CheckNamespaces() != nil {
			f.spec.Notice("To keep %s hidden, %s.", path, consequence)
		}
	}
	for _, share := range through {
		if share.ReadOnly && writable.Include(filepath.Dir(share.Path)) && sandbox.CheckNamespaces() != nil {
			f.spec.Notice("To keep %s read-only, %s.", share.Path, consequence)
		}
	}
}
