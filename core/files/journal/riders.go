package journal

import (
	"context"
	"fmt"
	"path/filepath"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// Rider is a file or a link in a directory that a step makes. It arrives with that directory, so the journal
// need not name it, and a tree of any size takes no memory.
type Rider struct {
	Path string
	Node *Node
	// Write creates a file's contents at path, with mode 0600.
	Write func(path string) error
}

// Riders gives a transaction's riders by number. Calls may be concurrent.
type Riders struct {
	Count int
	At    func(i int) Rider
}

// stageRiders makes the riders in the staged directories, and returns paths that make them durable when they are synced.
func (j *Journal) stageRiders(ctx context.Context, riders Riders, done func()) (written []string, err error) {
	stagedDirs := map[string]string{}
	for _, step := range j.Steps {
		if step.Staged != "" && step.To.IsDir() {
			stagedDirs[string(step.Path)] = string(step.Staged)
		}
	}
	stagedPath := func(rider Rider) string {
		return stagedDirs[filepath.Dir(rider.Path)] + "/" + filepath.Base(rider.Path)
	}
	// Neighbours go to one worker, since creating a file locks its directory.
	const batch = 128
	err = work.Range(ctx, work.DiskWorkers(), (riders.Count+batch-1)/batch, func(_ context.Context, n int) error {
		for i := n * batch; i < min((n+1)*batch, riders.Count); i++ {
			rider := riders.At(i)
			if stagedDirs[filepath.Dir(rider.Path)] == "" {
				return fmt.Errorf("%s is in no directory that the transaction makes", rider.Path)
			}
			if err := stageLeaf(Step{To: rider.Node, Staged: statefile.Name(stagedPath(rider))}, rider.Write); err != nil {
				return err
			}
			done()
		}
		return nil
	})
	// Any more than these would change nothing: whole file systems are synced then.
	for i := range min(riders.Count, disk.MostSyncedSingly+1) {
		written = append(written, stagedPath(riders.At(i)))
	}
	return written, err
}
