package checkpoint

import (
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/space"
)

// Rehome lets the checkpoints of trees in a home be restored after that home has moved. It can be repeated.
func Rehome(sp space.Space, from, to string) error {
	all, err := All(sp)
	if err != nil {
		return err
	}
	for c := range all {
		if c.Damage != nil {
			continue // it could not be restored before, and a restore says why
		}
		for _, path := range c.realPaths() {
			*path = path.Moved(from, to)
		}
		if err := c.Rewrite(sp); err != nil {
			return err
		}
	}
	return nil
}

// realPaths points to each of the record's paths that is not relative to a root.
func (c *Checkpoint) realPaths() []*statefile.Name {
	paths := []*statefile.Name{&c.Directory}
	for i := range c.Trees {
		paths = append(paths, &c.Trees[i].Path)
	}
	for i := range c.Covered {
		paths = append(paths, &c.Covered[i].Path)
	}
	for i := range c.Held {
		paths = append(paths, &c.Held[i].Path)
	}
	for i := range c.Unsaved {
		paths = append(paths, &c.Unsaved[i].Path)
	}
	lists := [][]statefile.Name{c.Unreached, c.Restored}
	for i := range c.TakenBack {
		paths = append(paths, &c.TakenBack[i].Partly)
		lists = append(lists, c.TakenBack[i].Paths, c.TakenBack[i].Except)
	}
	for _, list := range lists {
		for i := range list {
			paths = append(paths, &list[i])
		}
	}
	return paths
}

// followCopy makes a fork's checkpoint name its copy where that is now. It moves with the space, when that is renamed.
func (c *Checkpoint) followCopy(sp space.Space) {
	if was := c.Project(); sp.Fork && was != "" && was != sp.Copy() {
		for _, path := range c.realPaths() {
			*path = path.Moved(was, sp.Copy())
		}
	}
}
