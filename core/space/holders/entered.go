package holders

import (
	"os"
	"slices"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/proc"
)

// EnteredFrom returns the variables with which the host launched the caller's space. They may hold secrets,
// so they are never stored, but the launch's supervisor still has them.
// A program that has outlived its launch is below no supervisor, and gets none.
func EnteredFrom(store space.Store) hostenv.Env {
	within := store.Host
	for process, ok := proc.Lookup(os.Getppid()); ok; process, ok = proc.Lookup(process.Parent) {
		if !slices.Contains(proc.Enrolled(store.At(within.Space).RosterPath()), process.PID) {
			continue
		}
		within = hostenv.From(proc.Environment(process.PID))
		if within.Space == "" {
			return within.Env
		}
	}
	return nil
}
