package e2e

import (
	"testing"

	"golang.org/x/sys/unix"
)

// newBtrfsWorld has its home in a plain directory of a btrfs file system, as on Fedora, with a subvolume beside it.
func newBtrfsWorld(t *testing.T) *world {
	need(t, "mkfs.btrfs", "btrfs")
	w := newGuestWorld(t)
	root := *w
	root.user, root.dir = nil, shortTempDir(t) // in the working directory, each launch would save the image
	root.sh(`truncate -s 256M image; mkfs.btrfs -q image; mkdir disk; mount -o loop image disk
		mkdir disk/home; chown guest: disk/home; btrfs -q subvolume create disk/beside`)
	t.Cleanup(func() { _ = unix.Unmount(root.dir+"/disk", unix.MNT_DETACH) })
	w.mount("", root.dir+"/disk/home", w.home, unix.MS_BIND, "")
	w.ok("create", layerSpace, "--layer")
	return w
}

func TestFilesOfTwoSubvolumesStayApart(t *testing.T) {
	t.Parallel()
	w := newBtrfsWorld(t)
	// Each file has the same number, size and times as the others, and a second name, so that tar looks at the number.
	w.sh(`cd; mkdir data; for volume in one data/two data/two/3rd; do
			btrfs -q subvolume create $volume; mkdir $volume/dir; echo ${volume##*/} >$volume/dir/file; ln $volume/dir/file $volume/dir/link
		done; touch -d 2020-01-01 one/dir/file data/two/dir/file data/two/3rd/dir/file`)
	const files = " one/dir/file data/two/dir/file data/two/3rd/dir/file"
	wantText(t, w.sh("cd; stat -c %i"+files+" | uniq | wc -l"), "1")

	wantText(t, w.in(layerSpace, "cd; stat -c %d:%i"+files+" | sort -u | wc -l"), "3")
	wantText(t, w.in(layerSpace, "cd; diff -q one/dir/file data/two/dir/file >/dev/null || echo differ"), "differ")
	wantText(t, w.in(layerSpace, "cd; tar -c"+files+" | tar -x -C $TMPDIR; cd $TMPDIR; cat"+files), "one\ntwo\n3rd")
	wantText(t, w.statusOf(layerSpace).Layer.Backend, "overlay")
	w.wantWaiting()

	w.sh(`echo old >~/data/two/note`)
	before := w.realTree()
	w.in(layerSpace, `cd; echo new >one/new; echo new >data/two/3rd/new; mkdir -p one/tree/deep; echo new >one/tree/deep/file; rm data/two/note`)
	sameTree(t, "the real home", before, w.realTree())
	w.review("apply", "--all")
	wantText(t, w.sh(`cd; test ! -e data/two/note; cat one/new data/two/3rd/new one/tree/deep/file`), "new\nnew\nnew")
	w.review("undo")
	sameTree(t, "the real home after undo", before, w.realTree())
}

func TestManySubvolumesAreAllFound(t *testing.T) {
	t.Parallel()
	w := newBtrfsWorld(t)
	// The kernel lists 255 at a time.
	w.sh(`cd; mkdir many; for n in $(seq 260); do btrfs -q subvolume create many/$n; echo $n >many/$n/file; done; mv many/260 last`)
	wantText(t, w.in(layerSpace, "cd; stat -c %d:%i many/*/file last/file | sort -u | wc -l"), "260")
}

func TestSubvolumesThatALayerHidesDoNotDivideTheHome(t *testing.T) {
	t.Parallel()
	w := newBtrfsWorld(t)
	w.sh(`cd; btrfs -q subvolume create .gnupg; mkdir plain`)
	w.in(layerSpace, `rmdir ~/plain`) // which a part of an overlay would refuse
}
