package sandbox

import (
	"slices"

	"golang.org/x/sys/unix"

	"example.com/quarters/platform/disk"
)

// A tree may be mounted in more than one place, and a mount of the plan's guards only the path that it is at.

// mirror shows each guarded tree, as the program is to see it, at its second paths too.
func (m *mounter) mirror(table disk.Mounts) {
	for _, second := range secondPaths(table, m.guardedTrees()) {
		// A mirror must not give more than the second path has by itself.
		if own := m.rules.at(second.Path); own == refused || m.rules.at(second.Of) > own {
			continue
		}
		empty := m.emptyFile
		if disk.IsDir(second.Path) {
			empty = m.emptyDir
		}
		showTree := func() {
			m.cloneInto(m.Spare(), second.Of, unix.AT_RECURSIVE)
			m.move(m.Spare(), second.Path)
		}
		// That fails if the program has nothing at the first path, or nothing of that type.
		m.If(showTree, nil, func() { m.attachMadeUp(&mount{at: second.Path, madeUp: empty}) })
	}
}

// guardedTrees lists what is refused first, so that the mirror of a tree around it cannot uncover it.
func (m *mounter) guardedTrees() []string {
	hiddenByView := func(path string) bool { return m.rules.at(path) == covered && path != m.View.At }
	trees := slices.DeleteFunc(slices.Concat(m.Policy.NoAccess, m.Policy.NoConnect), hiddenByView)
	trees = append(trees, m.Policy.NoWrite...)
	if m.hasOverlay() {
		trees = append(trees, m.View.At)
	}
	return trees
}

// secondPaths lists where else any of the trees can be reached, in their order.
func secondPaths(mounts disk.Mounts, trees []string) (all []disk.SecondPath) {
	for _, tree := range trees {
		if tree != "/" {
			all = append(all, mounts.SecondPaths(tree)...)
		}
	}
	return all
}
