package layers

import (
	"testing"

	"golang.org/x/sys/unix"

	"example.com/quarters/cmd/e2e"
)

// newBtrfsWorld has its home in a plain directory of a btrfs file system, as on Fedora, with a subvolume beside it.
func newBtrfsWorld(t *testing.T) *e2e.World {
	e2e.Need(t, "mkfs.btrfs", "btrfs")
	w := e2e.NewGuestWorld(t)
	root := *w
	root.User, root.Dir = nil, e2e.ShortTempDir(t) // in the working directory, each launch would save the image
	root.Sh(`truncate -s 256M image; mkfs.btrfs -q image; mkdir disk; mount -o loop image disk
		mkdir disk/home; chown guest: disk/home; btrfs -q subvolume create disk/beside`)
	t.Cleanup(func() { _ = unix.Unmount(root.Dir+"/disk", unix.MNT_DETACH) })
	w.Mount("", root.Dir+"/disk/home", w.Home, unix.MS_BIND, "")
	w.OK("create", e2e.LayerSpace, "--layer")
	return w
}

func TestFilesOfTwoSubvolumesStayApart(t *testing.T) {
	t.Parallel()
	w := newBtrfsWorld(t)
	// Each file has the same number, size and times as the others, and a second name, so that tar looks at the number.
	w.Sh(`cd; mkdir data; for volume in one data/two data/two/3rd; do
			btrfs -q subvolume create $volume; mkdir $volume/dir; echo ${volume##*/} >$volume/dir/file; ln $volume/dir/file $volume/dir/link
		done; touch -d 2020-01-01 one/dir/file data/two/dir/file data/two/3rd/dir/file`)
	const files = " one/dir/file data/two/dir/file data/two/3rd/dir/file"
	e2e.WantText(t, w.Sh("cd; stat -c %i"+files+" | uniq | wc -l"), "1")

	e2e.WantText(t, w.In(e2e.LayerSpace, "cd; stat -c %d:%i"+files+" | sort -u | wc -l"), "3")
	e2e.WantText(t, w.In(e2e.LayerSpace, "cd; diff -q one/dir/file data/two/dir/file >/dev/null || echo differ"), "differ")
	e2e.WantText(t, w.In(e2e.LayerSpace, "cd; tar -c"+files+" | tar -x -C $TMPDIR; cd $TMPDIR; cat"+files), "one\ntwo\n3rd")
	e2e.WantText(t, w.StatusOf(e2e.LayerSpace).Layer.Backend, "overlay")
	w.WantWaiting()

	w.Sh(`echo old >~/data/two/note`)
	before := realTree(w)
	w.In(e2e.LayerSpace, `cd; echo new >one/new; echo new >data/two/3rd/new; mkdir -p one/tree/deep; echo new >one/tree/deep/file; rm data/two/note`)
	e2e.SameTree(t, "the real home", before, realTree(w))
	w.Review("apply", "--all")
	e2e.WantText(t, w.Sh(`cd; test ! -e data/two/note; cat one/new data/two/3rd/new one/tree/deep/file`), "new\nnew\nnew")
	w.Review("undo")
	e2e.SameTree(t, "the real home after undo", before, realTree(w))
}

func TestManySubvolumesAreAllFound(t *testing.T) {
	t.Parallel()
	w := newBtrfsWorld(t)
	// The kernel lists 255 at a time.
	w.Sh(`cd; mkdir many; for n in $(seq 260); do btrfs -q subvolume create many/$n; echo $n >many/$n/file; done; mv many/260 last`)
	e2e.WantText(t, w.In(e2e.LayerSpace, "cd; stat -c %d:%i many/*/file last/file | sort -u | wc -l"), "260")
}

func TestSubvolumesThatALayerHidesDoNotDivideTheHome(t *testing.T) {
	t.Parallel()
	w := newBtrfsWorld(t)
	w.Sh(`cd; btrfs -q subvolume create .gnupg; mkdir plain`)
	w.In(e2e.LayerSpace, `rmdir ~/plain`) // which a part of an overlay would refuse
}
