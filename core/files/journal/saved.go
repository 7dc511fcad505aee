package journal

import (
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
)

// Back is the step that takes a path from what a scan found there to what was saved of it. Either may be nil.
func Back(path string, saved, now *tree.Entry) Step {
	step := Step{Path: statefile.Name(path), From: nodeOf(now), To: nodeOf(saved)}
	if now != nil && !step.From.IsDir() {
		step.Seen = disk.Stamp{Inode: now.Inode, Size: now.Size, MTime: now.Modified.Nanoseconds(), CTime: now.Changed.Nanoseconds()}
	}
	return step
}

func nodeOf(e *tree.Entry) *Node {
	if e == nil {
		return nil
	}
	node := &Node{Mode: e.Mode.FileMode(), Link: statefile.Name(e.Target), Attrs: e.Attributes}
	if !node.IsDir() {
		node.ModTime = e.Modified.Nanoseconds()
	}
	if group := int(e.Owner.GID); e.Owner.GID != disk.Caller().GID {
		node.Group = &group
	}
	return node
}
