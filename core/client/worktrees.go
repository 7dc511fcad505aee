package client

import (
	"path/filepath"
	"slices"

	"example.com/quarters/core/space"
	"example.com/quarters/core/space/binding"
)

// AllWorkTrees lists the repositories in a clean space's directories and in its home.
func AllWorkTrees(store space.Store, sp space.Space) (tops []string, complete bool) {
	bindings, _ := binding.Load(store) // doctor reports damage
	tops, complete = boundWorkTrees(bindings, sp.Name)
	inHome, all := findRepositories(sp.Home(), func(string) bool { return false })
	for _, name := range inHome {
		tops = append(tops, filepath.Join(sp.Home(), name))
	}
	return tops, complete && all
}

// boundWorkTrees lists the repositories in a space's directories, in order, but for those that are bound to another.
func boundWorkTrees(bindings binding.Table, name string) (tops []string, complete bool) {
	isAnothers := func(path string) bool {
		b, _ := bindings.CleanAt(path)
		return b.Space != name
	}
	complete = true
	for _, dir := range bindings.Of(name) {
		found, all := findRepositories(dir, isAnothers)
		for _, below := range found {
			tops = append(tops, filepath.Join(dir, below))
		}
		complete = complete && all
	}
	slices.Sort(tops)
	return slices.Compact(tops), complete
}
