package journal

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// ErrReadOnly says that a step is in a directory that may not be changed.
var ErrReadOnly = errors.New("is read-only")

// layOut picks the staging paths. They start beside their targets, since a rename cannot cross mounts.
func (j *Journal) layOut(home string) error {
	roomName := stagingPrefix + rand.Text()[:8]
	j.secret = rand.Text()[:16]
	newDirs, touchedDirs, rooms := map[string]string{}, map[string]bool{}, map[string]bool{}
	for i := range j.Steps {
		step := &j.Steps[i]
		dir, name := filepath.Split(string(step.Path))
		dir = filepath.Clean(dir)
		stagedDir, nested := newDirs[dir]
		switch {
		case nested:
			step.Staged = statefile.Name(stagedDir + "/" + name)
		case step.needsStaging():
			room := filepath.Join(dir, roomName)
			rooms[room] = true
			step.Staged = statefile.Name(fmt.Sprintf("%s/%s%s-%d", room, stagingPrefix, j.secret, i))
		}
		if step.Staged != "" && step.To.IsDir() {
			newDirs[string(step.Path)] = string(step.Staged)
		}
		if !nested && (step.To == nil || step.Staged != "") {
			touchedDirs[dir] = true
		}
	}
	j.Rooms = statefile.Names(slices.Sorted(maps.Keys(rooms)))
	for _, dir := range slices.Sorted(maps.Keys(touchedDirs)) {
		info, err := os.Stat(dir)
		switch {
		case disk.Missing(err):
			return fault.New(fault.Conflict, "%s is gone, so nothing was changed", dir).WithHint("make that directory again")
		case err != nil:
			return err
		case disk.Writable(dir):
		case disk.Mine(info) && info.Mode()&0o700 != 0o700 && disk.Within(dir, home):
			j.Opened = append(j.Opened, Step{Path: statefile.Name(dir), From: &Node{Mode: info.Mode()}, To: &Node{Mode: info.Mode()}})
		default:
			return fault.New(fault.Unsupported, "%s %w, so nothing was changed", dir, ErrReadOnly).
				WithHint("if Nix or another tool generates what is there, make the change at its source, then discard it here")
		}
	}
	return nil
}

func (j *Journal) stage(ctx context.Context, plan Plan) error {
	for _, dir := range j.Opened {
		if err := os.Chmod(string(dir.Path), dir.From.Mode|0o700); err != nil {
			return err
		}
	}
	if err := j.openRooms(); err != nil {
		return err
	}
	var leaves []int
	var written []string
	if len(j.Rooms) > 0 {
		written = append(written, j.roomsDir())
	}
	for i, step := range j.Steps {
		if step.Staged == "" {
			continue
		}
		written = append(written, string(step.Staged))
		if step.movesIntoPlace() {
			written = append(written, filepath.Dir(string(step.Staged)))
		}
		if !step.To.IsDir() {
			leaves = append(leaves, i)
		} else if err := j.stageDir(step); err != nil {
			return err
		}
	}
	var count atomic.Int64
	done := func() { plan.Progress.Report(count.Add(1), int64(len(leaves)+plan.Riders.Count)) }
	if err := j.stageLeaves(ctx, plan, leaves, done); err != nil {
		return err
	}
	riders, err := j.stageRiders(ctx, plan.Riders, done)
	if err == nil && plan.Prepared != nil {
		err = plan.Prepared()
	}
	if err != nil {
		return err
	}
	written = append(written, riders...)
	slices.Sort(written)
	if err := disk.SyncAll(slices.Compact(written)); err != nil {
		return err
	}
	if err := j.checkUnchanged(); err != nil {
		return err
	}
	return ctx.Err()
}

// stageLeaves writes files in parallel, and then makes the hard links, in order.
func (j *Journal) stageLeaves(ctx context.Context, plan Plan, leaves []int, done func()) error {
	stage := func(i int, linkTo string) error {
		defer done()
		if err := ctx.Err(); err != nil || (linkTo != "" && disk.Link(linkTo, string(j.Steps[i].Staged)) == nil) {
			return err
		}
		return stageLeaf(j.Steps[i], func(path string) error { return plan.Write(i, path) })
	}
	err := work.Each(leaves, func(i int) error {
		if plan.Links[i] != "" {
			return nil
		}
		return stage(i, "")
	})
	sources := map[string]string{}
	for _, path := range plan.Links {
		sources[path] = path
	}
	for _, i := range leaves {
		if to := plan.Links[i]; to != "" && err == nil {
			err = stage(i, sources[to])
		}
		if step := j.Steps[i]; sources[string(step.Path)] != "" {
			sources[string(step.Path)] = string(step.Staged)
		}
	}
	return err
}

func stageLeaf(step Step, write func(path string) error) error {
	path := string(step.Staged)
	if step.To.Mode.Type() == fs.ModeSymlink {
		if err := os.Symlink(string(step.To.Link), path); err != nil {
			return err
		}
		return setTime(path, step.To)
	}
	if err := write(path); err != nil {
		return err
	}
	if err := dress(path, step.To); err != nil {
		return err
	}
	return os.Chtimes(path, time.Time{}, time.Unix(0, step.To.ModTime))
}

// setTime gives a link or a directory its time, if the step has one for it.
func setTime(path string, node *Node) error {
	if node.ModTime == 0 {
		return nil
	}
	return disk.WorkingDir().SetTimes(path, disk.TimeOf(node.ModTime), disk.TimeOf(node.ModTime))
}

// dress sets the mode last, since a group and an ACL each alter it.
func dress(path string, node *Node) error {
	if node.Group != nil {
		// The user may have left that group, and it may have no number in a namespace.
		err := os.Lchown(path, -1, *node.Group)
		refused := errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EINVAL) || errors.Is(err, syscall.ENOTSUP)
		if err != nil && !refused {
			return err
		}
	}
	if err := node.Attrs.WriteTo(path); err != nil {
		return err
	}
	return os.Chmod(path, node.Mode)
}

func (j *Journal) checkUnchanged() error {
	for _, step := range j.Steps {
		if step.ridesAlong() {
			continue
		}
		current, err := disk.Lookup(string(step.Path))
		if err != nil {
			return err
		}
		if !step.finds(current) {
			return changedMeanwhile(step)
		}
	}
	return nil
}

func changedMeanwhile(step Step) error {
	return fault.New(fault.Conflict, "%s changed just now, so nothing was changed", step.Path).WithHint("look at it again")
}
